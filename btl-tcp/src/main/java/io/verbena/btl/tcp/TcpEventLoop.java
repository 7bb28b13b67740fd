package io.verbena.btl.tcp;

import io.verbena.platform.abi.Linux;
import io.verbena.platform.linux.Epoll;
import io.verbena.platform.linux.NativeSocket;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.PriorityQueue;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Drives listening, connecting and handshakes, with timers. It has no thread: whoever polls the BTL runs it. */
final class TcpEventLoop {
    private record Timer(long due, Runnable action) implements Comparable<Timer> {
        @Override
        public int compareTo(Timer other) {
            return Long.signum(due - other.due);
        }
    }

    private final Epoll<Watch> epoll = new Epoll<>();
    private final Set<Watch> watches = new HashSet<>();
    private final ArrayDeque<Runnable> ready = new ArrayDeque<>();
    private final PriorityQueue<Timer> timers = new PriorityQueue<>();

    /** The first of {@link #timers}, which every poll for connections asks for. */
    private @Nullable Timer next;

    /** Has {@code action} run whenever the socket is readable. The watch owns the socket. */
    Watch watch(NativeSocket socket, Runnable action) {
        Watch watch = new Watch(socket, action);
        watch.await(Linux.EPOLLIN);
        watches.add(watch);
        return watch;
    }

    void after(Duration delay, Runnable action) {
        timers.add(new Timer(System.nanoTime() + delay.toNanos(), action));
        next = timers.peek();
    }

    /** Does what is ready, then what is due, so that our own pause is not taken for a peer's silence. */
    int run() {
        long now = System.nanoTime();
        // All are noted before any runs, since an action may close a socket and give its number to another.
        for (int i = 0, count = epoll.poll(); i < count; i++) {
            ready.add(Objects.requireNonNull(epoll.ready(i)));
        }
        while (next != null && next.due - now <= 0) {
            ready.add(timers.remove().action);
            next = timers.peek();
        }
        int work = 0;
        for (; !ready.isEmpty(); work++) {
            ready.remove().run();
        }
        return work;
    }

    /** Closes every socket that is still watched. */
    void close() {
        List.copyOf(watches).forEach(Watch::close);
        epoll.close();
    }

    /** One watched socket. */
    final class Watch implements Runnable {
        private final NativeSocket socket;
        private final Runnable action;

        private Watch(NativeSocket socket, Runnable action) {
            this.socket = socket;
            this.action = action;
        }

        /** Changes the epoll event that the action waits for. */
        void await(int event) {
            epoll.watch(socket, event, this);
        }

        /** Stops watching, and leaves the socket open for a new owner. */
        void detach() {
            watches.remove(this);
            epoll.remove(socket);
        }

        void close() {
            if (watches.contains(this)) {
                detach();
                socket.close();
            }
        }

        @Override
        public void run() {
            if (watches.contains(this)) {
                action.run();
            }
        }
    }
}
