package io.verbena.runtime.osc;

import io.verbena.platform.memory.Lifetime;
import io.verbena.platform.memory.Memory;
import io.verbena.platform.memory.Primitives;
import io.verbena.runtime.buffer.Access;
import io.verbena.runtime.buffer.UserBuffers;
import io.verbena.runtime.datatype.TypeMap;
import io.verbena.runtime.error.ErrorClass;
import io.verbena.runtime.error.MpiError;
import org.jspecify.annotations.Nullable;

/** The buffers that windows are made of, whose class sets the unit of sizes. Checks throw {@link MpiError}. */
final class WindowBuffers {
    private WindowBuffers() {}

    /** Bytes in an element of an array or NIO buffer; 1 for a segment. */
    private static int unitOf(@Nullable Object buffer) {
        return Primitives.widthOf(Primitives.heldBy(buffer));
    }

    /** The memory of a buffer that other ranks will access, through whichever thread drives progress. */
    static Memory exposable(UserBuffers buffers, @Nullable Object buffer) {
        if (buffer instanceof boolean[]) {
            throw new MpiError(ErrorClass.BUFFER, "a boolean[] cannot be a window's memory; use a byte[]");
        }
        Memory memory = buffers.memoryOf(buffer, Access.WRITE);
        if (memory.lifetime() == Lifetime.CONFINED) {
            throw new MpiError(
                    ErrorClass.BUFFER,
                    "other threads must reach a window's memory; use Arena.ofShared() or Arena.ofAuto(), not a confined arena");
        }
        return memory;
    }

    /** A size in elements of the buffer's class, as bytes. */
    static long bytes(@Nullable Object buffer, long size) {
        if (size < 0 || size > Long.MAX_VALUE / Long.BYTES) {
            throw new MpiError(ErrorClass.SIZE, "a window's size cannot be " + size);
        }
        return size * unitOf(buffer);
    }

    /** The same, for a size that the memory must have. */
    static long bytesWithin(UserBuffers buffers, @Nullable Object buffer, Memory memory, long size) {
        long bytes = bytes(buffer, size);
        // Programs written for Open MPI pass an empty buffer, with the others' size, on ranks that expose nothing.
        if (bytes > memory.size() && memory.size() > 0) {
            throw new MpiError(
                    ErrorClass.SIZE,
                    "the size is " + size + " elements, but the buffer has " + memory.size() / unitOf(buffer));
        }
        long exposed = Math.min(bytes, memory.size());
        buffers.checkReach(memory, 0, exposed, TypeMap.BYTE, Access.WRITE);
        return exposed;
    }

    static long dispUnit(@Nullable Object buffer, int dispUnit) {
        if (dispUnit < 1) {
            throw new MpiError(ErrorClass.DISP, "the displacement unit is " + dispUnit + ", and must be positive");
        }
        return (long) dispUnit * unitOf(buffer);
    }
}
