package io.verbena.runtime.op;

import io.verbena.platform.memory.Memory;
import io.verbena.runtime.datatype.TypeMap;
import io.verbena.runtime.error.ErrorClass;
import io.verbena.runtime.error.MpiError;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** A user's function of two buffers, which sees the elements laid out as their datatype says. */
public final class BufferReduction implements ReduceOp {
    /** The function gets at most this many bytes at once, unless one element is larger. */
    private static final int CHUNK = 1 << 20;

    private static final AtomicReference<@Nullable Memory> IDLE = new AtomicReference<>();

    private final Body body;
    private final boolean commutative;

    /** The user's code. */
    public interface Body {
        /** Leaves {@code in op inOut} in {@code inOut}. Both are direct and in native order. */
        void apply(ByteBuffer in, ByteBuffer inOut, int count) throws Exception;
    }

    public BufferReduction(Body body, boolean commutative) {
        this.body = body;
        this.commutative = commutative;
    }

    @Override
    public boolean isCommutative() {
        return commutative;
    }

    @Override
    public void check(TypeMap type) {
        if (type.trueLowerBound() < 0 || span(type, 1) > Integer.MAX_VALUE - Long.BYTES) {
            throw new MpiError(ErrorClass.OP, "a user's operation needs a datatype that lies within bytes 0 to 2 GiB");
        }
    }

    @Override
    public void reduce(
            Memory left,
            long leftOffset,
            Memory right,
            long rightOffset,
            Memory out,
            long outOffset,
            long count,
            TypeMap type) {
        if (count == 0 || type.size() == 0) {
            return;
        }
        long batch = Math.min(count, type.extent() > 0 ? Math.max(1, CHUNK / type.extent()) : 1);
        long room = (span(type, batch) + Long.BYTES - 1) & -Long.BYTES;
        // An automatic arena, since the function may keep its buffers.
        Memory scratch = IDLE.getAndSet(null);
        if (scratch == null || scratch.size() < 2 * room) {
            scratch = Memory.ofLibrary(Arena.ofAuto().allocate(2 * room, Long.BYTES));
        }
        for (long done = 0; done < count; done += batch) {
            int elements = (int) Math.min(batch, count - done);
            long at = done * type.size();
            long bytes = elements * type.size();
            type.unpack(scratch, 0, 0, left, leftOffset + at, bytes);
            type.unpack(scratch, room, 0, right, rightOffset + at, bytes);
            long span = span(type, elements);
            apply(scratch.segment().asSlice(0, span), scratch.segment().asSlice(room, span), elements);
            type.pack(scratch, room, 0, out, outOffset + at, bytes);
        }
        if (room <= 2L * CHUNK) {
            IDLE.setRelease(scratch);
        }
    }

    private void apply(MemorySegment in, MemorySegment inOut, int count) {
        try {
            body.apply(
                    in.asByteBuffer().order(ByteOrder.nativeOrder()),
                    inOut.asByteBuffer().order(ByteOrder.nativeOrder()),
                    count);
        } catch (Exception e) {
            throw failure(e);
        }
    }

    static MpiError failure(Exception cause) {
        return new MpiError(ErrorClass.OP, "the user's reduction function threw " + cause, cause);
    }

    private static long span(TypeMap type, long count) {
        return Math.max(count * type.extent(), (count - 1) * type.extent() + type.trueLowerBound() + type.trueExtent());
    }
}
