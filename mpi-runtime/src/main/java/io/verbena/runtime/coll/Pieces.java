package io.verbena.runtime.coll;

import io.verbena.platform.memory.Memory;
import io.verbena.runtime.buffer.BufferChecks;
import io.verbena.runtime.buffer.UserBuffers;
import io.verbena.runtime.coll.schedule.Blocks;
import io.verbena.spi.memory.Layout;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The elements of a user's buffer that a call names: for each piece, an origin, a count and a layout. */
final class Pieces {
    private long[] origins = new long[1];
    private long[] counts = new long[1];
    private @Nullable Layout[] layouts = new Layout[1];
    private int length;
    private boolean contiguous = true;

    /** Adds a piece, if it lies within {@code capacity} bytes. */
    void add(long capacity, long origin, long count, Layout layout) {
        BufferChecks.checkBounds(capacity, origin, count, layout);
        if (length == origins.length) {
            origins = Arrays.copyOf(origins, 2 * length);
            counts = Arrays.copyOf(counts, 2 * length);
            layouts = Arrays.copyOf(layouts, 2 * length);
        }
        origins[length] = origin;
        counts[length] = count;
        layouts[length++] = layout;
        contiguous &= count == 0 || layout.isContiguous(count);
    }

    void clear() {
        while (length > 0) {
            layouts[--length] = null;
        }
        contiguous = true;
    }

    /** Whether each piece is one run of bytes. */
    boolean areContiguous() {
        return contiguous;
    }

    /** Whether any byte between the lowest and the highest belongs to no piece, given that none overlap. */
    boolean haveGaps() {
        long total = 0;
        for (int i = 0; i < length; i++) {
            total += bytes(i);
        }
        return total < highest() - lowest();
    }

    /** Where the first piece's run starts. */
    long start() {
        return length == 0 ? 0 : origins[0] + layout(0).trueLowerBound();
    }

    /** Makes a block of each piece: where its run is, or where it goes in a packed copy. */
    void list(Blocks blocks, boolean packed) {
        blocks.clear();
        for (int i = 0; i < length; i++) {
            blocks.add(packed ? blocks.total() : origins[i] + layout(i).trueLowerBound(), bytes(i));
        }
    }

    /** The offset of the lowest byte of data; above {@link #highest} if there is none. */
    long lowest() {
        long lowest = Long.MAX_VALUE / 2;
        for (int i = 0; i < length; i++) {
            lowest = bytes(i) == 0 ? lowest : Math.min(lowest, BufferChecks.lowest(origins[i], counts[i], layout(i)));
        }
        return lowest;
    }

    /** The offset just past the highest byte of data. */
    long highest() {
        long highest = 0;
        for (int i = 0; i < length; i++) {
            highest =
                    bytes(i) == 0 ? highest : Math.max(highest, BufferChecks.highest(origins[i], counts[i], layout(i)));
        }
        return highest;
    }

    /** Whether these reach into the range of others, whose buffer starts {@code distance} bytes later. */
    boolean overlap(Pieces others, long distance) {
        return lowest() < others.highest() + distance && others.lowest() + distance < highest();
    }

    /** Follows the data to a buffer in which it lies {@code distance} bytes later. */
    void shift(long distance) {
        for (int i = 0; i < length; i++) {
            origins[i] += distance;
        }
    }

    void pack(UserBuffers edge, @Nullable Object buffer, Memory to) {
        long at = 0;
        for (int i = 0; i < length; at += bytes(i++)) {
            if (bytes(i) > 0) {
                edge.pack(buffer, origins[i], counts[i], layout(i), to, at);
            }
        }
    }

    void unpack(UserBuffers edge, @Nullable Object buffer, Memory from) {
        long at = 0;
        for (int i = 0; i < length; at += bytes(i++)) {
            if (bytes(i) > 0) {
                edge.unpack(buffer, origins[i], layout(i), from, at, bytes(i));
            }
        }
    }

    private long bytes(int piece) {
        return counts[piece] * layout(piece).size();
    }

    private Layout layout(int piece) {
        return Objects.requireNonNull(layouts[piece]);
    }
}
