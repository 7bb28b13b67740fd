package io.verbena.launcher.placement;

import io.verbena.mca.VerbenaException;
import io.verbena.platform.topology.CpuSet;
import io.verbena.platform.topology.Level;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Decides how many processes of one app go to each of its hosts, and keeps the rules of oversubscription. */
final class AppMapper {
    private final int app;
    private final String source;
    private final boolean oversubscribe;
    private final Map<MappedNode, Integer> freeSlots = new LinkedHashMap<>();
    private final Map<MappedNode, List<MappedProc>> procs = new LinkedHashMap<>();
    private int placed;

    /** @param source what to call the app's host list in a message */
    AppMapper(int app, String source, boolean oversubscribe) {
        this.app = app;
        this.source = source;
        this.oversubscribe = oversubscribe;
    }

    /** Offers a host, on which the app's own list gives it {@code listedSlots}. */
    void offer(MappedNode node, int listedSlots) {
        int free = Math.min(freeSlots.getOrDefault(node, 0) + node.slots(listedSlots), node.slots() - node.load());
        freeSlots.put(node, Math.max(0, free));
        procs.put(node, new ArrayList<>());
    }

    /** What has been placed, host by host in the order of the app's list. */
    Map<MappedNode, List<MappedProc>> procs() {
        return procs;
    }

    /** Places {@code asked} processes, or one for each free slot if that is 0. */
    void spread(int asked, MappingPolicy mapping) {
        long free = 0;
        for (int slots : freeSlots.values()) {
            free += slots;
        }
        int count = checked(asked == 0 ? free : asked);
        if (count == 0 || (count > free && !oversubscribe)) {
            throw new VerbenaException(
                    "There are not enough slots: "
                            + (count == 0
                                    ? "none is free"
                                    : count + " ranks were asked for, but " + free
                                            + (free == 1 ? " slot is" : " slots are") + " free")
                            + " in " + source + ".",
                    "Ask for fewer ranks, give the hosts more slots (--host n1:4, or slots=4 in a hostfile), or add"
                            + " --oversubscribe.");
        }
        goRound(count, mapping, false);
        goRound(count, mapping, true);
        if (placed < count) {
            throw new VerbenaException(
                    count + " ranks were asked for, but max_slots in " + source + " leaves room for " + placed + ".",
                    "Ask for fewer ranks, add hosts, or raise max_slots. --oversubscribe does not lift it.");
        }
    }

    /** Ranks beyond the slots always go round the hosts, so that all are oversubscribed alike. */
    private void goRound(int count, MappingPolicy mapping, boolean beyondSlots) {
        Deque<MappedNode> round = new ArrayDeque<>(procs.keySet());
        while (placed < count && !round.isEmpty()) {
            MappedNode node = round.removeFirst();
            int turn = switch (mapping.kind()) {
                case SPAN -> node.objects(mapping.level()).size();
                case NODE -> 1;
                default -> beyondSlots ? 1 : count;
            };
            int room = beyondSlots ? node.host().maxSlots() - node.load() : freeSlots.getOrDefault(node, 0);
            for (int left = Math.min(Math.min(turn, room), count - placed); left > 0; left--) {
                place(node);
            }
            if (room > turn) {
                round.addLast(node);
            }
        }
    }

    /** Places a fixed number on each object until there are {@code asked}, or on all objects if that is 0. */
    void perObject(int asked, MappingPolicy mapping) {
        Level level = mapping.level();
        for (MappedNode node : procs.keySet()) {
            List<CpuSet> objects = level == Level.BOARD ? List.of(CpuSet.EMPTY) : node.objects(level);
            for (CpuSet object : objects) {
                for (int i = 0; i < mapping.perObject() && (asked == 0 || placed < asked); i++) {
                    MappedProc proc = place(node);
                    if (level != Level.BOARD) {
                        proc.mapTo(object);
                    }
                }
            }
        }
        if (placed < asked) {
            throw new VerbenaException(
                    asked + " ranks were asked for, but " + mapping.perObject() + " for each "
                            + (level == Level.BOARD ? "host" : level.keyword()) + " in " + source + " makes only "
                            + placed + ".",
                    "Leave out -np, or raise the number for each.");
        }
    }

    /** Places one process on a given host. */
    MappedProc place(MappedNode node) {
        int free = freeSlots.getOrDefault(node, 0);
        if (node.load() >= node.host().maxSlots()) {
            throw new VerbenaException(
                    "Host " + node.name() + " would get more ranks than its max_slots, "
                            + node.host().maxSlots() + ".",
                    "Place fewer ranks there, or raise max_slots. --oversubscribe does not lift it.");
        }
        if (free == 0 && !oversubscribe) {
            throw new VerbenaException(
                    "There are not enough slots: host " + node.name() + " is full with " + node.load() + " in " + source
                            + ", and would get more ranks.",
                    "Give it more slots (--host " + node.name() + ":N, or slots=N in a hostfile), or add"
                            + " --oversubscribe.");
        }
        freeSlots.put(node, Math.max(0, free - 1));
        placed = checked(placed + 1L);
        MappedProc proc = node.addProc(app);
        procs.getOrDefault(node, List.of()).add(proc);
        return proc;
    }

    private static int checked(long ranks) {
        if (ranks > JobLimits.RANKS) {
            throw new VerbenaException(
                    "The job would have more than " + JobLimits.RANKS + " ranks.", "Check -np and the slot counts.");
        }
        return (int) ranks;
    }
}
