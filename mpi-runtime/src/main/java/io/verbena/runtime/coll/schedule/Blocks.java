package io.verbena.runtime.coll.schedule;

import java.util.Arrays;

/** How a buffer divides into a block for each rank. Mutable, so that planning allocates nothing. */
public final class Blocks {
    private int count;
    private long total;
    private long evenSize;
    private boolean even = true;
    private boolean packed = true;
    private long[] offsets = {};
    private long[] sizes = {};

    /** Becomes {@code count} blocks of one size, end to end. */
    public Blocks even(int count, long size) {
        this.count = count;
        evenSize = size;
        total = count * size;
        even = true;
        packed = true;
        return this;
    }

    /** Becomes {@code count} blocks that share some bytes as evenly as whole units allow. */
    public Blocks split(int count, long bytes, long unit) {
        long units = bytes / unit;
        clear();
        for (int i = 0; i < count; i++) {
            add(total, (units / count + (i < units % count ? 1 : 0)) * unit);
        }
        return this;
    }

    /** Becomes an empty list, to {@link #add} to. */
    public Blocks clear() {
        even(0, 0);
        even = false;
        return this;
    }

    public void add(long offset, long size) {
        if (count == offsets.length) {
            offsets = Arrays.copyOf(offsets, 2 * count + 8);
            sizes = Arrays.copyOf(sizes, offsets.length);
        }
        packed &= size == 0 || offset == total;
        offsets[count] = size == 0 ? total : offset;
        sizes[count++] = size;
        total += size;
    }

    public int count() {
        return count;
    }

    public long offset(int block) {
        if (even) {
            return block * evenSize;
        }
        return block == count ? total : offsets[block];
    }

    public long size(int block) {
        return even ? evenSize : sizes[block];
    }

    /** The bytes of blocks {@code from} to {@code to - 1}, which must be {@linkplain #isPacked() packed}. */
    public long span(int from, int to) {
        return offset(to) - offset(from);
    }

    public long total() {
        return total;
    }

    /** Whether the blocks lie end to end in rank order, from offset 0. */
    public boolean isPacked() {
        return packed;
    }
}
