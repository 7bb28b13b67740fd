package io.verbena.btl.tcp;

import io.verbena.mca.Param;
import io.verbena.mca.Settings;
import io.verbena.mca.VerbenaException;
import io.verbena.platform.abi.Linux;
import io.verbena.platform.linux.LocalHost;
import io.verbena.platform.linux.NativeSocket;
import io.verbena.platform.net.InterfaceFilter;
import io.verbena.platform.net.LocalAddress;
import io.verbena.spi.job.Peer;
import java.io.IOException;
import java.net.BindException;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.util.List;

/** This host's side of the network: the addresses that may be used, and sockets made as the user has asked. */
final class TcpInterfaces {
    private static final int BACKLOG = 4096;
    private static final int LAST_PORT = 65_535;
    private static final int KEEPALIVE_PROBES = 3;
    private static final int UNKNOWN_SPEED = 1000;

    private final Settings settings;
    private final InterfaceFilter filter;
    private List<LocalAddress> all = List.of();
    private List<LocalAddress> usable = List.of();

    TcpInterfaces(Settings settings) {
        this.settings = settings;
        filter = InterfaceFilter.of(settings);
        filter.checkThisHost();
    }

    InetAddress loopback() {
        return filter.loopback();
    }

    /** Finds the addresses that other hosts may connect to, IPv4 first. */
    List<LocalAddress> discover() {
        all = LocalAddress.ofThisHost();
        usable = filter.usable(all);
        return usable;
    }

    TcpRoutes routesTo(Peer peer) {
        return peer.isOnThisMachine()
                ? TcpRoutes.withinMachine(TcpAddress.of(peer))
                : TcpRoutes.between(usable, all, TcpAddress.of(peer));
    }

    /** For messages: which addresses are in use, out of which. */
    String describe() {
        return "may use " + (usable.isEmpty() ? "none" : usable.toString()) + " of its addresses " + all;
    }

    /** In Mbit/s, of the interface that has an address. Loopback's is 1, since it is never weighed against another. */
    int bandwidthOf(InetAddress address) {
        for (LocalAddress own : usable) {
            if (own.address().equals(address)) {
                return bandwidthOf(own);
            }
        }
        return 1;
    }

    private int bandwidthOf(LocalAddress address) {
        Param<Integer> own = TcpParams.BANDWIDTH.member(address.interfaceName());
        int given = settings.get(settings.isSet(own) ? own : TcpParams.BANDWIDTH);
        int speed = given > 0 ? given : address.speed();
        return speed > 0 ? speed : UNKNOWN_SPEED;
    }

    /** Listens on one address, on the first free port of the user's range. */
    NativeSocket listen(InetAddress address) throws IOException {
        Param<Integer> min = address instanceof Inet4Address ? TcpParams.PORT_MIN_V4 : TcpParams.PORT_MIN_V6;
        Param<Integer> range = address instanceof Inet4Address ? TcpParams.PORT_RANGE_V4 : TcpParams.PORT_RANGE_V6;
        // This also shows that the address itself can be bound, which an IPv6 address still being checked cannot.
        NativeSocket anywhere = listen(address, 0);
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

    private NativeSocket listen(InetAddress address, int port) throws IOException {
        NativeSocket listener = NativeSocket.tcp(address);
        try {
            setSize(listener, Linux.SO_RCVBUF, TcpParams.RCVBUF);
            listener.setOption(Linux.SOL_SOCKET, Linux.SO_REUSEADDR, 1);
            listener.bind(address, port);
            listener.listen(BACKLOG);
            return listener;
        } catch (IOException e) {
            listener.close();
            throw e;
        }
    }

    void configure(NativeSocket socket) throws IOException {

        socket.setOption(Linux.IPPROTO_TCP, Linux.TCP_NODELAY, 1);
        setSize(socket, Linux.SO_SNDBUF, TcpParams.SNDBUF);
        setSize(socket, Linux.SO_RCVBUF, TcpParams.RCVBUF);
        int keepalive = settings.get(TcpParams.KEEPALIVE);
        if (keepalive > 0) {
            int step = Math.ceilDiv(keepalive, KEEPALIVE_PROBES + 1);
            socket.setOption(Linux.SOL_SOCKET, Linux.SO_KEEPALIVE, 1);
            socket.setOption(Linux.IPPROTO_TCP, Linux.TCP_KEEPIDLE, step);
            socket.setOption(Linux.IPPROTO_TCP, Linux.TCP_KEEPINTVL, step);
            socket.setOption(Linux.IPPROTO_TCP, Linux.TCP_KEEPCNT, KEEPALIVE_PROBES);
        }
    }

    private void setSize(NativeSocket socket, int option, Param<Long> size) throws IOException {
        if (settings.get(size) > 0) {
            socket.setOption(Linux.SOL_SOCKET, option, settings.get(size).intValue());
        }
    }
}
