package io.verbena.runtime.op;

import io.verbena.platform.memory.Copies;
import io.verbena.platform.memory.Lifetime;
import io.verbena.platform.memory.Memory;
import io.verbena.runtime.datatype.Predefined;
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
        long start = out.start() + outOffset;
        if (left.array() != null
                && out.array() != null
                && !out.isReadOnly()
                && left.start() + leftOffset == start
                && (start & ((1L << shift) - 1)) == 0) {
            A x = arrayOf(left);
            A result = arrayOf(out);
            A y = right.start() + rightOffset == start ? arrayOf(right) : null;
            // A native right operand may pass through the result, if that is not the left one.
            boolean throughResult = right.lifetime() != Lifetime.HEAP && !left.isBeside(out);
            if (x != null && result != null && (y != null || throughResult)) {
                Objects.checkFromIndexSize(leftOffset, bytes, left.size());
                Objects.checkFromIndexSize(rightOffset, bytes, right.size());
                Objects.checkFromIndexSize(outOffset, bytes, out.size());
                // Each call starts and ends with a few scalar turns, so calls are longer where nothing is copied.
                int block = y == null ? BLOCK : 4 * BLOCK;
                for (long done = 0; done < bytes; done += block) {
                    long length = Math.min(bytes - done, block);
                    if (y == null) {
                        Copies.copy(right, rightOffset + done, out, outOffset + done, length);
                    }
                    apply(op, type, x, y == null ? result : y, result, (int) ((start + done) >> shift), (int)
                            ((start + done + length) >> shift));
                }
                return;
            }
        }
        for (long done = 0; done < bytes; done += BLOCK) {
            int length = (int) Math.min(bytes - done, BLOCK);
            Copies.copy(left, leftOffset + done, leftBlock, 0, length);
            Copies.copy(right, rightOffset + done, rightBlock, 0, length);
            apply(op, type, leftArray, rightArray, rightArray, 0, length >> shift);
            Copies.copy(rightBlock, 0, out, outOffset + done, length);
        }
    }

    @SuppressWarnings("unchecked") // The array's class is compared with that of an A.
    private @Nullable A arrayOf(Memory memory) {
        Object array = memory.array();
        return array != null && array.getClass() == leftArray.getClass() ? (A) array : null;
    }
}
