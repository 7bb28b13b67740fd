package io.verbena.btl.openib.transport;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import io.verbena.platform.memory.Memory;
import io.verbena.platform.memory.RawMemory;
import io.verbena.spi.btl.Endpoint;
import io.verbena.spi.memory.Payload;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Collection;

/**
 * Gathers the short fragments for which a path has no room, to send them in one frame. In its payload each is a length in 8
 * bytes and then a frame of its own, padded to 8 bytes.
 */
final class Coalescer {
    /** Longer fragments would gain little. */
    private static final int LONGEST = 256;

    private final OpenibEndpoint path;
    private final MemorySegment batch;
    private final Payload bytes = new Payload();
    private int size;

    Coalescer(OpenibEndpoint path) {
        this.path = path;
        batch = Arena.ofAuto().allocate(path.transport.queues.eagerLimit(), Long.BYTES);
    }

    private static int entryBytes(int length) {
        return Long.BYTES + OpenibFrame.HEADER + ((length + 7) & -8);
    }

    boolean isEmpty() {
        return size == 0;
    }

    /** See {@link Endpoint#send}. */
    boolean add(long header0, long header1, int sequence, Payload payload, long position, int length) {
        if (length > LONGEST || size + entryBytes(length) > batch.byteSize()) {
            return false;
        }
        long frame = batch.address() + size + Long.BYTES;
        payload.pack(position, Memory.ALL, frame + OpenibFrame.HEADER, length);
        RawMemory.putLong(frame - Long.BYTES, length);
        OpenibFrame.write(frame, header0, header1, sequence, path.index, 0);
        size += entryBytes(length);
        path.transport.counters.coalesced++;
        return true;
    }

    /** Returns false if fragments are left, for want of room. */
    boolean sendOver(OpenibConnection connection) {
        int length = size;
        // A send that fails halts the path, which must not find these here as well as in its queue.
        size = 0;
        if (length > 0
                && !connection.send(
                        0,
                        0,
                        OpenibFrame.BATCH,
                        path.index,
                        bytes.setBytes(Memory.ALL, batch.address(), length),
                        0,
                        length)) {
            size = length;
        }
        return size == 0;
    }

    void giveUp(Collection<PendingFrame> frames) {
        if (size > 0) {
            frames.add(PendingFrame.of(
                    0, 0, OpenibFrame.BATCH, path.index, batch.asSlice(0, size).toArray(JAVA_BYTE)));
            size = 0;
        }
    }

    /** Hands each fragment of a batch that has arrived to its path. */
    static void split(OpenibEndpoint path, long start, int bytes) {
        for (long at = start, end = start + bytes; at < end; ) {
            long length = end - at < entryBytes(0) ? -1 : RawMemory.getLong(at);
            if (length < 0
                    || length > LONGEST
                    || entryBytes((int) length) > end - at
                    || OpenibFrame.sequence(at + Long.BYTES) < 0) {
                throw path.damaged("it is a batch that does not divide into fragments");
            }
            path.accept(at + Long.BYTES, (int) length);
            at += entryBytes((int) length);
        }
    }
}
