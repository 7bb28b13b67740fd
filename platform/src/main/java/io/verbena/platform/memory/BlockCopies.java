package io.verbena.platform.memory;

import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import io.verbena.platform.jit.Cold;
import io.verbena.platform.jit.Hot;
import io.verbena.platform.jit.Inline;
import java.lang.foreign.MemorySegment;
import java.lang.ref.Reference;
import org.jspecify.annotations.Nullable;

/** Like {@link Copies}, for many blocks at a stride. Short ones are moved by words, several times as fast as by calls. */
@Hot(onFirstUse = true)
@SuppressWarnings("ReachabilityFenceUsage") // No raw access follows an exception, and finally would cost C1.
public final class BlockCopies {
    /** Blocks that are moved without a chance for the collector to start. */
    private static final int MOST_BLOCKS = 1 << 20;

    private BlockCopies() {}

    /**
     * Copies {@code count} blocks, which lie a stride apart on each side. A stride may be negative.
     *
     * @throws IllegalStateException if an arena has been closed, or a mapped file cut short
     */
    @Hot(apart = true)
    public static void copy(
            Memory from, long source, long fromStride, Memory to, long target, long toStride, long block, long count) {
        for (long done = 0; done < count; done += MOST_BLOCKS) {
            int some = count - done < MOST_BLOCKS ? (int) (count - done) : MOST_BLOCKS;
            long first = source + done * fromStride;
            long place = target + done * toStride;
            if (block > Long.BYTES * 8 || block % Short.BYTES != 0 || from.copier != null || to.copier != null) {
                for (int i = 0; i < some; i++) {
                    Copies.copy(from, first + i * fromStride, to, place + i * toStride, block);
                }
            } else if (!spans(from.readable, first, fromStride, block, some)
                    || !spans(to.writable, place, toStride, block, some)) {
                copyChecked(from, first, fromStride, to, place, toStride, block, some);
            } else {
                copyWords(
                        from.base, from.offset + first, fromStride, to.base, to.offset + place, toStride, block, some);
            }
        }
        Reference.reachabilityFence(from);
        Reference.reachabilityFence(to);
    }

    /** Whether the blocks lie within a limit. The test of the stride rules out an overflow. */
    @Inline
    private static boolean spans(long limit, long first, long stride, long block, int count) {
        long last = first + (count - 1) * stride;
        return stride < Long.MAX_VALUE / MOST_BLOCKS
                && stride > Long.MIN_VALUE / MOST_BLOCKS
                && (first | last | block) >= 0
                && first <= limit - block
                && last <= limit - block;
    }

    @Inline
    private static void copyWords(
            @Nullable Object from,
            long source,
            long fromStride,
            @Nullable Object to,
            long target,
            long toStride,
            long block,
            int count) {
        if (block == Long.BYTES) {
            for (int i = 0; i < count; i++) {
                RawMemory.putLong(to, target + i * toStride, RawMemory.getLong(from, source + i * fromStride));
            }
            return;
        }
        for (int i = 0; i < count; i++, source += fromStride, target += toStride) {
            int at = 0;
            for (; at + Long.BYTES <= block; at += Long.BYTES) {
                RawMemory.putLong(to, target + at, RawMemory.getLong(from, source + at));
            }
            if ((block & Integer.BYTES) != 0) {
                RawMemory.putInt(to, target + at, RawMemory.getInt(from, source + at));
                at += Integer.BYTES;
            }
            if (at < block) {
                RawMemory.putShort(to, target + at, RawMemory.getShort(from, source + at));
            }
        }
    }

    @Cold
    private static void copyChecked(
            Memory fromMemory,
            long source,
            long fromStride,
            Memory toMemory,
            long target,
            long toStride,
            long block,
            int count) {
        fromMemory.guard(Math.max(source, source + (count - 1) * fromStride), block);
        toMemory.guard(Math.max(target, target + (count - 1) * toStride), block);
        MemorySegment from = fromMemory.segment();
        MemorySegment to = toMemory.segment();
        for (int i = 0; i < count; i++, source += fromStride, target += toStride) {
            if (block == Long.BYTES) {
                to.set(JAVA_LONG_UNALIGNED, target, from.get(JAVA_LONG_UNALIGNED, source));
            } else if (block == Integer.BYTES) {
                to.set(JAVA_INT_UNALIGNED, target, from.get(JAVA_INT_UNALIGNED, source));
            } else {
                MemorySegment.copy(from, source, to, target, block);
            }
        }
    }
}
