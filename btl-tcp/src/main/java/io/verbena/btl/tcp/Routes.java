package io.verbena.btl.tcp;

import io.verbena.platform.net.LocalAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The ways that might lead to a peer. Addresses cannot tell which do, so these are only what is worth dialling.
 *
 * @param preferred pairs of interfaces on a shared subnet, each interface in at most one; all are used together
 * @param fallback the peer's other addresses, for when none of those connects
 */
record Routes(List<Route> preferred, List<Route> fallback) {
    /**
     * One way to dial.
     *
     * @param from null to leave the source address to the kernel's routing table
     */
    record Route(@Nullable LocalAddress from, Contact to) {
        @Override
        public String toString() {
            return from == null ? to.toString() : to + " from " + from.interfaceName();
        }
    }

    static Routes withinMachine(List<Contact> contacts) {
        return new Routes(List.of(new Route(null, contacts.getFirst())), List.of());
    }

    /**
     * Plans for a peer on another machine.
     *
     * @param usable our addresses that may carry traffic
     * @param all every address of this machine
     */
    static Routes between(List<LocalAddress> usable, List<LocalAddress> all, List<Contact> contacts) {
        List<Route> preferred = new ArrayList<>();
        List<Route> fallback = new ArrayList<>();
        for (Contact contact : contacts) {
            // An address that we have too, such as that of docker0, would lead back to this machine.
            if (contact.address().isLoopbackAddress()
                    || all.stream().anyMatch(own -> own.address().equals(contact.address()))) {
                continue;
            }
            List<LocalAddress> neighbours = usable.stream()
                    .filter(own -> own.subnet().contains(contact.address()))
                    .toList();
            LocalAddress partner = neighbours.stream()
                    .filter(own -> areBothFree(preferred, own, contact))
                    .findFirst()
                    .orElse(null);
            if (partner != null) {
                preferred.add(new Route(partner, contact));
            } else if (!neighbours.isEmpty()) {
                fallback.add(new Route(neighbours.getFirst(), contact));
            } else if (usable.stream()
                    .anyMatch(
                            own -> own.address().getClass() == contact.address().getClass())) {
                fallback.add(new Route(null, contact));
            }
        }
        return new Routes(preferred, fallback);
    }

    private static boolean areBothFree(List<Route> taken, LocalAddress own, Contact contact) {
        return taken.stream()
                .noneMatch(route -> route.to.interfaceIndex() == contact.interfaceIndex()
                        || Objects.requireNonNull(route.from).interfaceIndex() == own.interfaceIndex());
    }
}
