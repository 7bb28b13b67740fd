package io.verbena.fabric.route;

import io.verbena.fabric.model.Fabric;
import io.verbena.fabric.model.FabricException;
import io.verbena.fabric.model.IbNode;
import io.verbena.fabric.model.IbPort;
import io.verbena.fabric.model.LftSet;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** Min-hop routing that spreads each destination's LIDs over different paths. */
public final class MinHopRouter {
    private MinHopRouter() {}

    /** Computes tables from nothing. */
    public static LftSet route(Fabric fabric, PortOffsetting offsetting) {
        LftSet tables = reroute(new LftSet(fabric), offsetting);
        boolean manyPaths = fabric.hosts().stream().anyMatch(host -> host.lmc() > 0);
        return offsetting == PortOffsetting.BALANCED && manyPaths ? LinkBalancer.improve(tables) : tables;
    }

    /**
     * Computes tables that keep every existing entry that is on a shortest path.
     *
     * @throws FabricException if the fabric is in pieces
     */
    public static LftSet reroute(LftSet existing, PortOffsetting offsetting) {
        Fabric fabric = existing.fabric();
        for (IbNode node : fabric.switches()) {
            if (fabric.distance(0, node.index()) == Fabric.NO_WAY) {
                throw new FabricException(
                        "No cables join " + node + " to " + fabric.switches().getFirst() + ".\n  Where: "
                                + node.where(),
                        "Give the output of one run of ibnetdiscover: each subnet has tables of its own.");
            }
        }
        List<IbPort> destinations = fullestLeafFirst(fabric);
        LftSet tables = new LftSet(fabric);
        for (IbNode node : fabric.switches()) {
            SwitchRouter router = new SwitchRouter(tables, node, offsetting);
            destinations.forEach(destination -> router.keep(destination, existing));
            router.route(destinations);
        }
        return tables;
    }

    /** Hosts, then switches. Equally full leaves are in OpenSM's order, which reads a GUID's bytes backwards. */
    private static List<IbPort> fullestLeafFirst(Fabric fabric) {
        Comparator<IbNode> leafOrder = Comparator.<IbNode>comparingInt(leaf -> -fabric.hostCount(leaf.index()))
                .thenComparing(leaf -> Long.reverseBytes(leaf.guid()), Long::compareUnsigned);
        return Stream.concat(
                        fabric.hosts().stream()
                                .sorted(Comparator.comparing(host -> host.exit().node(), leafOrder)),
                        fabric.switchPorts().stream())
                .toList();
    }
}
