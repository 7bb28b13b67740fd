package io.verbena.launcher.placement;

import io.verbena.platform.topology.Level;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.List;
import java.util.Map;

/**
 * A {@code --rank-by} policy: the order in which placed processes get their ranks.
 *
 * @param level the objects to go round; the board stands for a whole host
 * @param span go round the objects of all hosts, not of one host after another
 * @param fill take all of one object's processes before the next's
 */
record Ranking(Level level, boolean span, boolean fill) {
    static final Ranking BY_SLOT = new Ranking(Level.BOARD, false, false);
    static final Ranking BY_NODE = new Ranking(Level.BOARD, true, false);

    static Ranking parse(Choice choice) {
        List<String> words = choice.words();
        List<String> modifiers = words.subList(1, words.size());
        for (String word : modifiers) {
            if (!word.equals(modifiers.getFirst()) || !(word.equals("span") || word.equals("fill"))) {
                throw choice.notUnderstood(word, "either span or fill as a modifier");
            }
        }
        String first = words.getFirst();
        Level level = Choice.level(first);
        if (level != null) {
            return new Ranking(level, modifiers.contains("span"), modifiers.contains("fill"));
        }
        return switch (first) {
            case "slot" -> BY_SLOT;
            case "node" -> BY_NODE;
            default -> throw choice.notUnderstood(first, "slot, node, " + Choice.OBJECTS);
        };
    }

    /** Puts the processes of one part in rank order. */
    List<Seat> order(Map<Node, List<Seat>> seatsByNode) {
        List<Seat> ordered = new ArrayList<>();
        Deque<Deque<Seat>> round = new ArrayDeque<>();
        for (Map.Entry<Node, List<Seat>> entry : seatsByNode.entrySet()) {
            round.addAll(queues(entry.getKey(), entry.getValue()));
            if (!span) {
                drain(round, ordered);
            }
        }
        drain(round, ordered);
        return ordered;
    }

    /** A queue for each object. A process that was mapped to something larger stands in several. */
    private Collection<Deque<Seat>> queues(Node node, List<Seat> seats) {
        List<Deque<Seat>> queues = new ArrayList<>();
        if (level == Level.BOARD) {
            queues.add(new ArrayDeque<>(seats));
            return queues;
        }
        for (var object : node.objects(level)) {
            Deque<Seat> queue = new ArrayDeque<>();
            for (Seat seat : seats) {
                if (seat.locale().intersects(object)) {
                    queue.add(seat);
                }
            }
            queues.add(queue);
        }
        return queues;
    }

    private void drain(Deque<Deque<Seat>> round, List<Seat> ordered) {
        while (!round.isEmpty()) {
            Deque<Seat> queue = round.removeFirst();
            while (!queue.isEmpty()) {
                Seat seat = queue.removeFirst();
                if (seat.takeRank()) {
                    ordered.add(seat);
                    if (!fill) {
                        round.addLast(queue);
                        break;
                    }
                }
            }
        }
    }
}
