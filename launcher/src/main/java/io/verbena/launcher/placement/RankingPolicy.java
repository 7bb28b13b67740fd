package io.verbena.launcher.placement;

import io.verbena.platform.topology.Level;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * A {@code --rank-by} policy: the order in which placed processes get their ranks.
 *
 * @param level the objects to go round; the board stands for a whole host
 * @param span go round the objects of all hosts, not of one host after another
 * @param fill take all of one object's processes before the next's
 */
record RankingPolicy(Level level, boolean span, boolean fill) {
    static final RankingPolicy BY_SLOT = new RankingPolicy(Level.BOARD, false, false);
    static final RankingPolicy BY_NODE = new RankingPolicy(Level.BOARD, true, false);

    /** On their own, fill and span go by the objects that ranks are {@code mapped} to. */
    static RankingPolicy parse(Directive directive, Level mapped) {
        List<String> words = directive.words();
        Set<String> modifiers = new HashSet<>();
        for (String word : words.subList(1, words.size())) {
            modifiers.add(Directive.keyword(word, "span fill"));
            if (!modifiers.equals(Set.of("span")) && !modifiers.equals(Set.of("fill"))) {
                throw directive.notUnderstood(word, "either span or fill as a modifier");
            }
        }
        String first = Directive.keyword(words.getFirst(), "slot node fill span");
        return switch (first) {
            case "slot" -> BY_SLOT;
            case "node" -> BY_NODE;
            case "fill", "span" -> new RankingPolicy(mapped, first.equals("span"), first.equals("fill"));
            default -> {
                Level level = Directive.level(first);
                if (level == null) {
                    throw directive.notUnderstood(first, "slot, node, fill, span, " + Directive.OBJECTS);
                }
                yield new RankingPolicy(level, modifiers.contains("span"), modifiers.contains("fill"));
            }
        };
    }

    /** Puts the processes of one app in rank order. */
    List<MappedProc> order(Map<MappedNode, List<MappedProc>> procsByNode) {
        List<MappedProc> ordered = new ArrayList<>();
        Deque<Deque<MappedProc>> round = new ArrayDeque<>();
        for (Map.Entry<MappedNode, List<MappedProc>> entry : procsByNode.entrySet()) {
            round.addAll(queues(entry.getKey(), entry.getValue()));
            if (!span) {
                drain(round, ordered);
            }
        }
        drain(round, ordered);
        return ordered;
    }

    /** A queue for each object. A process that was mapped to something larger stands in several. */
    private Collection<Deque<MappedProc>> queues(MappedNode node, List<MappedProc> procs) {
        List<Deque<MappedProc>> queues = new ArrayList<>();
        if (level == Level.BOARD) {
            queues.add(new ArrayDeque<>(procs));
            return queues;
        }
        for (var object : node.objects(level)) {
            Deque<MappedProc> queue = new ArrayDeque<>();
            for (MappedProc proc : procs) {
                if (proc.locale().intersects(object)) {
                    queue.add(proc);
                }
            }
            queues.add(queue);
        }
        return queues;
    }

    private void drain(Deque<Deque<MappedProc>> round, List<MappedProc> ordered) {
        while (!round.isEmpty()) {
            Deque<MappedProc> queue = round.removeFirst();
            while (!queue.isEmpty()) {
                MappedProc proc = queue.removeFirst();
                if (proc.takeRank()) {
                    ordered.add(proc);
                    if (!fill) {
                        round.addLast(queue);
                        break;
                    }
                }
            }
        }
    }
}
