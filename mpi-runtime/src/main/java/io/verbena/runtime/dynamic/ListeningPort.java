package io.verbena.runtime.dynamic;

import io.verbena.platform.linux.LocalHost;
import java.io.Closeable;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** An open port: listening sockets, and the callers that have shown its key and wait to be accepted. Thread-safe. */
final class ListeningPort implements Closeable {
    private static final long RETRY_NANOS = 100_000_000;

    private final List<ServerSocket> listeners;
    private final PortName name;
    private final int timeoutMillis;
    private final Deque<PortConnection> callers = new ArrayDeque<>();

    /** Takes over the listeners, which have one TCP port. */
    ListeningPort(List<ServerSocket> listeners, int timeoutMillis) throws IOException {
        this.listeners = listeners;
        this.timeoutMillis = timeoutMillis;
        List<InetAddress> addresses = new ArrayList<>();
        for (ServerSocket listener : listeners) {
            // Without the scope, which names an interface of this host.
            addresses.add(InetAddress.getByAddress(listener.getInetAddress().getAddress()));
        }
        String key = HexFormat.of().formatHex(LocalHost.randomBytes(PortName.KEY_BYTES));
        name = new PortName(key, LocalHost.name(), listeners.getFirst().getLocalPort(), addresses);
        for (ServerSocket listener : listeners) {
            Thread.ofVirtual().name("verbena-port").start(() -> listen(listener));
        }
    }

    PortName name() {
        return name;
    }

    private void listen(ServerSocket listener) {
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
            queue(new PortConnection(socket, name.key(), false, timeoutMillis));
        } catch (IOException stranger) {
            PortConnection.discard(socket);
        }
    }

    private synchronized void queue(PortConnection line) {
        if (isClosed()) {
            line.close();
        } else {
            callers.add(line);
            notifyAll();
        }
    }

    /** Waits for the first caller that is still there. */
    PortConnection accept() throws IOException, InterruptedException {
        PortConnection line = null;
        while (line == null) {
            line = accept(Duration.ofDays(1));
        }
        return line;
    }

    /** Returns null if nobody comes in time, or one who has since given up. */
    @Nullable
    PortConnection accept(Duration patience) throws IOException, InterruptedException {
        PortConnection line = nextCaller(patience);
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
    private synchronized @Nullable PortConnection nextCaller(Duration patience)
            throws IOException, InterruptedException {
        if (callers.isEmpty() && !isClosed()) {
            wait(patience.toMillis());
        }
        if (isClosed()) {
            throw new IOException("the port has been closed");
        }
        return callers.poll();
    }

    boolean isClosed() {
        return listeners.getFirst().isClosed();
    }

    @Override
    public synchronized void close() {
        listeners.forEach(PortConnection::discard);
        callers.forEach(PortConnection::close);
        callers.clear();
        notifyAll();
    }
}
