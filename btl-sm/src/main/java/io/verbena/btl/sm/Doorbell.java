package io.verbena.btl.sm;

import io.verbena.platform.jit.Inline;
import io.verbena.platform.linux.LocalHost;
import io.verbena.platform.linux.SharedFile;
import io.verbena.platform.memory.RawMemory;
import io.verbena.spi.job.Peer;
import java.nio.ByteBuffer;

/**
 * Where peers tell a rank that they have made a ring for it.
 *
 * <pre>
 * 0    entries taken, by fetch-and-add
 * 64   1 once the owner has closed
 * 72   a random mark, and after it the mark's address in the owner
 * 128  entries: | ring number + 1, stored last with release | job | rank |
 * </pre>
 */
final class Doorbell {
    private static final int TAKEN = 0;
    private static final int CLOSED = 64;
    private static final int MARK = 72;
    private static final int MARK_ADDRESS = 80;
    private static final int ENTRIES = 128;
    private static final int ENTRY = 3 * Long.BYTES;

    private final long base;
    private final int callers;
    private long nextEntry;

    /** A peer's announcement of its ring to us. */
    record Call(long jobId, int rank, long ring) {}

    Doorbell(SharedFile file, Geometry geometry) {
        base = Shared.map(file, 0, geometry.doorbellBytes());
        callers = geometry.callers();
        nextEntry = base + ENTRIES;
    }

    /** Includes a last entry that stays empty, at which the owner's reading stops. */
    static long bytesFor(int callers) {
        return ENTRIES + (callers + 1L) * ENTRY;
    }

    /** Announces a ring; false if every entry is taken. */
    boolean ring(Peer caller, long ring) {
        long index = RawMemory.getAndAddLong(base + TAKEN, 1);
        if (index >= callers) {
            return false;
        }
        long entry = base + ENTRIES + index * ENTRY;
        RawMemory.putLong(entry + Long.BYTES, caller.job().id());
        RawMemory.putLong(entry + 2 * Long.BYTES, caller.rank());
        RawMemory.putLongRelease(entry, ring + 1);
        return true;
    }

    /** For the owner: leaves something by which peers can tell its memory from another process's. */
    void sign() {
        RawMemory.putLong(
                base + MARK, ByteBuffer.wrap(LocalHost.randomBytes(Long.BYTES)).getLong());
        RawMemory.putLong(base + MARK_ADDRESS, base + MARK);
    }

    long mark() {
        return RawMemory.getLong(base + MARK);
    }

    long markAddress() {
        return RawMemory.getLong(base + MARK_ADDRESS);
    }

    @Inline
    boolean hasCall() {
        return RawMemory.getLongAcquire(nextEntry) != 0;
    }

    Call takeCall() {
        long entry = nextEntry;
        nextEntry += ENTRY;
        return new Call(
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
