package io.verbena.runtime.dynamic;

import io.verbena.spi.job.ProcessContext;
import java.io.Closeable;
import java.io.IOException;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** An open port: a listening socket, and the callers that have shown its key and wait to be accepted. Thread-safe. */
final class Port implements Closeable {
    /** Keeps a port's name within {@code MPI_MAX_PORT_NAME}. */
    private static final int MOST_ADDRESSES = 16;

    private static final int BACKLOG = 512;
    private static final long RETRY_NANOS = 100_000_000;

    private final ServerSocket listener;
    private final PortName name;
    private final int timeoutMillis;
    private final Deque<Line> callers = new ArrayDeque<>();

    /**
     * @param address where to listen, or null for everywhere
     * @param tcpPort 0 for any
     */
    Port(@Nullable InetAddress address, int tcpPort, int timeoutMillis) throws IOException {
        this.timeoutMillis = timeoutMillis;
        List<InetAddress> addresses =
                address == null || address.isAnyLocalAddress() ? ownAddresses() : List.of(address);
        listener = new ServerSocket(tcpPort, BACKLOG, address);
        String key = HexFormat.of().formatHex(ProcessContext.randomBytes(PortName.KEY_BYTES));
        name = new PortName(key, ProcessContext.hostName(), listener.getLocalPort(), addresses);
        Thread.ofVirtual().name("verbena-port").start(this::listen);
    }

    private static List<InetAddress> ownAddresses() throws IOException {
        List<InetAddress> addresses = new ArrayList<>(List.of(InetAddress.getLoopbackAddress()));
        for (NetworkInterface device : Collections.list(NetworkInterface.getNetworkInterfaces())) {
            for (InetAddress address : Collections.list(device.getInetAddresses())) {
                if (device.isUp() && !address.isLoopbackAddress() && !address.isLinkLocalAddress()) {
                    // Without the scope, which names an interface of this host.
                    addresses.add(InetAddress.getByAddress(address.getAddress()));
                }
            }
        }
        return addresses.subList(0, Math.min(addresses.size(), MOST_ADDRESSES));
    }

    PortName name() {
        return name;
    }

    private void listen() {
        while (!listener.isClosed()) {
            try {
                Socket socket = listener.accept();
                Thread.startVirtualThread(() -> admit(socket));
            } catch (IOException closedOrShortOfDescriptors) {
                LockSupport.parkNanos(RETRY_NANOS);
            }
        }
    }

    private void admit(Socket socket) {
        try {
            queue(new Line(socket, name.key(), false, timeoutMillis));
        } catch (IOException stranger) {
            Line.discard(socket);
        }
    }

    private synchronized void queue(Line line) {
        if (listener.isClosed()) {
            line.close();
        } else {
            callers.add(line);
            notifyAll();
        }
    }

    /** Waits for the first caller that is still there. */
    Line accept() throws IOException, InterruptedException {
        Line line = null;
        while (line == null) {
            line = accept(Duration.ofDays(1));
        }
        return line;
    }

    /** Returns null if nobody comes in time, or one who has since given up. */
    @Nullable
    Line accept(Duration patience) throws IOException, InterruptedException {
        Line line = nextCaller(patience);
        try {
            if (line != null) {
                line.giveTurn();
            }
            return line;
        } catch (IOException gone) {
            Objects.requireNonNull(line).close();
            return null;
        }
    }

    @SuppressWarnings("WaitNotInLoop") // The callers loop.
    private synchronized @Nullable Line nextCaller(Duration patience) throws IOException, InterruptedException {
        if (callers.isEmpty() && !isClosed()) {
            wait(patience.toMillis());
        }
        if (isClosed()) {
            throw new IOException("the port has been closed");
        }
        return callers.poll();
    }

    boolean isClosed() {
        return listener.isClosed();
    }

    @Override
    public synchronized void close() {
        Line.discard(listener);
        callers.forEach(Line::close);
        callers.clear();
        notifyAll();
    }
}
