package io.verbena.fabric.model;

import java.util.Arrays;

/** The forwarding tables of a fabric: for each switch and LID, the port by which packets leave. */
public final class LftSet {
    /** The port of an entry that is not set. */
    public static final int NONE = 255;

    private final Fabric fabric;

    /** By LID, then by switch. Only the LIDs in use have a row. */
    private final byte[][] ports = new byte[Fabric.MAX_LID + 1][];

    /** Makes empty tables. */
    public LftSet(Fabric fabric) {
        this.fabric = fabric;
        for (IbPort destination : fabric.destinations()) {
            for (int lid = destination.baseLid(); lid < destination.endLid(); lid++) {
                ports[lid] = new byte[fabric.switches().size()];
                Arrays.fill(ports[lid], (byte) NONE);
            }
        }
    }

    public Fabric fabric() {
        return fabric;
    }

    /** Tells whether some port of the fabric has this LID. The other methods take only such LIDs. */
    public boolean hasLid(int lid) {
        return lid < ports.length && ports[lid] != null;
    }

    public int port(int switchIndex, int lid) {
        return Byte.toUnsignedInt(ports[lid][switchIndex]);
    }

    /** The link that an entry names, or {@link Fabric#NO_LINK} if it leads to no switch. */
    public int link(int switchIndex, int lid) {
        return fabric.link(switchIndex, port(switchIndex, lid));
    }

    public void set(int switchIndex, int lid, int port) {
        ports[lid][switchIndex] = (byte) port;
    }

    public LftSet copy() {
        LftSet copy = new LftSet(fabric);
        Arrays.setAll(copy.ports, lid -> ports[lid] == null ? null : ports[lid].clone());
        return copy;
    }
}
