package io.verbena.bench.network;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** One transport on one port, and the hosts that have it. The default route is whatever a job gets unasked. */
record Route(String transport, String port, List<Host> hosts) {
    static final String DEFAULT = "default";
    static final List<String> TRANSPORTS = List.of("openib", "ucx", "tcp", DEFAULT);

    /** Ports are matched by name, so some routes may have one host. */
    static List<Route> among(List<Host> hosts) {
        List<Route> routes = new ArrayList<>();
        for (String transport : TRANSPORTS) {
            Map<String, List<Host>> byPort = new TreeMap<>();
            for (Host host : hosts) {
                host.said(Host.PORT, transport + " ")
                        .forEach(port -> byPort.computeIfAbsent(port, _ -> new ArrayList<>())
                                .add(host));
            }
            byPort.forEach((port, having) -> routes.add(new Route(transport, port, having)));
        }
        routes.removeIf(Route::leadsNowhere);
        routes.add(new Route(DEFAULT, "", hosts));
        return routes;
    }

    /** A bridge for containers has the same address on every host. */
    private boolean leadsNowhere() {
        List<String> addresses = hosts.stream()
                .flatMap(host -> host.said(Host.ADDRESS, port + " "))
                .toList();
        return Set.copyOf(addresses).size() + hosts.size() - 1 <= addresses.size() && hosts.size() > 1;
    }

    String name() {
        return (transport + " " + port).strip();
    }

    List<String> mpirunOptions() {
        return transport.equals("ucx") ? List.of("-x", "UCX_NET_DEVICES=" + port) : List.of();
    }

    /** Properties, which beat whatever the user has set in other ways. */
    List<String> jvmOptions() {
        String btl = "btl_" + transport;
        List<String> settings = switch (transport) {
            case DEFAULT -> List.of();
            case "ucx" -> List.of("pml=ucx");
            default -> List.of("pml=ob1", "btl=self," + transport, btl + "_if_include=" + port, btl + "_if_exclude=");
        };
        return settings.stream().map(setting -> "-Dompi.mca." + setting).toList();
    }

    /** The sizes at which any of its hosts may change the protocol. */
    SortedSet<Long> thresholds() {
        String start = transport.equals(DEFAULT) ? "" : (transport.equals("ucx") ? "pml_" : "btl_") + transport;
        return hosts.stream()
                .flatMap(host -> host.said(Host.THRESHOLD, start))
                .map(Long::valueOf)
                .collect(Collectors.toCollection(TreeSet::new));
    }
}
