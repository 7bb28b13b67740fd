package io.verbena.btl.sm;

import io.verbena.platform.jit.Inline;
import io.verbena.platform.linux.LocalHost;
import io.verbena.platform.memory.RawMemory;
import java.nio.ByteBuffer;

/**
 * Where peers tell a rank that they have made a ring for it.
 *
 * <pre>
 * 0    entries taken, by fetch-and-add
 * 64   1 once the owner has closed
 * 72   a random cookie, and after it the cookie's address in the owner
 * 128  entries: | ring number + 1, stored last with release | job | rank |
 * </pre>
 */
final class SmConnectQueue {
    private static final int TAKEN = 0;
    private static final int CLOSED = 64;
    private static final int COOKIE = 72;
    private static final int COOKIE_ADDRESS = 80;
    private static final int ENTRIES = 128;
    private static final int ENTRY = 3 * Long.BYTES;

    private final long base;
    private final int maxPeers;
    private long nextEntry;

    /** A peer's announcement of its ring to us. */
    record Entry(long jobId, int rank, long ring) {}

    SmConnectQueue(long base, int maxPeers) {
        this.base = base;
        this.maxPeers = maxPeers;
        nextEntry = base + ENTRIES;
    }

    /** Includes a last entry that stays empty, at which the owner's reading stops. */
    static long bytesFor(int maxPeers) {
        return ENTRIES + (maxPeers + 1L) * ENTRY;
    }

    /** Announces a ring; false if every entry is taken. */
    boolean offer(Entry ours) {
        long index = RawMemory.getAndAddLong(base + TAKEN, 1);
        if (index >= maxPeers) {
            return false;
        }
        long entry = base + ENTRIES + index * ENTRY;
        RawMemory.putLong(entry + Long.BYTES, ours.jobId);
        RawMemory.putLong(entry + 2 * Long.BYTES, ours.rank);
        RawMemory.putLongRelease(entry, ours.ring + 1);
        return true;
    }

    /** For the owner: leaves something by which peers can tell its memory from another process's. */
    void writeCookie() {
        RawMemory.putLong(
                base + COOKIE,
                ByteBuffer.wrap(LocalHost.randomBytes(Long.BYTES)).getLong());
        RawMemory.putLong(base + COOKIE_ADDRESS, base + COOKIE);
    }

    long cookie() {
        return RawMemory.getLong(base + COOKIE);
    }

    long cookieAddress() {
        return RawMemory.getLong(base + COOKIE_ADDRESS);
    }

    @Inline
    boolean hasEntry() {
        return RawMemory.getLongAcquire(nextEntry) != 0;
    }

    Entry take() {
        long entry = nextEntry;
        nextEntry += ENTRY;
        return new Entry(
                RawMemory.getLong(entry + Long.BYTES),
                (int) RawMemory.getLong(entry + 2 * Long.BYTES),
                RawMemory.getLong(entry) - 1);
    }

    void close() {
        RawMemory.putLongRelease(base + CLOSED, 1);
    }

    boolean isClosed() {
        return RawMemory.getLongAcquire(base + CLOSED) != 0;
    }
}
