package io.verbena.runtime.op;

import io.verbena.runtime.datatype.Predefined;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.ref.WeakReference;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Feeds the vector loops of one primitive.
 *
 * <p>C2 vectorises a loop only if it can tell that the stores miss the loads, which it cannot for two segments or two
 * arrays at different offsets, and it does not vectorise floating-point accesses to segments at all. It does for
 * operands in direct buffers and a result in an array, if the number of turns is a constant. So every loop has that form: an operand on the heap is copied to
 * native memory, and a native result is copied from an array, a block at a time.
 *
 * @param <B> the buffer of the primitive
 * @param <A> its array
 */
abstract class Lanes<B extends Buffer, A> {
    /** Elements in one run of a loop. A last, shorter run is padded. */
    static final int BLOCK = 1024;

    /** A buffer holds under 2 GiB, so a large segment is seen through windows this far apart. */
    private static final long WINDOW = 1L << 30;

    private static final int MOST_VIEWS = 32;

    private final ValueLayout layout;
    private final int shift;
    private final A results;
    private final Operand leftCopy;
    private final Operand rightCopy;
    private final B leftView;
    private final B rightView;
    /** Saves making the same views again. Each collection empties it, so it keeps no user's memory alive. */
    private WeakReference<@Nullable List<View<B, A>>> views = new WeakReference<>(null);

    /** A window of a native segment as a buffer, or the array of a heap segment if it is of this primitive. */
    private record View<B, A>(
            MemorySegment segment,
            long base,
            @Nullable B buffer,
            @Nullable A array) {}

    Lanes(ValueLayout layout, A results, Operand leftCopy, Operand rightCopy) {
        this.layout = layout;
        this.shift = Long.numberOfTrailingZeros(layout.byteSize());
        this.results = results;
        this.leftCopy = leftCopy;
        this.rightCopy = rightCopy;
        this.leftView = view(leftCopy.bytes);
        this.rightView = view(rightCopy.bytes);
    }

    /** Uses no field, since the constructor calls it. */
    abstract B view(ByteBuffer bytes);

    /** Sets {@code out[at + i] = x[xAt + i] op y[yAt + i]} for {@code i < BLOCK}. */
    abstract void apply(PredefinedOp op, Predefined type, B x, int xAt, B y, int yAt, A out, int at);

    final void reduce(
            PredefinedOp op,
            Predefined type,
            MemorySegment left,
            long leftOffset,
            MemorySegment right,
            long rightOffset,
            MemorySegment out,
            long outOffset,
            long bytes) {
        for (long done = 0; done < bytes; done += WINDOW / 2) {
            int length = (int) Math.min(bytes - done, WINDOW / 2);
            reduceInWindows(
                    op, type, left, leftOffset + done, right, rightOffset + done, out, outOffset + done, length);
        }
    }

    private void reduceInWindows(
            PredefinedOp op,
            Predefined type,
            MemorySegment left,
            long leftOffset,
            MemorySegment right,
            long rightOffset,
            MemorySegment out,
            long outOffset,
            int bytes) {
        Objects.checkFromIndexSize(outOffset, bytes, out.byteSize());
        int step = BLOCK << shift;
        B x = null;
        B y = null;
        A array = null;
        if (bytes >= step) {
            x = bufferOf(left, leftOffset);
            y = bufferOf(right, rightOffset);
            array = out.isNative() || !isAligned(out.address() + outOffset) ? null : viewOf(out, 0).array;
        }
        for (int done = 0; done < bytes; done += step) {
            int length = Math.min(bytes - done, step);
            if (length < step) {
                x = null;
                y = null;
                array = null;
            }
            if (x == null) {
                leftCopy.load(left, leftOffset + done, length);
            }
            if (y == null) {
                rightCopy.load(right, rightOffset + done, length);
            }
            apply(
                    op,
                    type,
                    x == null ? leftView : x,
                    x == null ? 0 : (int) ((leftOffset % WINDOW + done) >> shift),
                    y == null ? rightView : y,
                    y == null ? 0 : (int) ((rightOffset % WINDOW + done) >> shift),
                    array == null ? results : array,
                    array == null ? 0 : (int) ((out.address() + outOffset + done) >> shift));
            if (array == null) {
                MemorySegment.copy(results, 0, out, layout, outOffset + done, length >> shift);
            }
        }
    }

    private @Nullable B bufferOf(MemorySegment segment, long offset) {
        // A read-only buffer is of another class, which would spoil the loops' profile.
        return segment.isNative() && !segment.isReadOnly() && isAligned(offset)
                ? viewOf(segment, offset & -WINDOW).buffer
                : null;
    }

    private boolean isAligned(long offset) {
        return (offset & ((1L << shift) - 1)) == 0;
    }

    @SuppressWarnings({"ReferenceEquality", "MemorySegmentReferenceEquality"
    }) // Equal segments may differ in size and scope.
    private View<B, A> viewOf(MemorySegment segment, long base) {
        List<View<B, A>> known = views.get();
        if (known == null) {
            known = new ArrayList<>();
            views = new WeakReference<>(known);
        }
        for (int i = 0; i < known.size(); i++) {
            if (known.get(i).segment == segment && known.get(i).base == base) {
                return known.get(i);
            }
        }
        if (known.size() == MOST_VIEWS) {
            known.clear();
        }
        known.add(newView(segment, base));
        return known.getLast();
    }

    @SuppressWarnings("unchecked") // The array's class is compared with that of an A.
    private View<B, A> newView(MemorySegment segment, long base) {
        if (segment.isNative()) {
            MemorySegment window = segment.asSlice(base, Math.min(segment.byteSize() - base, WINDOW + WINDOW / 2));
            return new View<>(segment, base, view(window.asByteBuffer().order(ByteOrder.nativeOrder())), null);
        }
        Object array = segment.heapBase().orElse(null);
        return new View<>(segment, base, null, results.getClass().isInstance(array) ? (A) array : null);
    }
}
