package io.verbena.launcher.daemon;

import io.verbena.launcher.link.DaemonNode;
import io.verbena.launcher.link.JobPlan;
import io.verbena.launcher.link.RmlMessage;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One daemon's copy of a job's keys and values.
 *
 * <p>A fence gathers the new values up the tree. In a small job it hands all of them down again. In a large one it hands
 * down only those that every rank reads, so that a host's cost does not grow with the job. A daemon then fetches the others
 * from its parent when they are wanted, for a block of ranks at a time, and keeps them for its own ranks and its children.
 */
final class KeyValueSpace {
    private static final int BLOCK_RANKS = 16;

    /** The block of rank 0's values, and of those that belong to no rank. */
    private static final int COMMON = -1;

    private final DaemonContext context;
    private final int job;
    private final Set<Object> parties;
    private final boolean onDemand;

    /** What this host and those below it have put, and the common values. */
    private final Map<String, String> values = new HashMap<>();

    /** Whole blocks. The root has all, and the others what they have fetched since the last fence. */
    private final Map<Integer, Map<String, String>> blocks = new HashMap<>();

    private final Map<Integer, List<Consumer<Map<String, String>>>> fetching = new HashMap<>();
    private Map<String, String> fresh = new HashMap<>();
    private Map<String, String> passedUp = Map.of();
    private final List<Runnable> waiting = new ArrayList<>();
    private final Set<Object> arrived = new HashSet<>();

    /** The parties to a fence are this host's ranks, and the child daemons below which the job has any. */
    KeyValueSpace(DaemonContext context, JobPlan plan, Collection<Object> parties) {
        this.context = context;
        this.job = plan.number();
        this.parties = new HashSet<>(parties);
        onDemand = plan.ranks().size() > context.settings().get(LaunchParams.FULL_MODEX_LIMIT);
        values.put("PMI_process_mapping", plan.processMapping());
    }

    synchronized void put(String key, String value) {
        fresh.put(key, value);
    }

    /** Answers with null if there is no such key. */
    synchronized void get(String key, Consumer<@Nullable String> answer) {
        String value = values.get(key);
        if (value != null || !onDemand || blockOf(key) == COMMON) {
            answer.accept(value);
        } else {
            fetch(blockOf(key), block -> answer.accept(block.get(key)));
        }
    }

    /** Gives a block to a rank or a child, now or once the parent has sent it. */
    synchronized void fetch(int block, Consumer<Map<String, String>> answer) {
        if (blocks.containsKey(block) || context.setup().id() == DaemonNode.ROOT) {
            answer.accept(new HashMap<>(blocks.getOrDefault(block, Map.of())));
            return;
        }
        if (!fetching.containsKey(block)) {
            context.send(new RmlMessage.Fetch(context.setup().id(), job, block));
        }
        fetching.computeIfAbsent(block, _ -> new ArrayList<>()).add(answer);
    }

    synchronized void fetched(int block, Map<String, String> itsValues) {
        blocks.put(block, itsValues);
        Objects.requireNonNull(fetching.remove(block)).forEach(answer -> answer.accept(itsValues));
    }

    synchronized void rankArrives(LocalProc rank, Runnable release) {
        waiting.add(release);
        arrive(rank);
    }

    synchronized void childArrives(ChildDaemon child, Map<String, String> itsValues) {
        fresh.putAll(itsValues);
        arrive(child);
    }

    /** No fence waits any longer for a rank that has been lost, or for a child whose ranks all have. */
    synchronized void excuse(Object party) {
        parties.remove(party);
        arrived.remove(party);
        passUpIfComplete();
    }

    /** At the root, keeps the values of a fence that are to be fetched, and returns those that go down. */
    synchronized Map<String, String> keep(Map<String, String> everyonesValues) {
        if (!onDemand) {
            return everyonesValues;
        }
        Map<String, String> common = new HashMap<>();
        everyonesValues.forEach((key, value) -> (blockOf(key) == COMMON
                        ? common
                        : blocks.computeIfAbsent(blockOf(key), _ -> new HashMap<>()))
                .put(key, value));
        return common;
    }

    synchronized void finishFence(Map<String, String> handedDown) {
        values.putAll(passedUp);
        values.putAll(handedDown);
        passedUp = Map.of();
        if (context.setup().id() != DaemonNode.ROOT) {
            blocks.clear();
        }
        for (Runnable release : waiting) {
            release.run();
        }
        waiting.clear();
    }

    private void arrive(Object party) {
        if (parties.contains(party)) {
            arrived.add(party);
            passUpIfComplete();
        }
    }

    private void passUpIfComplete() {
        if (!arrived.isEmpty() && arrived.size() == parties.size()) {
            context.send(new RmlMessage.Fence(context.setup().id(), job, fresh));
            passedUp = fresh;
            fresh = new HashMap<>();
            arrived.clear();
        }
    }

    /** A rank's key is {@code NAME-RANK-PIECE}. */
    private static int blockOf(String key) {
        int end = key.lastIndexOf('-');
        int rank = 0;
        for (int at = key.lastIndexOf('-', end - 1) + 1; at > 0 && at < end; at++) {
            if (!Character.isDigit(key.charAt(at))) {
                return COMMON;
            }
            rank = 10 * rank + key.charAt(at) - '0';
        }
        return rank > 0 ? rank / BLOCK_RANKS : COMMON;
    }
}
