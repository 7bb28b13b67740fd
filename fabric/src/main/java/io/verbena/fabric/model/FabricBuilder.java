package io.verbena.fabric.model;

import java.util.ArrayList;
import java.util.List;

/** Builds a model fabric, dealing out GUIDs, LIDs and port numbers in order. */
public final class FabricBuilder {
    private static final long FIRST_HOST_GUID = 0x100000;
    private static final long FIRST_SWITCH_GUID = 0x200000;

    private final int lmc;
    private final List<IbNode> switches = new ArrayList<>();
    private int hosts;
    private int nextLid = 1;

    /** Every host will have 2^lmc LIDs. */
    public FabricBuilder(int lmc) {
        this.lmc = lmc;
    }

    /** Adds a switch that is a system of its own. */
    public IbNode addSwitch(String description, int ports) {
        return addSwitch(description, ports, FIRST_SWITCH_GUID + switches.size());
    }

    /** Adds a switch that is part of a system. */
    public IbNode addSwitch(String description, int ports, long systemGuid) {
        IbNode node =
                new IbNode(IbNode.Kind.SWITCH, FIRST_SWITCH_GUID + switches.size(), systemGuid, description, ports, "");
        node.port(0).address(node.guid(), takeLids(1), 0);
        switches.add(node);
        return node;
    }

    /** Adds hosts on a switch's first free ports. */
    public void addHosts(IbNode leaf, int count) {
        for (int i = 0; i < count; i++) {
            long guid = FIRST_HOST_GUID + 2L * hosts;
            IbNode host = new IbNode(IbNode.Kind.ADAPTER, guid, guid, "node" + hosts++, 1, "");
            host.port(1).address(guid + 1, takeLids(1 << lmc), lmc);
            connect(leaf, host);
        }
    }

    /** Lays a cable between the first free ports of two nodes. */
    public void connect(IbNode one, IbNode other) {
        freePort(one).connect(freePort(other));
    }

    public Fabric build() {
        return new Fabric(switches);
    }

    private static IbPort freePort(IbNode node) {
        int number = 1;
        while (node.port(number).isCabled()) {
            number++;
        }
        return node.port(number);
    }

    private int takeLids(int count) {
        int base = Math.ceilDiv(nextLid, count) * count;
        nextLid = base + count;
        if (nextLid > Fabric.MAX_LID + 1) {
            throw new FabricException(
                    "The model needs more than the " + Fabric.MAX_LID + " LIDs of a subnet.",
                    "Ask for fewer hosts or a lower LMC.");
        }
        return base;
    }
}
