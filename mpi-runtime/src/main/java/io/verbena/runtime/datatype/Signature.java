package io.verbena.runtime.datatype;

import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * The order of the predefined types in a datatype's packed stream: either a number of elements of one type, or a list
 * of parts that each repeat.
 */
final class Signature {
    private static final Signature[] NO_PARTS = {};
    private static final long[] NO_COUNTS = {};

    private final @Nullable Predefined uniform;
    private final Signature[] parts;
    private final long[] counts;
    private final long size;
    private final long elements;

    /** Levels in the tree, which the methods descend by recursion. */
    final int depth;

    final int primitives;

    private Signature(@Nullable Predefined uniform, Signature[] parts, long[] counts, long size, long elements) {
        this.uniform = uniform;
        this.parts = parts;
        this.counts = counts;
        this.size = size;
        this.elements = elements;
        int deepest = 0;
        int all = uniform == null || size == 0 ? 0 : uniform.primitives();
        for (int i = 0; i < parts.length; i++) {
            deepest = Math.max(deepest, parts[i].depth);
            all |= counts[i] == 0 ? 0 : parts[i].primitives;
        }
        this.depth = deepest + 1;
        this.primitives = all;
    }

    static Signature of(Predefined type, long count) {
        long size = Math.multiplyExact(count, type.size());
        return new Signature(type, NO_PARTS, NO_COUNTS, size, type.pairValue() == null ? count : 2 * count);
    }

    /** Each part in turn, as many times as its count says. */
    static Signature of(Signature[] parts, long[] counts) {
        long size = 0;
        long elements = 0;
        Predefined common = null;
        for (int i = 0; i < parts.length; i++) {
            long bytes = Math.multiplyExact(counts[i], parts[i].size);
            if (size == 0) {
                common = parts[i].uniform;
            } else if (bytes > 0 && parts[i].uniform != common) {
                common = null;
            }
            size = Math.addExact(size, bytes);
            elements += counts[i] * parts[i].elements;
        }
        return common == null ? new Signature(null, parts, counts, size, elements) : of(common, size / common.size());
    }

    long size() {
        return size;
    }

    int partCount() {
        return parts.length;
    }

    Signature part(int index) {
        return parts[index];
    }

    long repeatsOf(int index) {
        return counts[index];
    }

    Signature times(long count) {
        return count == 1 ? this : of(new Signature[] {this}, new long[] {count});
    }

    @Nullable
    Predefined uniform() {
        return uniform;
    }

    /** The primitives in the first {@code bytes} of this signature repeated, or -1 if one of them is cut. */
    long elementsIn(long bytes) {
        return convert(bytes, true);
    }

    /** The bytes in the first {@code count} primitives of this signature repeated, or -1 if it has none. */
    long bytesIn(long count) {
        return convert(count, false);
    }

    private long convert(long amount, boolean fromBytes) {
        if (amount == 0 || size == 0) {
            return amount == 0 ? 0 : -1;
        }
        if (uniform != null) {
            return convertUniform(uniform, amount, fromBytes);
        }
        long result = amount / measure(fromBytes) * measure(!fromBytes);
        long rest = amount % measure(fromBytes);
        for (int i = 0; rest > 0; i++) {
            long taken = Math.min(rest, counts[i] * parts[i].measure(fromBytes));
            long converted = parts[i].convert(taken, fromBytes);
            if (converted < 0) {
                return -1;
            }
            result += converted;
            rest -= taken;
        }
        return result;
    }

    private static long convertUniform(Predefined type, long amount, boolean fromBytes) {
        Predefined value = type.pairValue();
        long size = type.size();
        if (value == null) {
            return !fromBytes ? amount * size : amount % size == 0 ? amount / size : -1;
        }
        if (!fromBytes) {
            return amount / 2 * size + amount % 2 * value.size();
        }
        long rest = amount % size;
        return rest == 0 || rest == value.size() ? amount / size * 2 + Long.signum(rest) : -1;
    }

    private long measure(boolean inBytes) {
        return inBytes ? size : elements;
    }

    /** Reverses the bytes of each primitive in {@code count} packed copies of this signature. */
    void swapBytes(MemorySegment stream, long offset, long count) {
        if (uniform != null) {
            ByteSwap.inPlace(uniform, stream, offset, count * size);
            return;
        }
        long at = offset;
        for (long end = offset + count * size; at < end; ) {
            for (int i = 0; i < parts.length; i++) {
                parts[i].swapBytes(stream, at, counts[i]);
                at += counts[i] * parts[i].size;
            }
        }
    }
}
