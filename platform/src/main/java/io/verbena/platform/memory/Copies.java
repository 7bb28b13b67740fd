package io.verbena.platform.memory;

import io.verbena.platform.jit.Cold;
import io.verbena.platform.jit.Hot;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.ref.Reference;
import java.util.Objects;

/**
 * Copies between any two memories. Each method checks its bounds once and then moves raw bytes. Memory that could
 * vanish in mid-copy goes through segments instead.
 *
 * <p>libc's {@code memmove} does what it safely can. It is as fast before the JIT compiler has run as after. It also
 * does not fetch the lines that it overwrites, as the JVM's copy does, and so fills shared memory up to three times as fast.
 */
@SuppressWarnings("ReachabilityFenceUsage") // No raw access follows an exception, and finally would cost C1.
public final class Copies {
    /** Where libc starts to use string instructions, which repay a call through the JDK's linker. */
    static final long SHORTEST_BY_LINKER = 2048;

    private static final long MEMMOVE = NativeCall.libc("memmove");

    static {
        if (BareHandles.AVAILABLE) {
            NativeCall.prepare(NativeCall.Kind.LEAF);
        }
    }

    private Copies() {}

    /**
     * Copies a range, which may overlap its target.
     *
     * @throws IllegalStateException if an arena has been closed, or a mapped file cut short
     */
    @Hot
    public static void copy(Memory from, long fromOffset, Memory to, long toOffset, long length) {
        if ((fromOffset | toOffset | length) < 0
                || length > from.readable - fromOffset
                || length > to.writable - toOffset) {
            copyChecked(from, fromOffset, to, toOffset, length);
        } else if (length == Long.BYTES) {
            // One value is a common message, and this takes a quarter of the time of a call.
            RawMemory.putLong(to.base, to.offset + toOffset, RawMemory.getLong(from.base, from.offset + fromOffset));
        } else if (BareHandles.AVAILABLE && from.safeForLibc && to.safeForLibc) {
            NativeCall.leaf(MEMMOVE, to.base, to.offset + toOffset, from.base, from.offset + fromOffset, length);
        } else {
            copyPortably(from, fromOffset, to, toOffset, length);
        }
        Reference.reachabilityFence(from);
        Reference.reachabilityFence(to);
    }

    @Cold
    private static void copyChecked(Memory from, long fromOffset, Memory to, long toOffset, long length) {
        Objects.checkFromIndexSize(fromOffset, length, from.size);
        Objects.checkFromIndexSize(toOffset, length, to.size);
        if (to.isReadOnly()) {
            throw new IllegalArgumentException("the target of a copy is read-only");
        }
        if (from.copier != null && to.copier != null) {
            try (Arena arena = Arena.ofConfined()) {
                Memory between = Memory.of(arena.allocate(length));
                from.copier.read(fromOffset, between, 0, length);
                to.copier.write(toOffset, between, 0, length);
            }
        } else if (from.copier != null) {
            from.copier.read(fromOffset, to, toOffset, length);
        } else if (to.copier != null) {
            to.copier.write(toOffset, from, fromOffset, length);
        } else {
            copyPortably(from, fromOffset, to, toOffset, length);
        }
    }

    /** Copies a range that has been checked, without {@link BareHandles}. */
    @Cold
    private static void copyPortably(Memory from, long fromOffset, Memory to, long toOffset, long length) {
        if (length >= SHORTEST_BY_LINKER
                && from.safeForLibc
                && to.safeForLibc
                && from.hasStableAddress()
                && to.hasStableAddress()) {
            NativeCall.leaf(MEMMOVE, to.start() + toOffset, from.start() + fromOffset, length);
        } else if (from.readable >= 0 && to.writable >= 0) {
            RawMemory.copy(from.base, from.offset + fromOffset, to.base, to.offset + toOffset, length);
        } else {
            from.guard(fromOffset, length);
            to.guard(toOffset, length);
            MemorySegment.copy(from.segment(), fromOffset, to.segment(), toOffset, length);
        }
    }
}
