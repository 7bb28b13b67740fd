package io.verbena.spi.memory;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;
import java.lang.ref.Reference;
import java.util.Objects;

/**
 * Long copies to and from native memory, by libc's {@code memmove}. The JVM's own copy fetches each line before it
 * overwrites it, which is slow if another core has read that line. libc's string instructions do not, and fill shared
 * memory up to three times as fast.
 */
public final class BulkCopy {
    /** Where libc starts to use string instructions. */
    static final long SHORTEST = 2048;

    /** Jobs with fewer long copies are spared the cost of linking. */
    static final int COPIES_WORTH_LINKING = 256;

    private static int copiesSeen;

    /** Native memory goes by its bare address, which needs no segment to be made. */
    private static final class ForNative {
        static final MethodHandle MOVE = memmove(JAVA_LONG, JAVA_LONG);
    }

    private static final class ForArrays {
        static final MethodHandle IN = memmove(ADDRESS, JAVA_LONG);
        static final MethodHandle OUT = memmove(JAVA_LONG, ADDRESS);
    }

    private BulkCopy() {}

    /**
     * Copies between any two buffers, in the fastest way that they allow.
     *
     * @throws IllegalStateException if an arena has been closed
     */
    public static void copy(Memory from, long fromOffset, Memory to, long toOffset, long length) {
        if (to.hasStableAddress() && to.isSafeForLibc() && suits(from, length)) {
            out(from, fromOffset, to.segment(), toOffset, length);
        } else if (from.hasStableAddress() && from.isSafeForLibc() && suits(to, length)) {
            in(from.segment(), fromOffset, to, toOffset, length);
        } else {
            MemorySegment.copy(from.segment(), fromOffset, to.segment(), toOffset, length);
        }
    }

    static boolean suits(Memory buffer, long length) {
        return length >= SHORTEST
                && buffer.isSafeForLibc()
                && (copiesSeen >= COPIES_WORTH_LINKING || ++copiesSeen >= COPIES_WORTH_LINKING);
    }

    /** Copies to native memory that nobody can free meanwhile. */
    static void out(Memory buffer, long offset, MemorySegment to, long toOffset, long length) {
        checkWritable(to);
        move(buffer, offset, to, toOffset, length, false);
    }

    /** Copies from native memory that nobody can free meanwhile. */
    static void in(MemorySegment from, long fromOffset, Memory buffer, long offset, long length) {
        checkWritable(buffer.segment());
        move(buffer, offset, from, fromOffset, length, true);
    }

    private static void checkWritable(MemorySegment target) {
        if (target.isReadOnly()) {
            throw new IllegalArgumentException("the target of a copy is read-only");
        }
    }

    private static void move(
            Memory memory, long offset, MemorySegment other, long otherOffset, long length, boolean inward) {
        long address = other.address() + Objects.checkFromIndexSize(otherOffset, length, other.byteSize());
        Objects.checkFromIndexSize(offset, length, memory.size());
        MemorySegment buffer = memory.segment();
        try {
            if (buffer.isNative()) {
                long own = buffer.address() + offset;
                ForNative.MOVE.invokeExact(inward ? own : address, inward ? address : own, length);
            } else if (inward) {
                ForArrays.IN.invokeExact(memory.arrayFrom(offset), address, length);
            } else {
                ForArrays.OUT.invokeExact(address, memory.arrayFrom(offset), length);
            }
        } catch (RuntimeException | Error e) {
            throw e;
        } catch (Throwable e) {
            throw new AssertionError("a native call throws no checked exception", e);
        } finally {
            Reference.reachabilityFence(memory);
            Reference.reachabilityFence(other);
        }
    }

    private static MethodHandle memmove(ValueLayout to, ValueLayout from) {
        Linker linker = Linker.nativeLinker();
        return linker.downcallHandle(
                linker.defaultLookup().findOrThrow("memmove"),
                FunctionDescriptor.ofVoid(to, from, JAVA_LONG),
                Linker.Option.critical(true));
    }
}
