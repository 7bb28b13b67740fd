package io.verbena.runtime.op;

import io.verbena.platform.memory.Copies;
import io.verbena.platform.memory.Lifetime;
import io.verbena.platform.memory.Memory;
import io.verbena.runtime.datatype.Predefined;
import java.lang.ref.Reference;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Feeds the vector loops of one primitive.
 *
 * <p>The one form of loop that C2 vectorises reliably is that over arrays with a common index. It cannot tell whether
 * two segments overlap, and a loop over NIO buffers stays scalar once other code has used buffers of another kind. So
 * operands that are not such arrays are copied to some, a block at a time, which stays in the first-level cache.
 * Only a sum also has a loop that reads one operand from native memory.
 * {@code bench/run reductions} shows whether a change has kept the loops vectorised.
 *
 * @param <A> the primitive's array
 */
abstract class Lanes<A> {
    /** The bytes of an operand that are copied at once. */
    static final int BLOCK = 8192;

    /** The size of a scratch array. With its header it fills whole cache lines, so that two in a row are aligned alike. */
    static final int ROOM = BLOCK + 48;

    private final int shift;
    private final A leftArray;
    private final A rightArray;
    private final Memory leftBlock;
    private final Memory rightBlock;

    Lanes(int elementBytes, A leftArray, A rightArray) {
        shift = Integer.numberOfTrailingZeros(elementBytes);
        this.leftArray = leftArray;
        this.rightArray = rightArray;
        leftBlock = Objects.requireNonNull(Memory.ofArray(leftArray));
        rightBlock = Objects.requireNonNull(Memory.ofArray(rightArray));
    }

    /** Sets {@code out[i] = x[i] op y[i]} for {@code from <= i < to}. */
    abstract void apply(PredefinedOp op, Predefined type, A x, A y, A out, int from, int to);

    /**
     * The sum, where {@code y} is the address that a native operand's element 0 would have. That is how what has just
     * arrived meets the user's array, and C2 can tell that the two are apart.
     */
    abstract void add(A x, long y, A out, int from, int to);

    final void reduce(
            PredefinedOp op,
            Predefined type,
            Memory left,
            long leftOffset,
            Memory right,
            long rightOffset,
            Memory out,
            long outOffset,
            long bytes) {
        Objects.checkFromIndexSize(leftOffset, bytes, left.size());
        Objects.checkFromIndexSize(rightOffset, bytes, right.size());
        Objects.checkFromIndexSize(outOffset, bytes, out.size());
        // Every operation that has lanes is commutative.
        if (reduceInArrays(op, type, left, leftOffset, right, rightOffset, out, outOffset, bytes)
                || reduceInArrays(op, type, right, rightOffset, left, leftOffset, out, outOffset, bytes)) {
            return;
        }
        for (long done = 0; done < bytes; done += BLOCK) {
            int length = (int) Math.min(bytes - done, BLOCK);
            Copies.copy(left, leftOffset + done, leftBlock, 0, length);
            Copies.copy(right, rightOffset + done, rightBlock, 0, length);
            apply(op, type, leftArray, rightArray, rightArray, 0, length >> shift);
            Copies.copy(rightBlock, 0, out, outOffset + done, length);
        }
    }

    /** Does it where the result lies, if that and the first operand are arrays with a common index. */
    private boolean reduceInArrays(
            PredefinedOp op,
            Predefined type,
            Memory first,
            long firstOffset,
            Memory second,
            long secondOffset,
            Memory out,
            long outOffset,
            long bytes) {
        long start = out.start() + outOffset;
        A x = first.start() + firstOffset == start ? arrayOf(first) : null;
        A result = arrayOf(out);
        if (x == null || result == null || out.isReadOnly() || (start & ((1L << shift) - 1)) != 0) {
            return false;
        }
        A y = second.start() + secondOffset == start ? arrayOf(second) : null;
        boolean added = op == PredefinedOp.SUM && second.hasStableAddress();
        // Otherwise a native operand may pass through the result, if that is not the first one.
        boolean copied = y == null && !added;
        if (copied && (second.lifetime() == Lifetime.HEAP || first.isBeside(out))) {
            return false;
        }
        // Each call starts and ends with a few scalar turns, so calls are longer where nothing is copied.
        int block = copied ? BLOCK : 4 * BLOCK;
        try {
            for (long done = 0; done < bytes; done += block) {
                long length = Math.min(bytes - done, block);
                int from = (int) ((start + done) >> shift);
                int to = from + (int) (length >> shift);
                if (added) {
                    add(x, second.start() + secondOffset - start, result, from, to);
                } else {
                    if (copied) {
                        Copies.copy(second, secondOffset + done, out, outOffset + done, length);
                    }
                    apply(op, type, x, y == null ? result : y, result, from, to);
                }
            }
        } finally {
            Reference.reachabilityFence(second);
        }
        return true;
    }

    @SuppressWarnings("unchecked") // The array's class is compared with that of an A.
    private @Nullable A arrayOf(Memory memory) {
        Object array = memory.array();
        return array != null && array.getClass() == leftArray.getClass() ? (A) array : null;
    }
}
