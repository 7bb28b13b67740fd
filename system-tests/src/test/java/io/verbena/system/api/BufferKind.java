package io.verbena.system.api;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.Buffer;
import java.nio.IntBuffer;
import mpi.MPI;

/** Every kind of buffer that holds ints. */
enum BufferKind {
    ARRAY,
    HEAP_BUFFER,
    HEAP_SLICE,
    DIRECT_BUFFER,
    DIRECT_BYTES,
    HEAP_SEGMENT,
    AUTO_SEGMENT,
    CONFINED_SEGMENT,
    SHARED_SEGMENT;

    /** A buffer, with a view through which a test reads and writes it. */
    record Made(Object buffer, MemorySegment view) {
        int[] contents() {
            return view.toArray(JAVA_INT);
        }
    }

    Made holding(int[] values, Arena confined, Arena shared) {
        int n = values.length;
        Object buffer = switch (this) {
            case ARRAY -> new int[n];
            case HEAP_BUFFER -> IntBuffer.allocate(n);
            case HEAP_SLICE -> MPI.slice(new int[n + 3], 3);
            case DIRECT_BUFFER -> MPI.newIntBuffer(n);
            case DIRECT_BYTES -> MPI.newByteBuffer(n * Integer.BYTES);
            case HEAP_SEGMENT -> MemorySegment.ofArray(new int[n]);
            case AUTO_SEGMENT -> Arena.ofAuto().allocate(JAVA_INT, n);
            case CONFINED_SEGMENT -> confined.allocate(JAVA_INT, n);
            case SHARED_SEGMENT -> shared.allocate(JAVA_INT, n);
        };
        MemorySegment view = switch (buffer) {
            case int[] array -> MemorySegment.ofArray(array);
            case Buffer nio -> MemorySegment.ofBuffer(nio);
            default -> (MemorySegment) buffer;
        };
        view.copyFrom(MemorySegment.ofArray(values));
        if (buffer instanceof Buffer nio) {
            // Position and limit must not matter.
            nio.limit(nio.capacity() / 2).position(nio.limit());
        }
        return new Made(buffer, view);
    }
}
