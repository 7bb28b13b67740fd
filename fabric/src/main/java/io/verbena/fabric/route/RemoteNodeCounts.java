package io.verbena.fabric.route;

import io.verbena.fabric.model.IbNode;
import io.verbena.fabric.model.IbPort;
import io.verbena.fabric.model.LftSet;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;

/** Counts how many of one destination's LIDs a switch forwards to each neighbouring node and system. */
final class RemoteNodeCounts {
    /** For each port, the lowest port that leads to the same node, or to the same system. */
    private final int[] nodes;

    private final int[] systems;
    private final int[] lidsToNode;
    private final int[] lidsToSystem;

    RemoteNodeCounts(IbNode node) {
        nodes = new int[node.portCount() + 1];
        systems = nodes.clone();
        lidsToNode = nodes.clone();
        lidsToSystem = nodes.clone();
        Map<Long, Integer> firstToNode = new HashMap<>();
        Map<Long, Integer> firstToSystem = new HashMap<>();
        for (IbPort port : node.cabledPorts()) {
            IbNode far = port.peer().node();
            nodes[port.number()] = firstToNode.computeIfAbsent(far.guid(), _ -> port.number());
            systems[port.number()] = firstToSystem.computeIfAbsent(far.systemGuid(), _ -> port.number());
        }
    }

    /** Starts again with a destination's entries, as far as they are set. */
    void count(LftSet tables, int switchIndex, IbPort destination) {
        Arrays.fill(lidsToNode, 0);
        Arrays.fill(lidsToSystem, 0);
        for (int i = 0; i < destination.lidCount(); i++) {
            int port = tables.port(switchIndex, destination.baseLid() + i);
            if (port != LftSet.NONE) {
                lidsToNode[nodes[port]]++;
                lidsToSystem[systems[port]]++;
            }
        }
    }

    /** A number that is the same for the ports that lead to one node. */
    int node(int port) {
        return nodes[port];
    }

    int lidsToNode(int port) {
        return lidsToNode[nodes[port]];
    }

    /** 0 if the port leads to a system that no LID uses, 1 if at least to such a node, else 2. */
    int reuse(int port) {
        return Integer.signum(lidsToSystem[systems[port]]) + Integer.signum(lidsToNode(port));
    }

    /** Tells whether moving one LID between ports leaves as many systems and nodes in use. */
    boolean staysAsSpread(int from, int to) {
        return keepsCount(lidsToSystem, systems[from], systems[to]) && keepsCount(lidsToNode, nodes[from], nodes[to]);
    }

    private static boolean keepsCount(int[] lids, int from, int to) {
        return from == to || lids[from] > 1 || lids[to] == 0;
    }
}
