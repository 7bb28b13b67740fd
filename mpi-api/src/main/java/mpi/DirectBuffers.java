package mpi;

import io.verbena.platform.memory.Slices;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** Allocates direct buffers in native byte order. */
final class DirectBuffers {
    private DirectBuffers() {}

    static ByteBuffer allocate(int elements, int elementBytes) {
        long bytes = (long) elements * elementBytes;
        if (bytes < 0) {
            throw new IllegalArgumentException("a buffer cannot have " + elements + " elements");
        }
        if (bytes > Integer.MAX_VALUE) {
            throw new IllegalArgumentException(elements + " elements take " + bytes
                    + " bytes, and an NIO buffer holds less than 2 GiB; use a MemorySegment from an Arena");
        }
        ByteBuffer buffer = ByteBuffer.allocateDirect((int) bytes).order(ByteOrder.nativeOrder());
        Slices.register(buffer);
        return buffer;
    }
}
