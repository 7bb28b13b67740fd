package io.verbena.btl.tcp;

import io.verbena.mca.Settings;
import io.verbena.platform.abi.Linux;
import io.verbena.platform.jit.Hot;
import io.verbena.platform.linux.Epoll;
import io.verbena.platform.memory.Memory;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Drives every link, and decides when to write.
 *
 * <p>A system call costs far more than a short message, so sends are merged: a <em>burst</em> is a run of sends with
 * neither a poll nor a pause between them. Its first few to each peer are written at once, which keeps latency low. The
 * rest gather until there are enough, they grow old, or somebody polls, as the helper thread does if the application
 * stays away.
 */
final class TcpLinks {
    private static final long LINGER_NANOS = 2_000_000_000L;
    private static final long LINGER_STEP_NANOS = 100_000;

    private final List<TcpLink> open = new ArrayList<>();
    private final List<TcpLink> unflushed = new ArrayList<>();
    private final int spinSockets;
    private final long mergeSize;
    private final int mergeAfter;
    private final long mergeNanos;
    private @Nullable Epoll<TcpLink> epoll;
    private long burst;
    private long lastSend;
    private boolean holding;
    private long holdingSince;
    private long merged;
    private long connections;

    TcpLinks(Settings settings) {
        spinSockets = settings.get(TcpParams.SPIN_SOCKETS);
        mergeSize = settings.get(TcpParams.MERGE_SIZE);
        mergeAfter = settings.get(TcpParams.MERGE_AFTER);
        mergeNanos = settings.get(TcpParams.MERGE_MICROS) * 1000L;
    }

    long merged() {
        return merged;
    }

    long connections() {
        return connections;
    }

    boolean isEmpty() {
        return open.isEmpty();
    }

    boolean isFlushed() {
        return unflushed.isEmpty();
    }

    void add(TcpLink link) {
        connections++;
        open.add(link);
        if (epoll != null) {
            epoll.watch(link.socket(), Linux.EPOLLIN, link);
        } else if (open.size() > spinSockets) {
            epoll = new Epoll<>();
            for (TcpLink each : open) {
                epoll.watch(each.socket(), Linux.EPOLLIN, each);
            }
        }
    }

    void remove(TcpLink link) {
        if (!open.remove(link)) {
            return;
        }
        if (epoll != null) {
            epoll.remove(link.socket());
        }
        link.socket().close();
    }

    void addUnflushed(TcpLink link) {
        unflushed.add(link);
    }

    /** Writes the fragment that a link has just taken, or holds it back to be merged. */
    @Hot
    void sent(TcpLink link) {
        if (link.countSend(burst) <= mergeAfter || link.writer().bytesHeld() >= mergeSize) {
            link.writer().flush();
            lastSend = System.nanoTime();
        } else {
            hold();
        }
        if (holding && lastSend - holdingSince > mergeNanos) {
            flush();
            lastSend = System.nanoTime();
        }
    }

    private void hold() {
        long now = System.nanoTime();
        if (now - lastSend > mergeNanos) {
            burst++;
            flush();
        } else {
            merged++;
            holdingSince = holding ? holdingSince : now;
            holding = true;
        }
        lastSend = now;
    }

    @Hot(apart = true)
    int poll() {
        burst++;
        int work = flush() + read();
        return work == 0 ? 0 : work + flush();
    }

    @Hot
    private int flush() {
        holding = false;
        int work = 0;
        for (int i = unflushed.size() - 1; i >= 0; i--) {
            TcpLink link = unflushed.get(i);
            work += link.writer().flush() ? 1 : 0;
            if (link.unlistIfFlushed()) {
                unflushed.set(i, unflushed.getLast());
                unflushed.removeLast();
            }
        }
        return work;
    }

    @Hot
    private int read() {
        if (epoll != null) {
            int ready = epoll.poll();
            for (int i = 0; i < ready; i++) {
                TcpLink link = epoll.ready(i);
                if (link != null) {
                    link.read();
                }
            }
            return ready;
        }
        int work = 0;
        for (int i = open.size() - 1; i >= 0; i--) {
            work += open.get(i).read() ? 1 : 0;
        }
        return work;
    }

    /**
     * Says goodbye, and waits a moment for each peer to hang up. A socket that is closed while bytes still come in is
     * reset, which would throw away our last messages if the network has not delivered them yet.
     */
    void close() {
        Memory waste = Memory.of(ByteBuffer.allocate(4096));
        long deadline = System.nanoTime() + LINGER_NANOS;
        while (!open.isEmpty() && deadline - System.nanoTime() > 0) {
            for (TcpLink link : List.copyOf(open)) {
                if (hasHungUp(link, waste)) {
                    remove(link);
                }
            }
            LockSupport.parkNanos(LINGER_STEP_NANOS);
        }
        List.copyOf(open).forEach(this::remove);
        if (epoll != null) {
            epoll.close();
        }
    }

    private static boolean hasHungUp(TcpLink link, Memory waste) {
        try {
            if (link.writer().sayGoodbye()) {
                link.socket().shutdown(Linux.SHUT_WR);
            }
            link.socket().read(waste, 0, (int) waste.size());
            return false;
        } catch (IOException endOrReset) {
            return true;
        }
    }
}
