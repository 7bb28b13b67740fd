package io.verbena.runtime.dynamic;

import io.verbena.mca.Settings;
import io.verbena.mca.VerbenaException;
import io.verbena.platform.net.InterfaceFilter;
import io.verbena.platform.net.LocalAddress;
import java.io.IOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Opens the listening sockets of a port: one on each address that the job may use, all with the same number. */
final class PortSockets {
    /** Keeps a port's name within {@code MPI_MAX_PORT_NAME}. */
    static final int MOST_ADDRESSES = 16;

    private static final int BACKLOG = 512;
    private static final int ATTEMPTS = 20;

    private PortSockets() {}

    /**
     * @param only the one address to listen on, or null for loopback and all that the job may use
     * @param tcpPort 0 for any
     */
    static List<ServerSocket> open(Settings settings, @Nullable InetAddress only, int tcpPort) throws IOException {
        List<InetAddress> addresses = only != null && only.isLoopbackAddress() ? List.of(only) : allowed(settings);
        if (only != null && !only.isAnyLocalAddress()) {
            if (!addresses.contains(only)) {
                throw new IOException(only.getHostAddress()
                        + " is not among this host's addresses that btl_tcp_if_include and btl_tcp_if_exclude allow: "
                        + addresses.stream().map(InetAddress::getHostAddress).toList());
            }
            addresses = List.of(only);
        }
        // The number that the kernel picks for the first address may be taken on another.
        for (int attempt = 1; ; attempt++) {
            try {
                return bind(addresses.subList(0, Math.min(addresses.size(), MOST_ADDRESSES)), tcpPort);
            } catch (BindException taken) {
                if (tcpPort != 0 || attempt == ATTEMPTS) {
                    throw taken;
                }
            }
        }
    }

    private static List<InetAddress> allowed(Settings settings) throws IOException {
        try {
            InterfaceFilter filter = InterfaceFilter.of(settings);
            filter.checkThisHost();
            List<InetAddress> addresses = new ArrayList<>(List.of(filter.loopback()));
            for (LocalAddress own : filter.usable(LocalAddress.ofThisHost())) {
                if (!addresses.contains(own.address()) && canBind(own.address())) {
                    addresses.add(own.address());
                }
            }
            return addresses;
        } catch (VerbenaException e) {
            throw new IOException(e.what() + " " + e.fix(), e);
        }
    }

    /** An IPv6 address cannot be bound while the kernel checks that it is unique. */
    private static boolean canBind(InetAddress address) throws IOException {
        try {
            new ServerSocket(0, 1, address).close();
            return true;
        } catch (BindException tentative) {
            return false;
        }
    }

    private static List<ServerSocket> bind(List<InetAddress> addresses, int tcpPort) throws IOException {
        List<ServerSocket> doors = new ArrayList<>();
        try {
            for (InetAddress address : addresses) {
                doors.add(new ServerSocket(
                        doors.isEmpty() ? tcpPort : doors.getFirst().getLocalPort(), BACKLOG, address));
            }
            return doors;
        } catch (IOException e) {
            doors.forEach(PortConnection::discard);
            throw e;
        }
    }
}
