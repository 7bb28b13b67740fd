package io.verbena.btl.openib.transport;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import io.verbena.platform.memory.Memory;
import io.verbena.platform.memory.RawMemory;
import io.verbena.spi.memory.Payload;
import java.lang.foreign.MemorySegment;

/** A frame that waits on the heap for any path to its peer: a control frame, or a fragment whose own path has failed. */
record PendingFrame(long header0, long header1, int sequence, int path, Payload payload) {
    static PendingFrame of(long header0, long header1, int sequence, int path, byte[] bytes) {
        return new PendingFrame(
                header0,
                header1,
                sequence,
                path,
                new Payload().setBytes(Memory.of(MemorySegment.ofArray(bytes)), 0, bytes.length));
    }

    static PendingFrame copyOf(long frame, int length) {
        return of(
                OpenibFrame.header0(frame),
                OpenibFrame.header1(frame),
                OpenibFrame.sequence(frame),
                OpenibFrame.path(frame),
                RawMemory.ALL.asSlice(frame + OpenibFrame.HEADER, length).toArray(JAVA_BYTE));
    }

    boolean isFragment() {
        return OpenibFrame.carriesFragments(sequence);
    }
}
