package io.verbena.launcher.job;

import io.verbena.launcher.link.RmlMessage;
import io.verbena.launcher.report.RankId;
import io.verbena.platform.wireup.FaultNotice;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Lets jobs outlive their ranks. mpirun alone says who is lost, and has such a rank killed, so that all ranks come to know
 * the same losses and none of them is mistaken.
 */
final class JobFaults {
    /** Many ranks revoke a communicator at once. Its contexts come round again only after far longer than this. */
    private static final long REPEAT_NANOS = 2_000_000_000;

    private final Map<Integer, JobState> jobs;
    private final Consumer<RmlMessage> down;
    private final Consumer<String> say;
    private final Consumer<RankId> onLost;
    private final BitSet lostDaemons = new BitSet();
    private final Map<FaultNotice, Long> revokedAt = new HashMap<>();

    /** What a daemon that is started later must hear too. */
    private final List<RmlMessage.Notice> lasting = new ArrayList<>();

    private RmlMessage.@Nullable Failure first;

    JobFaults(Map<Integer, JobState> jobs, Consumer<RmlMessage> down, Consumer<String> say, Consumer<RankId> onLost) {
        this.jobs = jobs;
        this.down = down;
        this.say = say;
        this.onLost = onLost;
    }

    BitSet lostDaemons() {
        return lostDaemons;
    }

    void tellNewDaemons() {
        lasting.forEach(down);
    }

    void take(RmlMessage.Announced message) {
        JobState from = job(message.job());
        FaultNotice notice = message.notice();
        switch (notice.kind()) {
            case WATCHED -> {
                from.id = notice.job();
                tell(message.job(), notice);
            }
            case LOST -> {
                // Of two ranks that cannot reach each other, only one need go.
                if (!from.isLost(message.rank())) {
                    expel(notice);
                }
            }
            case REVOKED -> {
                long now = System.nanoTime();
                revokedAt.values().removeIf(at -> now - at > REPEAT_NANOS);
                if (revokedAt.putIfAbsent(notice, now) == null) {
                    down.accept(new RmlMessage.Notice(0, notice));
                }
            }
        }
    }

    private void expel(FaultNotice notice) {
        jobs.forEach((number, job) -> {
            if (Objects.equals(job.id, notice.job()) && notice.rank() < job.size() && !job.isLost(notice.rank())) {
                if (job.hasEnded(notice.rank())) {
                    tell(number, notice);
                } else {
                    outlive(new RmlMessage.RankLost(
                            number,
                            notice.rank(),
                            new RmlMessage.Failure(
                                    1,
                                    "rank " + notice.rank() + (number == 1 ? "" : " of job " + number)
                                            + " is ended, since " + notice.cause())));
                }
            }
        });
    }

    /** Returns false if the loss must end everything. */
    boolean outlive(RmlMessage.RankLost loss) {
        JobState job = job(loss.job());
        if (job.outlivesRanks && !job.hasEnded(loss.rank())) {
            say.accept(loss.failure().text().stripTrailing() + "\n  The job goes on without it.");
            lose(loss.job(), loss.rank(), loss.failure());
        }
        return job.outlivesRanks;
    }

    /** The same. */
    boolean outlive(RmlMessage.DaemonsLost loss) {
        List<RankId> ranks = new ArrayList<>();
        for (Map.Entry<Integer, JobState> entry : new TreeMap<>(jobs).entrySet()) {
            JobState job = entry.getValue();
            for (int rank = 0; rank < job.size(); rank++) {
                if (!job.hasEnded(rank) && loss.ids().contains(job.daemonOf(rank))) {
                    ranks.add(new RankId(entry.getKey(), rank));
                }
            }
        }
        if (jobs.values().stream().noneMatch(job -> job.outlivesRanks)
                || !ranks.stream().allMatch(rank -> job(rank.job()).outlivesRanks)) {
            return false;
        }
        loss.ids().forEach(lostDaemons::set);
        if (!ranks.isEmpty()) {
            say.accept(loss.failure().text().stripTrailing() + "\n  The job goes on without "
                    + ranks.stream()
                            .map(rank -> "rank " + rank.rank() + (rank.job() == 1 ? "" : " of job " + rank.job()))
                            .collect(Collectors.joining(", "))
                    + ".");
        }
        ranks.forEach(rank -> lose(rank.job(), rank.rank(), loss.failure()));
        return true;
    }

    private void lose(int number, int rank, RmlMessage.Failure failure) {
        JobState job = job(number);
        first = first == null ? failure : first;
        job.lose(rank);
        tell(
                number,
                FaultNotice.lost(
                        Objects.requireNonNull(job.id),
                        rank,
                        failure.text().lines().findFirst().orElse("")));
        onLost.accept(new RankId(number, rank));
    }

    private void tell(int number, FaultNotice notice) {
        lasting.add(new RmlMessage.Notice(number, notice));
        down.accept(lasting.getLast());
    }

    /** The failure of a run that no rank has survived; otherwise null. */
    RmlMessage.@Nullable Failure verdict() {
        return first != null && jobs.values().stream().allMatch(job -> job.survivors() == 0)
                ? new RmlMessage.Failure(Math.max(1, first.status()), "every rank has been lost.")
                : null;
    }

    private JobState job(int number) {
        return Objects.requireNonNull(jobs.get(number));
    }
}
