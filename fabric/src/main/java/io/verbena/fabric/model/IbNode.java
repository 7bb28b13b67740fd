package io.verbena.fabric.model;

import java.util.Arrays;
import java.util.List;

/** A switch, a channel adapter, a router, or the aggregation node of a switch. */
public final class IbNode {
    /** The types of node. */
    public enum Kind {
        SWITCH,
        ADAPTER,
        ROUTER,
        /** SHARP's engine in a switch, which poses as an adapter on an extra port and carries no host's traffic. */
        AGGREGATION
    }

    private final Kind kind;
    private final long guid;
    private final long systemGuid;
    private final String description;
    private final String where;
    private final IbPort[] ports;
    private int index = -1;

    /**
     * Makes a node with no cables.
     *
     * @param systemGuid shared by the nodes of one chassis
     * @param where the file and line that define it
     */
    public IbNode(Kind kind, long guid, long systemGuid, String description, int portCount, String where) {
        this.kind = kind;
        this.guid = guid;
        this.systemGuid = systemGuid;
        this.description = description;
        this.where = where;
        ports = new IbPort[portCount + 1];
        Arrays.setAll(ports, number -> new IbPort(this, number));
    }

    public Kind kind() {
        return kind;
    }

    public boolean isSwitch() {
        return kind == Kind.SWITCH;
    }

    /** Whether hosts send to it, and it to them. */
    public boolean isHost() {
        return kind == Kind.ADAPTER || kind == Kind.ROUTER;
    }

    public long guid() {
        return guid;
    }

    public long systemGuid() {
        return systemGuid;
    }

    public String description() {
        return description;
    }

    public String where() {
        return where;
    }

    public int portCount() {
        return ports.length - 1;
    }

    /** Ports count from 1. Port 0 of a switch is the switch itself, and holds its LID. */
    public IbPort port(int number) {
        return ports[number];
    }

    /** The ports that have a cable, in order. */
    public List<IbPort> cabledPorts() {
        return Arrays.stream(ports).filter(IbPort::isCabled).toList();
    }

    /** A switch's place in {@link Fabric#switches}. */
    public int index() {
        return index;
    }

    void setIndex(int index) {
        this.index = index;
    }

    /** Descriptions need not be unique, so the GUID follows. */
    @Override
    public String toString() {
        return "\"" + description + "\" (0x" + Long.toHexString(guid) + ")";
    }
}
