package io.verbena.fabric.check;

import io.verbena.fabric.model.Fabric;
import io.verbena.fabric.model.IbPort;
import io.verbena.fabric.model.LftSet;
import java.util.Arrays;

/**
 * The flows on each link under a traffic pattern. A flow is one host sending to one LID.
 *
 * @param onBaseLids when hosts send only to each destination's first LID
 * @param onAllLids when they send to all its LIDs
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared; the balancer updates the counts in place.
public record LinkLoads(int[] onBaseLids, int[] onAllLids) {
    /** Every host sends to every other. Flows that never arrive do not count. */
    public static LinkLoads ofAllToAll(LftSet tables) {
        Fabric fabric = tables.fabric();
        LinkLoads loads = idle(fabric);
        RouteTracer routes = new RouteTracer(tables);
        for (IbPort host : fabric.hosts()) {
            for (int offset = 0; offset < host.lidCount(); offset++) {
                int lid = host.baseLid() + offset;
                routes.follow(host, lid);
                for (int at = 0; at < fabric.switches().size(); at++) {
                    if (routes.flows(at) > 0) {
                        loads.add(tables.link(at, lid), offset, routes.flows(at));
                    }
                }
            }
        }
        return loads;
    }

    /**
     * In shift k, host i sends to host i + k, in the order of {@link Fabric#hosts}. Each link gets its load in the shift
     * that is worst for it. Every LID must be reachable.
     */
    public static LinkLoads ofShifts(LftSet tables) {
        Fabric fabric = tables.fabric();
        IbPort[] hosts = fabric.hosts().toArray(IbPort[]::new);
        int[] leaves = Arrays.stream(hosts)
                .mapToInt(host -> host.exit().node().index())
                .toArray();
        LinkLoads worst = idle(fabric);
        LinkLoads loads = idle(fabric);
        for (int shift = 1; shift < hosts.length; shift++) {
            for (int to = 0; to < hosts.length; to++) {
                loads.addFlows(tables, leaves[to < shift ? to - shift + hosts.length : to - shift], hosts[to]);
            }
            drainInto(worst.onBaseLids, loads.onBaseLids);
            drainInto(worst.onAllLids, loads.onAllLids);
        }
        return worst;
    }

    /** The flows on the busiest link. */
    public static int peak(int[] flows) {
        return Arrays.stream(flows).max().orElse(0);
    }

    /** Adds flows, or takes them away, toward a destination's LID at an offset from its first. */
    public void add(int link, int offset, int flows) {
        onAllLids[link] += flows;
        onBaseLids[link] += offset == 0 ? flows : 0;
    }

    private void addFlows(LftSet tables, int leaf, IbPort host) {
        for (int offset = 0; offset < host.lidCount(); offset++) {
            int lid = host.baseLid() + offset;
            for (int link = tables.link(leaf, lid);
                    link != Fabric.NO_LINK;
                    link = tables.link(tables.fabric().linkEnd(link), lid)) {
                add(link, offset, 1);
            }
        }
    }

    private static LinkLoads idle(Fabric fabric) {
        return new LinkLoads(
                new int[fabric.links().size()], new int[fabric.links().size()]);
    }

    private static void drainInto(int[] worst, int[] flows) {
        for (int link = 0; link < flows.length; link++) {
            worst[link] = Math.max(worst[link], flows[link]);
            flows[link] = 0;
        }
    }
}
