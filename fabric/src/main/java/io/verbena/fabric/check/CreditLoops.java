package io.verbena.fabric.check;

import io.verbena.fabric.model.Fabric;
import io.verbena.fabric.model.IbPort;
import io.verbena.fabric.model.LftSet;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;

/**
 * Looks for a ring of links, each of which carries packets that go on by the next. On one virtual lane such a ring can
 * deadlock. Only traffic between hosts counts: that between switches is management traffic, on a lane of its own.
 */
public final class CreditLoops {
    private CreditLoops() {}

    /** Returns the links of one such ring, in order; none if there is no ring. */
    public static List<IbPort> find(LftSet tables) {
        Fabric fabric = tables.fabric();
        BitSet[] onwardPorts = onwardPorts(tables);
        boolean[] cleared = new boolean[onwardPorts.length];
        boolean[] onTrail = cleared.clone();
        List<Integer> trail = new ArrayList<>();
        for (int first = 0; first < onwardPorts.length; first++) {
            trail.add(first);
            while (!trail.isEmpty()) {
                int link = trail.getLast();
                int port = onwardPorts[link].nextSetBit(0);
                onTrail[link] = port >= 0;
                if (port < 0) {
                    cleared[trail.removeLast()] = true;
                    continue;
                }
                onwardPorts[link].clear(port);
                int next = fabric.link(fabric.linkEnd(link), port);
                if (onTrail[next]) {
                    return trail.subList(trail.indexOf(next), trail.size()).stream()
                            .map(fabric.links()::get)
                            .toList();
                }
                if (!cleared[next]) {
                    trail.add(next);
                }
            }
        }
        return List.of();
    }

    /** For each link, the ports by which its packets go on to a further switch. */
    private static BitSet[] onwardPorts(LftSet tables) {
        Fabric fabric = tables.fabric();
        BitSet[] ports = new BitSet[fabric.links().size()];
        Arrays.setAll(ports, _ -> new BitSet());
        RouteTracer routes = new RouteTracer(tables);
        for (IbPort host : fabric.hosts()) {
            for (int lid = host.baseLid(); lid < host.endLid(); lid++) {
                routes.follow(host, lid);
                for (int at = 0; at < fabric.switches().size(); at++) {
                    if (routes.flows(at) > 0 && routes.length(at) > 1) {
                        int link = tables.link(at, lid);
                        ports[link].set(tables.port(fabric.linkEnd(link), lid));
                    }
                }
            }
        }
        return ports;
    }
}
