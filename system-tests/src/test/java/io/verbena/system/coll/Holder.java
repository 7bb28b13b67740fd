package io.verbena.system.coll;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.IntBuffer;
import mpi.MPI;

/** The kinds of buffer, each holding ints. */
enum Holder {
    ARRAY,
    HEAP_BUFFER,
    DIRECT_BUFFER,
    CONFINED_SEGMENT;

    Object of(Arena confined, int... values) {
        return switch (this) {
            case ARRAY -> values.clone();
            case HEAP_BUFFER -> IntBuffer.wrap(values.clone());
            case DIRECT_BUFFER -> MPI.newIntBuffer(values.length).put(values);
            case CONFINED_SEGMENT -> confined.allocateFrom(JAVA_INT, values);
        };
    }

    static void write(Object buffer, int[] values) {
        switch (buffer) {
            case MemorySegment segment -> segment.copyFrom(MemorySegment.ofArray(values));
            default -> System.arraycopy(values, 0, buffer, 0, values.length);
        }
    }

    static int[] read(Object buffer) {
        if (buffer instanceof IntBuffer ints) {
            return MemorySegment.ofBuffer(ints.duplicate().clear()).toArray(JAVA_INT);
        }
        return buffer instanceof MemorySegment segment ? segment.toArray(JAVA_INT) : (int[]) buffer;
    }
}
