package io.verbena.runtime.buffer;

import io.verbena.platform.memory.ArrayTails;
import io.verbena.platform.memory.Memory;
import io.verbena.platform.memory.MemoryCache;
import io.verbena.platform.memory.Slices;
import io.verbena.runtime.error.ErrorClass;
import io.verbena.runtime.error.MpiError;
import io.verbena.spi.memory.Layout;
import java.lang.foreign.MemorySegment;
import java.nio.Buffer;
import org.jspecify.annotations.Nullable;

/** The checks that a user's buffer passes before any byte moves. Each throws {@link MpiError}. */
public final class BufferChecks {
    private BufferChecks() {}

    /** The memory of any buffer but a {@code boolean[]}, if this thread may use it so. Null is an empty buffer. */
    public static Memory memoryOf(@Nullable Object buffer, Access access) {
        if (buffer == null) {
            return Memory.EMPTY;
        }
        Memory memory;
        try {
            memory = MemoryCache.of(buffer);
        } catch (IllegalArgumentException | IllegalStateException | WrongThreadException e) {
            throw unusable(buffer);
        }
        if (memory == null || !memory.isUsableByThisThread()) {
            throw unusable(buffer);
        }
        if (access != Access.READ && memory.isReadOnly()) {
            throw new MpiError(ErrorClass.BUFFER, "the buffer is read-only, and this call writes to it");
        }
        return memory;
    }

    /** The size in bytes of any buffer, if this thread may use it so. */
    public static long sizeOf(@Nullable Object buffer, Access access) {
        if (buffer instanceof ArrayTails.OfBooleans tail) {
            return (long) tail.array.length - tail.offset;
        }
        return buffer instanceof boolean[] flags
                ? flags.length
                : memoryOf(buffer, access).size();
    }

    public static void checkCount(long count) {
        if (count < 0) {
            throw new MpiError(ErrorClass.COUNT, "the count is " + count + ", and must not be negative");
        }
    }

    /** Checks a buffer for {@link UserBuffers#pack} or {@code unpack}, which may reach back from one of the {@link Slices}. */
    static void checkBounds(@Nullable Object buffer, long count, Layout layout, Access access) {
        long size = sizeOf(buffer, access);
        if (!fits(size, 0, count, layout)) {
            long whole = sizeOf(Slices.wholeOf(buffer), access);
            if (!fits(whole, whole - size, count, layout)) {
                throw outside(size, 0, count, layout);
            }
        }
    }

    /** Checks that {@code count} elements, the first {@code origin} bytes in, lie within {@code size} bytes. */
    public static void checkBounds(long size, long origin, long count, Layout layout) {
        if (!fits(size, origin, count, layout)) {
            throw outside(size, origin, count, layout);
        }
    }

    public static boolean fits(long size, long origin, long count, Layout layout) {
        checkCount(count);
        try {
            return Math.multiplyExact(count, layout.size()) == 0
                    || (lowest(origin, count, layout) >= 0 && highest(origin, count, layout) <= size);
        } catch (ArithmeticException e) {
            throw new MpiError(ErrorClass.COUNT, count + " elements of this datatype are larger than any buffer", e);
        }
    }

    /** Checks that the processor can use a range of some memory. */
    public static void checkReach(Memory memory, long at, long length, Access access) {
        if (memory.isReachable(at, length, access != Access.READ)) {
            return;
        }
        String range = "bytes " + at + " to " + (at + length - 1) + " of the buffer";
        throw new MpiError(
                ErrorClass.BUFFER,
                memory.mayBeFile()
                        ? range
                                + " cannot be reached: it is a mapped file that has been cut short, or that cannot be read"
                        : "this host cannot " + (access == Access.READ ? "read " : "write ") + range + " at address 0x"
                                + Long.toHexString(memory.start())
                                + "; if it is a GPU's memory, set mpi_cuda_support to 1");
    }

    /** The offset of the lowest byte of one or more elements. */
    public static long lowest(long origin, long count, Layout layout) {
        long reach = Math.min(0, Math.multiplyExact(count - 1, layout.extent()));
        return Math.addExact(Math.addExact(origin, layout.trueLowerBound()), reach);
    }

    /** The offset just past the highest byte of one or more elements. */
    public static long highest(long origin, long count, Layout layout) {
        long reach = Math.max(0, Math.multiplyExact(count - 1, layout.extent()));
        return Math.addExact(Math.addExact(origin, layout.trueLowerBound() + layout.trueExtent()), reach);
    }

    private static MpiError outside(long size, long origin, long count, Layout layout) {
        return new MpiError(
                ErrorClass.BUFFER,
                "a count of " + count + " with this datatype covers bytes " + lowest(origin, count, layout) + " to "
                        + (highest(origin, count, layout) - 1) + ", but the buffer "
                        + (size == 0 ? "is null or empty" : "has " + size + " bytes"));
    }

    private static MpiError unusable(Object buffer) {
        String problem;
        if (buffer instanceof MemorySegment segment) {
            problem = segment.scope().isAlive()
                    ? "the buffer's arena is confined to another thread"
                    : "the buffer's arena is closed";
        } else if (buffer instanceof Buffer nio) {
            problem = nio.isDirect()
                    ? "the buffer's arena is closed, or confined to another thread"
                    : "a CharBuffer over a string has no memory; pass the string's toCharArray()";
        } else {
            problem = "a " + buffer.getClass().getTypeName()
                    + " is no buffer; pass a one-dimensional primitive array, an NIO buffer or a MemorySegment";
        }
        return new MpiError(ErrorClass.BUFFER, problem);
    }
}
