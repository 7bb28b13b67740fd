package io.verbena.runtime.op;

import io.verbena.runtime.datatype.Predefined;
import java.lang.foreign.MemorySegment;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Feeds the vector loops of one primitive.
 *
 * <p>The one form of loop that C2 vectorises reliably is that over arrays with a common index. It cannot tell whether
 * two segments overlap, and a loop over NIO buffers stays scalar once other code has used buffers of another kind. So
 * operands that are not such arrays are copied to some, a block at a time, which stays in the first-level cache.
 * {@code bench/run reductions} shows whether a change has kept the loops vectorised.
 *
 * @param <A> the primitive's array
 */
abstract class Lanes<A> {
    /** The bytes of an operand that are copied at once. */
    static final int BLOCK = 8192;

    private static final int MOST_KNOWN = 32;

    private final int shift;
    private final A leftArray;
    private final A rightArray;
    private final MemorySegment leftBlock;
    private final MemorySegment rightBlock;

    /** Saves asking segments again, which allocates. Each collection empties it, so it keeps no user's array alive. */
    private WeakReference<@Nullable List<Known<A>>> known = new WeakReference<>(null);

    /** A heap segment, and its array if that is of this primitive. */
    private record Known<A>(MemorySegment segment, @Nullable A array) {}

    Lanes(int elementBytes, A leftArray, A rightArray) {
        shift = Integer.numberOfTrailingZeros(elementBytes);
        this.leftArray = leftArray;
        this.rightArray = rightArray;
        leftBlock = segmentOf(leftArray);
        rightBlock = segmentOf(rightArray);
    }

    /** Uses no field, since the constructor calls it. */
    abstract MemorySegment segmentOf(A array);

    /** Sets {@code out[i] = x[i] op y[i]} for {@code from <= i < to}. */
    abstract void apply(PredefinedOp op, Predefined type, A x, A y, A out, int from, int to);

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
        long start = out.address() + outOffset;
        if (!left.isNative()
                && !out.isNative()
                && left.address() + leftOffset == start
                && (start & ((1L << shift) - 1)) == 0) {
            A x = arrayOf(left);
            A result = arrayOf(out);
            A y = !right.isNative() && right.address() + rightOffset == start ? arrayOf(right) : null;
            // A native right operand may pass through the result, if that is not the left one.
            boolean throughResult = right.isNative() && !isSame(x, result);
            if (x != null && result != null && (y != null || throughResult)) {
                Objects.checkFromIndexSize(leftOffset, bytes, left.byteSize());
                Objects.checkFromIndexSize(rightOffset, bytes, right.byteSize());
                Objects.checkFromIndexSize(outOffset, bytes, out.byteSize());
                for (long done = 0; done < bytes; done += BLOCK) {
                    long length = Math.min(bytes - done, BLOCK);
                    if (y == null) {
                        MemorySegment.copy(right, rightOffset + done, out, outOffset + done, length);
                    }
                    apply(op, type, x, y == null ? result : y, result, (int) ((start + done) >> shift), (int)
                            ((start + done + length) >> shift));
                }
                return;
            }
        }
        for (long done = 0; done < bytes; done += BLOCK) {
            int length = (int) Math.min(bytes - done, BLOCK);
            MemorySegment.copy(left, leftOffset + done, leftBlock, 0, length);
            MemorySegment.copy(right, rightOffset + done, rightBlock, 0, length);
            apply(op, type, leftArray, rightArray, rightArray, 0, length >> shift);
            MemorySegment.copy(rightBlock, 0, out, outOffset + done, length);
        }
    }

    @SuppressWarnings("ReferenceEquality") // Arrays with equal contents are different memory.
    private static boolean isSame(@Nullable Object one, @Nullable Object other) {
        return one == other;
    }

    // Equal segments may differ in size, and the array's class is compared with that of an A.
    @SuppressWarnings({"ReferenceEquality", "MemorySegmentReferenceEquality", "unchecked"})
    private @Nullable A arrayOf(MemorySegment segment) {
        List<Known<A>> list = known.get();
        if (list == null) {
            list = new ArrayList<>();
            known = new WeakReference<>(list);
        }
        for (int i = 0; i < list.size(); i++) {
            if (list.get(i).segment == segment) {
                return list.get(i).array;
            }
        }
        if (list.size() == MOST_KNOWN) {
            list.clear();
        }
        Object base = segment.heapBase().orElse(null);
        A array = leftArray.getClass().isInstance(base) ? (A) base : null;
        list.add(new Known<>(segment, array));
        return array;
    }
}
