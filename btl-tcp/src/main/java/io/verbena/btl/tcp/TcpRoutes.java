package io.verbena.btl.tcp;

import io.verbena.platform.net.LocalAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The ways that might lead to a peer. Addresses cannot tell which do, so these are only what is worth trying.
 *
 * @param preferred pairs of interfaces on a shared subnet, each interface in at most one; all are used together
 * @param fallback the peer's other addresses, for when none of those connects
 */
record TcpRoutes(List<Route> preferred, List<Route> fallback) {
    /**
     * One way to connect.
     *
     * @param from null to leave the source address to the kernel's routing table
     */
    record Route(@Nullable LocalAddress from, TcpAddress to) {
        @Override
        public String toString() {
            return from == null ? to.toString() : to + " from " + from.interfaceName();
        }
    }

    static TcpRoutes withinMachine(List<TcpAddress> listeners) {
        return new TcpRoutes(List.of(new Route(null, listeners.getFirst())), List.of());
    }

    /**
     * Plans for a peer on another machine.
     *
     * @param usable our addresses that may carry traffic
     * @param all every address of this machine
     */
    static TcpRoutes between(List<LocalAddress> usable, List<LocalAddress> all, List<TcpAddress> listeners) {
        List<Route> preferred = new ArrayList<>();
        List<Route> fallback = new ArrayList<>();
        for (TcpAddress listener : listeners) {
            // An address that we have too, such as that of docker0, would lead back to this machine.
            if (listener.address().isLoopbackAddress()
                    || all.stream().anyMatch(own -> own.address().equals(listener.address()))) {
                continue;
            }
            List<LocalAddress> neighbours = usable.stream()
                    .filter(own -> own.subnet().contains(listener.address()))
                    .toList();
            LocalAddress partner = neighbours.stream()
                    .filter(own -> areBothFree(preferred, own, listener))
                    .findFirst()
                    .orElse(null);
            if (partner != null) {
                preferred.add(new Route(partner, listener));
            } else if (!neighbours.isEmpty()) {
                fallback.add(new Route(neighbours.getFirst(), listener));
            } else if (usable.stream()
                    .anyMatch(own ->
                            own.address().getClass() == listener.address().getClass())) {
                fallback.add(new Route(null, listener));
            }
        }
        return new TcpRoutes(preferred, fallback);
    }

    private static boolean areBothFree(List<Route> taken, LocalAddress own, TcpAddress listener) {
        return taken.stream()
                .noneMatch(route -> route.to.interfaceIndex() == listener.interfaceIndex()
                        || Objects.requireNonNull(route.from).interfaceIndex() == own.interfaceIndex());
    }
}
