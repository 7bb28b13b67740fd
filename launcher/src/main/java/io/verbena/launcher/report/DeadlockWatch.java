package io.verbena.launcher.report;

import io.verbena.launcher.link.Threads;
import io.verbena.platform.report.RankState;
import io.verbena.platform.report.RankState.Standstill;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/**
 * Finds a job in which every rank waits and nothing moves.
 *
 * <p>Ranks hint that they have stalled, and once all have, all are asked. They answer at different moments, so one round
 * proves nothing. But if the next finds that no rank has moved since, then between the two all stood still at once.
 */
public final class DeadlockWatch {
    /** Hears the outcome, on a thread of the watch's. Each report is whole lines. */
    public interface Listener {
        /** No rank can ever go on. */
        void certain(String report, boolean holdsException) throws InterruptedException;

        /** Some rank may yet go on, for the reason given. Called once at most. */
        void likely(String doubt, String report);
    }

    private final RankStateQuery query;
    private final Listener listener;
    private final Set<RankId> stalled = new HashSet<>();
    private Map<RankId, Standstill> lastRound = Map.of();
    private boolean reported;
    private boolean over;

    public DeadlockWatch(RankStateQuery query, Listener listener) {
        this.query = query;
        this.listener = listener;
    }

    /** Takes a rank's hint. Call this and {@link #review} on one thread. */
    public void hinted(RankId rank, boolean isStalled) {
        if (isStalled) {
            stalled.add(rank);
        } else {
            stalled.remove(rank);
        }
    }

    /** Starts a round if it is due. Takes the sizes of the jobs that are running, by number. */
    public void review(Map<Integer, Integer> running) {
        int ranks = running.values().stream().mapToInt(Integer::intValue).sum();
        if (ranks == 0 || stalled.size() < ranks) {
            return;
        }
        stalled.removeIf(rank -> !running.containsKey(rank.job()));
        if (stalled.size() == ranks) {
            List<RankId> all = List.copyOf(new TreeSet<>(stalled));
            stalled.clear();
            Threads.start("deadlock", () -> examine(all));
        }
    }

    private synchronized void examine(List<RankId> ranks) throws InterruptedException {
        if (over) {
            return;
        }
        Map<RankId, RankState> answers = query.ask();
        Map<RankId, Standstill> before = lastRound;
        lastRound = new HashMap<>();
        boolean still = true;
        boolean holdsException = false;
        String doubt = "";
        for (RankId rank : ranks) {
            RankState state = answers.get(rank);
            Standstill now = state == null ? null : state.standstill();
            if (now == null) {
                lastRound.clear();
                return;
            }
            lastRound.put(rank, now);
            still &= now.equals(before.get(rank));
            holdsException |= now.holdsException();
            if (doubt.isEmpty() && !now.doubt().isEmpty()) {
                doubt = "rank " + rank.rank() + (rank.job() == 1 ? " " : " of job " + rank.job() + " ") + now.doubt();
            }
        }
        if (still && doubt.isEmpty()) {
            over = true;
            listener.certain(query.describe(answers), holdsException);
        } else if (still && !reported) {
            reported = true;
            listener.likely(doubt, query.describe(answers));
        }
    }
}
