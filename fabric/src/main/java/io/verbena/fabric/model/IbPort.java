package io.verbena.fabric.model;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One port of a node. Those of hosts, and port 0 of a switch, have addresses. */
public final class IbPort {
    private final IbNode node;
    private final int number;
    private @Nullable IbPort peer;
    private long guid;
    private int baseLid;
    private int lmc;

    IbPort(IbNode node, int number) {
        this.node = node;
        this.number = number;
    }

    /** Gives the port its GUID and the 2^lmc LIDs from {@code baseLid} up. */
    public void address(long guid, int baseLid, int lmc) {
        this.guid = guid;
        this.baseLid = baseLid;
        this.lmc = lmc;
    }

    /** Lays a cable between this port and another. */
    public void connect(IbPort other) {
        peer = other;
        other.peer = this;
    }

    public IbNode node() {
        return node;
    }

    public int number() {
        return number;
    }

    public boolean isCabled() {
        return peer != null;
    }

    public boolean leadsToSwitch() {
        return peer != null && peer.node.isSwitch();
    }

    /** The other end of the cable, which must exist. */
    public IbPort peer() {
        return Objects.requireNonNull(peer);
    }

    public long guid() {
        return guid;
    }

    public int baseLid() {
        return baseLid;
    }

    public int lmc() {
        return lmc;
    }

    public int lidCount() {
        return 1 << lmc;
    }

    /** The first LID after its own. */
    public int endLid() {
        return baseLid + lidCount();
    }

    /** The port that holds the LID by which this one is reached: port 0 on a switch, else itself. */
    public IbPort addressed() {
        return node.isSwitch() ? node.port(0) : this;
    }

    /** The port of the last switch on the way to this port's LIDs. */
    public IbPort exit() {
        return node.isSwitch() ? this : peer();
    }

    @Override
    public String toString() {
        return number == 0 ? node.toString() : node + " port " + number;
    }
}
