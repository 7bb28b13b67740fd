package io.verbena.launcher.report;

import io.verbena.platform.report.RankState;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Who waits for whom in one job. The nodes are the ranks and, after them, the collective calls that some are waiting in,
 * each of which waits for the members that have not made it. So the edges grow with the ranks, not with their square.
 */
final class WaitGraph {
    private static final int MOST_STEPS = 12;
    private static final int MOST_COLLECTIVES = 4;

    private final List<RankState> states;
    private final List<List<Integer>> edges = new ArrayList<>();
    private final Map<RankState.Wait, Integer> collectives = new LinkedHashMap<>();

    WaitGraph(List<RankState> states) {
        this.states = states;
        states.forEach(_ -> edges.add(new ArrayList<>()));
        for (int rank = 0; rank < states.size(); rank++) {
            for (RankState.Wait wait : states.get(rank).waits()) {
                edges.get(rank).add(wait instanceof RankState.ForPeer(int peer) ? peer : collective(wait));
            }
        }
    }

    private int collective(RankState.Wait wait) {
        return collectives.computeIfAbsent(wait, _ -> {
            edges.add(IntStream.range(0, states.size())
                    .filter(rank -> isMissing(states.get(rank), wait))
                    .boxed()
                    .toList());
            return edges.size() - 1;
        });
    }

    private static boolean isMissing(RankState state, RankState.Wait wait) {
        if (wait instanceof RankState.InCollective(String communicator, int number)) {
            return state.collectives().getOrDefault(communicator, number) - number < 0;
        }
        return !state.waits().contains(wait);
    }

    /** Sentences on who is missing from a collective call, and on a cycle if there is one. */
    List<String> conclusions() {
        List<String> lines = new ArrayList<>();
        collectives.forEach((wait, node) -> {
            if (wait instanceof RankState.InCollective call
                    && !edges.get(node).isEmpty()
                    && lines.size() < MOST_COLLECTIVES) {
                List<Integer> present = IntStream.range(0, states.size())
                        .filter(rank -> edges.get(rank).contains(node))
                        .boxed()
                        .toList();
                lines.add("Collective call " + call.number() + " of " + RankRanges.of(present)
                        + " has not been made by " + RankRanges.of(edges.get(node)) + ".");
            }
        });
        List<Integer> cycle =
                cycle().stream().filter(node -> node < states.size()).toList();
        if (!cycle.isEmpty()) {
            lines.add("A cycle of waits: "
                    + cycle.stream()
                            .limit(MOST_STEPS)
                            .map(rank -> "rank " + rank + " -> ")
                            .collect(Collectors.joining())
                    + (cycle.size() > MOST_STEPS ? "(" + (cycle.size() - MOST_STEPS) + " more) -> " : "")
                    + "rank " + cycle.getFirst() + ".");
        }
        return lines;
    }

    /** A depth-first search with a stack of its own, since a chain may be as long as the job. */
    private List<Integer> cycle() {
        int[] followed = new int[edges.size()];
        BitSet onPath = new BitSet();
        List<Integer> path = new ArrayList<>();
        for (int start = 0; start < states.size(); start++) {
            path.add(start);
            onPath.set(start);
            while (!path.isEmpty()) {
                int node = path.getLast();
                if (followed[node] == edges.get(node).size()) {
                    onPath.clear(path.removeLast());
                    continue;
                }
                int next = edges.get(node).get(followed[node]++);
                if (onPath.get(next)) {
                    return path.subList(path.indexOf(next), path.size());
                }
                path.add(next);
                onPath.set(next);
            }
        }
        return List.of();
    }
}
