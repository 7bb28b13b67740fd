package io.verbena.bench.network;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.ToDoubleFunction;

/** What the check of one route has found. */
final class RouteResult {
    final Route route;
    final int sizes;
    final Map<HostPair, Times> passed = new LinkedHashMap<>();
    final Set<HostPair> failed = new HashSet<>();

    /** Each a line, and perhaps more that mpirun has said. */
    final List<String> faults = new ArrayList<>();

    /** What the jobs have said, such as their transports and warnings. */
    final Set<String> messages = new LinkedHashSet<>();

    boolean ranOutOfTime;

    /** Seconds one way, and bytes a second from the first host and from the second. */
    record Times(double latency, double there, double back) {
        double lesserBandwidth() {
            return Math.min(there, back);
        }
    }

    RouteResult(Route route, int sizes) {
        this.route = route;
        this.sizes = sizes;
    }

    long pairs() {
        return (long) route.hosts().size() * (route.hosts().size() - 1) / 2;
    }

    /** There must be a pair that has passed. */
    double median(ToDoubleFunction<Times> figure) {
        return passed.values().stream().mapToDouble(figure).sorted().toArray()[passed.size() / 2];
    }
}
