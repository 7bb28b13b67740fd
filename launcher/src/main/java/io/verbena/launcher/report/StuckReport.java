package io.verbena.launcher.report;

import io.verbena.platform.report.RankState;
import io.verbena.platform.report.RankState.Line;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Says where the ranks of one job are, with those that are alike folded together. */
final class StuckReport {
    private static final int MOST_GROUPS = 64;
    private static final int MOST_PEERS = 8;
    private static final int MOST_HOSTS = 4;

    private final List<RankState> states;
    private final List<String> hosts;

    /** Both lists are by rank. */
    StuckReport(List<RankState> states, List<String> hosts) {
        this.states = states;
        this.hosts = hosts;
    }

    String text() {
        Map<List<Line>, List<Integer>> groups = new LinkedHashMap<>();
        for (int rank = 0; rank < states.size(); rank++) {
            List<Line> shape = states.get(rank).lines().stream()
                    .map(line -> new Line(line.before(), Math.min(line.peer(), 0), line.after()))
                    .toList();
            groups.computeIfAbsent(shape, _ -> new ArrayList<>()).add(rank);
        }
        StringBuilder text = new StringBuilder();
        // Where there are too many groups, the odd ones out are the ones worth seeing.
        List<List<Integer>> shown = groups.values().stream()
                .sorted(Comparator.comparingInt(List::size))
                .limit(MOST_GROUPS)
                .sorted(Comparator.comparingInt(List::getFirst))
                .toList();
        shown.forEach(ranks -> append(ranks, text));
        if (groups.size() > shown.size()) {
            text.append("  (and ").append(groups.size() - shown.size()).append(" more groups of ranks)\n");
        }
        new WaitGraph(states)
                .conclusions()
                .forEach(line -> text.append("  ").append(line).append('\n'));
        return text.toString();
    }

    private void append(List<Integer> ranks, StringBuilder text) {
        List<String> names = ranks.stream().map(hosts::get).distinct().toList();
        text.append("  ")
                .append(RankRanges.of(ranks))
                .append(" on ")
                .append(names.size() > MOST_HOSTS ? names.size() + " hosts" : String.join(", ", names))
                .append(":\n");
        List<Line> lines = states.get(ranks.getFirst()).lines();
        for (int i = 0; i < lines.size(); i++) {
            Line line = lines.get(i);
            text.append("    ")
                    .append(line.before())
                    .append(line.peer() == RankState.NO_PEER ? "" : peers(ranks, i))
                    .append(line.after())
                    .append('\n');
        }
    }

    /** Names the peers that one line of each rank names. */
    private String peers(List<Integer> ranks, int line) {
        List<Integer> peers = new ArrayList<>();
        Set<Integer> offsets = new HashSet<>();
        for (int rank : ranks) {
            int peer = states.get(rank).lines().get(line).peer();
            peers.add(peer);
            offsets.add(Math.floorMod(peer - rank, states.size()));
        }
        if (new HashSet<>(peers).size() == 1) {
            return "rank " + peers.getFirst();
        }
        if (offsets.size() == 1 && ranks.size() > MOST_PEERS) {
            int offset = offsets.iterator().next();
            return "its own rank " + (offset <= states.size() / 2 ? "+ " + offset : "- " + (states.size() - offset));
        }
        return peers.stream()
                .limit(MOST_PEERS)
                .map(String::valueOf)
                .collect(Collectors.joining(", ", "ranks ", peers.size() > MOST_PEERS ? ", ... in turn" : " in turn"));
    }
}
