package io.verbena.btl.tcp;

import io.verbena.mca.Param;
import io.verbena.mca.Settings;
import io.verbena.mca.VerbenaException;
import io.verbena.platform.linux.LocalHost;
import io.verbena.platform.net.InterfaceFilter;
import io.verbena.platform.net.LocalAddress;
import io.verbena.spi.job.Peer;
import java.io.IOException;
import java.net.BindException;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ProtocolFamily;
import java.net.StandardProtocolFamily;
import java.net.StandardSocketOptions;
import java.nio.channels.NetworkChannel;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import jdk.net.ExtendedSocketOptions;

/** This host's side of the network: the addresses that may be used, and sockets made as the user has asked. */
final class Network {
    private static final int BACKLOG = 4096;
    private static final int LAST_PORT = 65_535;
    private static final int KEEPALIVE_PROBES = 3;
    private static final int UNKNOWN_SPEED = 1000;

    private final Settings settings;
    private final InterfaceFilter filter;
    private List<LocalAddress> all = List.of();
    private List<LocalAddress> usable = List.of();

    Network(Settings settings) {
        this.settings = settings;
        filter = InterfaceFilter.of(settings);
        filter.checkThisHost();
    }

    InetAddress loopback() {
        return filter.loopback();
    }

    /** Finds the addresses that other hosts may dial, IPv4 first. */
    List<LocalAddress> discover() {
        all = LocalAddress.ofThisHost();
        usable = filter.usable(all);
        return usable;
    }

    Routes routesTo(Peer peer) {
        return peer.isOnThisMachine()
                ? Routes.withinMachine(Contact.of(peer))
                : Routes.between(usable, all, Contact.of(peer));
    }

    /** For messages: which addresses are in use, out of which. */
    String describe() {
        return "may use " + (usable.isEmpty() ? "none" : usable.toString()) + " of its addresses " + all;
    }

    /** In Mbit/s, of the interface that a connection uses. Loopback's is 1, since it is never weighed against another. */
    int bandwidthOf(SocketChannel connection) {
        for (LocalAddress own : usable) {
            if (own.address().equals(connection.socket().getLocalAddress())) {
                return bandwidthOf(own.interfaceName());
            }
        }
        return 1;
    }

    private int bandwidthOf(String interfaceName) {
        Param<Integer> own = TcpParams.BANDWIDTH.member(interfaceName);
        int given = settings.get(settings.isSet(own) ? own : TcpParams.BANDWIDTH);
        if (given > 0) {
            return given;
        }
        try {
            int speed = Integer.parseInt(Files.readString(Path.of("/sys/class/net", interfaceName, "speed"))
                    .strip());
            return speed > 0 ? speed : UNKNOWN_SPEED;
        } catch (IOException | NumberFormatException virtualDevice) {
            return UNKNOWN_SPEED;
        }
    }

    /** Listens on one address, on the first free port of the user's range. */
    ServerSocketChannel listen(InetAddress address) throws IOException {
        Param<Integer> min = address instanceof Inet4Address ? TcpParams.PORT_MIN_V4 : TcpParams.PORT_MIN_V6;
        Param<Integer> range = address instanceof Inet4Address ? TcpParams.PORT_RANGE_V4 : TcpParams.PORT_RANGE_V6;
        // This also shows that the address itself can be bound, which an IPv6 address still being checked cannot.
        ServerSocketChannel anywhere = listen(address, 0);
        if (!settings.isSet(min) && !settings.isSet(range)) {
            return anywhere;
        }
        anywhere.close();
        int first = settings.get(min);
        int last = Math.min(LAST_PORT, first + settings.get(range) - 1);
        BindException refusal = new BindException();
        for (int port = first; port <= last; port++) {
            try {
                return listen(address, port);
            } catch (BindException taken) {
                refusal = taken;
            }
        }
        throw new VerbenaException(
                "No TCP port from " + first + " to " + last + " is free on " + address.getHostAddress() + " of host "
                        + LocalHost.name() + ": " + refusal.getMessage() + ".",
                "Each rank of a host needs a port. Raise " + range + ", or change " + min + ".");
    }

    private ServerSocketChannel listen(InetAddress address, int port) throws IOException {
        ServerSocketChannel listener = ServerSocketChannel.open(familyOf(address));
        try {
            setSize(listener, StandardSocketOptions.SO_RCVBUF, TcpParams.RCVBUF);
            listener.bind(new InetSocketAddress(address, port), BACKLOG).configureBlocking(false);
            return listener;
        } catch (IOException e) {
            listener.close();
            throw e;
        }
    }

    static ProtocolFamily familyOf(InetAddress address) {
        return address instanceof Inet4Address ? StandardProtocolFamily.INET : StandardProtocolFamily.INET6;
    }

    void configure(SocketChannel socket) throws IOException {
        socket.configureBlocking(false);
        socket.setOption(StandardSocketOptions.TCP_NODELAY, true);
        setSize(socket, StandardSocketOptions.SO_SNDBUF, TcpParams.SNDBUF);
        setSize(socket, StandardSocketOptions.SO_RCVBUF, TcpParams.RCVBUF);
        int keepalive = settings.get(TcpParams.KEEPALIVE);
        if (keepalive > 0) {
            int step = Math.ceilDiv(keepalive, KEEPALIVE_PROBES + 1);
            socket.setOption(StandardSocketOptions.SO_KEEPALIVE, true)
                    .setOption(ExtendedSocketOptions.TCP_KEEPIDLE, step)
                    .setOption(ExtendedSocketOptions.TCP_KEEPINTERVAL, step)
                    .setOption(ExtendedSocketOptions.TCP_KEEPCOUNT, KEEPALIVE_PROBES);
        }
    }

    private void setSize(NetworkChannel socket, java.net.SocketOption<Integer> option, Param<Long> size)
            throws IOException {
        if (settings.get(size) > 0) {
            socket.setOption(option, settings.get(size).intValue());
        }
    }

    /** Closes something that has nothing left to lose. */
    static void discard(java.io.Closeable resource) {
        try {
            resource.close();
        } catch (IOException ignored) {
            // The descriptor is freed all the same.
        }
    }
}
