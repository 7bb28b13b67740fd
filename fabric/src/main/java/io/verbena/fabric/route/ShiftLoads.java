package io.verbena.fabric.route;

import io.verbena.fabric.model.Fabric;
import io.verbena.fabric.model.IbNode;
import io.verbena.fabric.model.IbPort;
import io.verbena.fabric.model.LftSet;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Keeps the load of every link in every shift, so that the balancer can be kept from raising the worst of them. */
final class ShiftLoads {
    /** Past this many links times hosts, the counts would take more than 256 MiB. */
    private static final long MOST_COUNTS = 1 << 26;

    private final LftSet tables;
    private final Fabric fabric;
    private final int hosts;
    private final Map<IbPort, Integer> places = new HashMap<>();

    /** For each switch, the place of its first host. */
    private final int[] firstHosts;

    /** By link, then by shift. A shift has fewer flows than there are LIDs, so 16 bits suffice. */
    private final char[][] onBaseLids;

    private final char[][] onAllLids;
    private int basePeak;
    private int allPeak;

    ShiftLoads(LftSet tables) {
        this.tables = tables;
        fabric = tables.fabric();
        hosts = fabric.hosts().size();
        firstHosts = new int[fabric.switches().size()];
        for (int i = 1; i < firstHosts.length; i++) {
            firstHosts[i] = firstHosts[i - 1] + fabric.hostCount(i - 1);
        }
        onBaseLids = new char[fabric.links().size()][hosts];
        onAllLids = new char[fabric.links().size()][hosts];
        for (IbPort host : fabric.hosts()) {
            places.put(host, places.size());
            for (int leaf = 0; leaf < firstHosts.length; leaf++) {
                for (int offset = 0; offset < host.lidCount() && fabric.hostCount(leaf) > 0; offset++) {
                    add(leaf, host, offset, tables.link(leaf, host.baseLid() + offset), 1);
                }
            }
        }
    }

    static boolean fits(Fabric fabric) {
        return (long) fabric.links().size() * fabric.hosts().size() <= MOST_COUNTS;
    }

    /**
     * Counts the move of a LID between two ports of a switch, and that of a partner LID the other way, unless the worst
     * load would rise.
     *
     * @param partner the partner's offset, or -1
     */
    boolean tryMove(int at, IbPort host, int offset, int partner, int from, int to) {
        int baseLimit = basePeak;
        int allLimit = allPeak;
        int[] leaves = leavesThrough(at, host, offset);
        int[] partnerLeaves = partner < 0 ? new int[0] : leavesThrough(at, host, partner);
        int old = fabric.link(at, from);
        int fresh = fabric.link(at, to);
        // Flows leave before any arrive, so the peaks see only the final counts.
        add(leaves, host, offset, old, -1);
        add(partnerLeaves, host, partner, fresh, -1);
        add(leaves, host, offset, fresh, 1);
        add(partnerLeaves, host, partner, old, 1);
        if (basePeak == baseLimit && allPeak == allLimit) {
            return true;
        }
        add(leaves, host, offset, fresh, -1);
        add(partnerLeaves, host, partner, old, -1);
        add(leaves, host, offset, old, 1);
        add(partnerLeaves, host, partner, fresh, 1);
        basePeak = baseLimit;
        allPeak = allLimit;
        return false;
    }

    /** The switches with hosts whose way to a LID leads through a switch, that one included. */
    private int[] leavesThrough(int at, IbPort host, int offset) {
        List<Integer> upstream = new ArrayList<>(List.of(at));
        for (int i = 0; i < upstream.size(); i++) {
            IbNode node = fabric.switches().get(upstream.get(i));
            for (int port = 1; port <= node.portCount(); port++) {
                int link = fabric.link(node.index(), port);
                if (link != Fabric.NO_LINK
                        && tables.port(fabric.linkEnd(link), host.baseLid() + offset)
                                == node.port(port).peer().number()) {
                    upstream.add(fabric.linkEnd(link));
                }
            }
        }
        return upstream.stream()
                .mapToInt(Integer::intValue)
                .filter(index -> fabric.hostCount(index) > 0)
                .toArray();
    }

    private void add(int[] leaves, IbPort host, int offset, int firstLink, int amount) {
        for (int leaf : leaves) {
            add(leaf, host, offset, firstLink, amount);
        }
    }

    /** Adds the flows from a leaf's hosts to one LID, on a link and those that follow it. */
    private void add(int leaf, IbPort host, int offset, int firstLink, int amount) {
        int widest = Math.floorMod(Objects.requireNonNull(places.get(host)) - firstHosts[leaf], hosts);
        int narrowest = widest - fabric.hostCount(leaf) + 1;
        int lid = host.baseLid() + offset;
        for (int link = firstLink; link != Fabric.NO_LINK; link = tables.link(fabric.linkEnd(link), lid)) {
            allPeak = Math.max(allPeak, add(onAllLids[link], narrowest, widest, amount));
            if (offset == 0) {
                basePeak = Math.max(basePeak, add(onBaseLids[link], narrowest, widest, amount));
            }
        }
    }

    /** Returns the highest of the new counts. */
    private static int add(char[] counts, int first, int last, int amount) {
        int highest = 0;
        for (int shift = first; shift <= last; shift++) {
            counts[shift] = (char) (counts[shift] + amount);
            highest = Math.max(highest, counts[shift]);
        }
        return highest;
    }
}
