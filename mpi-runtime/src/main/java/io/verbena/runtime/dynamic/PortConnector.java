package io.verbena.runtime.dynamic;

import io.verbena.platform.linux.LocalHost;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.net.Proxy;
import java.net.Socket;
import java.net.SocketException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** Calls a port at all of its addresses at once, since some may lead nowhere or to another host. Blocks. */
final class PortConnector {
    private PortConnector() {}

    static PortConnection dial(PortName name, int timeoutMillis) throws IOException, InterruptedException {
        List<InetAddress> addresses = name.addresses();
        if (name.host().equals(LocalHost.name())) {
            try {
                // Loopback comes first, if the port listens there.
                return dial(name, addresses.subList(0, 1), timeoutMillis);
            } catch (IOException e) {
                // Two hosts may have one name, but only if the port is at none of this host's addresses.
                addresses = foreign(addresses);
                if (addresses.isEmpty()) {
                    throw e;
                }
            }
        }
        List<InetAddress> foreign = foreign(addresses);
        // Containers that share a network have the same addresses under different names.
        return dial(name, foreign.isEmpty() ? addresses : foreign, timeoutMillis);
    }

    private static List<InetAddress> foreign(List<InetAddress> addresses) throws SocketException {
        List<InetAddress> foreign = new ArrayList<>();
        for (InetAddress address : addresses) {
            if (!address.isLoopbackAddress() && NetworkInterface.getByInetAddress(address) == null) {
                foreign.add(address);
            }
        }
        return foreign;
    }

    private static PortConnection dial(PortName name, List<InetAddress> addresses, int timeoutMillis)
            throws IOException, InterruptedException {
        Queue<PortConnection> made = new ConcurrentLinkedQueue<>();
        Queue<String> failures = new ConcurrentLinkedQueue<>();
        List<Callable<Boolean>> attempts = new ArrayList<>();
        for (InetAddress address : addresses) {
            attempts.add(() -> {
                Socket socket = new Socket(Proxy.NO_PROXY);
                try {
                    socket.connect(new InetSocketAddress(address, name.port()), timeoutMillis);
                    return made.add(new PortConnection(socket, name.key(), true, timeoutMillis));
                } catch (IOException e) {
                    socket.close();
                    failures.add(
                            address.getHostAddress() + ": " + Objects.requireNonNullElse(e.getMessage(), "it hung up"));
                    throw e;
                }
            });
        }
        try (ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
            threads.invokeAny(attempts);
        } catch (ExecutionException e) {
            throw new IOException(String.join("; ", failures), e);
        }
        PortConnection first = made.remove();
        made.forEach(PortConnection::close);
        return first;
    }
}
