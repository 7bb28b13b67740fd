package io.verbena.fabric.check;

import io.verbena.fabric.model.Fabric;
import io.verbena.fabric.model.IbPort;
import io.verbena.fabric.model.LftSet;
import java.util.Arrays;

/** Where the tables take one LID's packets from each switch. One object serves for LID after LID. */
public final class RouteTracer {
    /** In place of a length: the packets are dropped, or delivered to the wrong port. */
    static final int LOST = -1;

    /** In place of a length: the packets go round for ever. */
    static final int LOOP = -2;

    private static final int UNKNOWN = -3;

    private final LftSet tables;
    private final Fabric fabric;
    private final int[] lengths;
    private final int[] flows;
    private final int[] trail;

    /** The switches from which packets arrive, each after the one that it forwards to. */
    private final int[] arriving;

    public RouteTracer(LftSet tables) {
        this.tables = tables;
        fabric = tables.fabric();
        lengths = new int[fabric.switches().size()];
        flows = lengths.clone();
        trail = lengths.clone();
        arriving = lengths.clone();
    }

    /** Follows one of a destination's LIDs from every switch. */
    public void follow(IbPort destination, int lid) {
        Arrays.fill(lengths, UNKNOWN);
        Arrays.fill(flows, 0);
        int last = destination.exit().node().index();
        int count = 0;
        if (tables.port(last, lid) == destination.exit().number()) {
            lengths[last] = 0;
        }
        for (int first = 0; first < lengths.length; first++) {
            int steps = 0;
            int length = lengths[first];
            for (int at = first; length == UNKNOWN; ) {
                trail[steps++] = at;
                lengths[at] = LOOP;
                int link = tables.link(at, lid);
                at = link == Fabric.NO_LINK ? at : fabric.linkEnd(link);
                length = link == Fabric.NO_LINK ? LOST : lengths[at];
            }
            while (steps > 0) {
                int at = trail[--steps];
                if (length >= 0) {
                    length++;
                    arriving[count++] = at;
                }
                lengths[at] = length;
            }
        }
        while (count > 0) {
            int at = arriving[--count];
            flows[at] += fabric.hostCount(at);
            flows[fabric.linkEnd(tables.link(at, lid))] += flows[at];
        }
        flows[last] = 0;
    }

    /** The links from a switch to the destination, or {@link #LOST} or {@link #LOOP}. */
    int length(int switchIndex) {
        return lengths[switchIndex];
    }

    /** The hosts whose packets leave a switch by a link, and arrive. */
    public int flows(int switchIndex) {
        return flows[switchIndex];
    }
}
