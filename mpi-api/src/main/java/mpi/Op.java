package mpi;

import io.verbena.platform.jit.Inline;
import io.verbena.runtime.datatype.Predefined;
import io.verbena.runtime.datatype.TypeMap;
import io.verbena.runtime.error.ErrorClass;
import io.verbena.runtime.error.MpiError;
import io.verbena.runtime.op.BufferReduction;
import io.verbena.runtime.op.PredefinedOp;
import io.verbena.runtime.op.ReduceOp;
import io.verbena.runtime.op.ScalarReduction;
import java.nio.ByteBuffer;
import java.util.Objects;
import java.util.function.DoubleBinaryOperator;
import java.util.function.IntBinaryOperator;
import java.util.function.LongBinaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A reduction operation: a predefined one such as {@code MPI.SUM}, a {@link UserFunction}, or a lambda, as in
 * {@code Op.ofDoubles(Math::hypot, true)}. A user's operation must be associative, and can be made before Init.
 */
public final class Op implements Freeable {
    /** Null if this is a {@link UserFunction}, which needs the datatype's handle first. */
    private final @Nullable ReduceOp reduction;

    private final @Nullable UserFunction function;
    private final boolean commutative;
    private boolean freed;

    /** A type that the operation is known to take. */
    private @Nullable TypeMap lastChecked;

    /** The function as it was last bound, so that a loop of reductions allocates nothing. */
    private @Nullable Binding binding;

    private record Binding(Datatype type, TypeMap map, ReduceOp reduction) {}

    /** The lambda form of {@link UserFunction#call(ByteBuffer, ByteBuffer, int, Datatype)}. */
    @FunctionalInterface
    public interface BufferFunction {
        /** Leaves {@code in op inOut} in {@code inOut}, for {@code count} elements. */
        void call(ByteBuffer in, ByteBuffer inOut, int count, Datatype type) throws MPIException;
    }

    /**
     * Makes an operation of a function.
     *
     * @param commute whether the operands may be swapped; if not, ranks are combined in order
     */
    public Op(UserFunction function, boolean commute) {
        this.reduction = null;
        this.function = Objects.requireNonNull(function, "function");
        this.commutative = commute;
    }

    Op(ReduceOp reduction) {
        this.reduction = reduction;
        this.function = null;
        this.commutative = reduction.isCommutative();
    }

    /** Makes an operation on whole buffers of any datatype. */
    public static Op of(BufferFunction function, boolean commute) {
        return new Op(new LambdaFunction(Objects.requireNonNull(function, "function")), commute);
    }

    /** Makes an operation on each {@code INT}, {@code SHORT}, {@code CHAR} or {@code BYTE} of a datatype. */
    public static Op ofInts(IntBinaryOperator function, boolean commute) {
        return new Op(ScalarReduction.ofInts(Objects.requireNonNull(function, "function"), commute));
    }

    /** Makes an operation on each {@code LONG} of a datatype. */
    public static Op ofLongs(LongBinaryOperator function, boolean commute) {
        return new Op(ScalarReduction.ofLongs(Objects.requireNonNull(function, "function"), commute));
    }

    /** Makes an operation on each {@code DOUBLE} or {@code FLOAT} of a datatype. */
    public static Op ofDoubles(DoubleBinaryOperator function, boolean commute) {
        return new Op(ScalarReduction.ofDoubles(Objects.requireNonNull(function, "function"), commute));
    }

    /** The reduction, if it is known to suit a type map; else null. */
    @SuppressWarnings("ReferenceEquality") // A type map is the same only as an object.
    @Inline
    static @Nullable ReduceOp knownFor(@Nullable Op op, @Nullable TypeMap map) {
        return op != null && map != null && map == op.lastChecked && !op.freed ? op.reduction : null;
    }

    /** The reduction that this stands for on a datatype, which it checks. */
    static ReduceOp reductionOf(@Nullable Op op, Datatype type) {
        Op live = live(op);
        TypeMap map = Datatype.mapOf(type);
        ReduceOp reduction = live.reduction != null ? live.reduction : live.recentlyBoundTo(type, map);
        reduction.check(map);
        live.lastChecked = map;
        return reduction;
    }

    /** The operation of an accumulating call on a window. Throws {@link MpiError}. */
    static PredefinedOp predefinedOf(@Nullable Op op) {
        if (live(op).reduction instanceof PredefinedOp predefined) {
            return predefined;
        }
        throw new MpiError(ErrorClass.OP, "windows accumulate only with the predefined operations");
    }

    private static Op live(@Nullable Op op) {
        Op given = Arguments.given(op, ErrorClass.OP, "the operation");
        if (given.freed) {
            throw new MpiError(ErrorClass.OP, "the operation has been freed");
        }
        return given;
    }

    private ReduceOp recentlyBoundTo(Datatype type, TypeMap map) {
        Binding last = binding;
        if (last == null || !last.type.equals(type) || !last.map.equals(map)) {
            last = new Binding(type, map, boundTo(type));
            binding = last;
        }
        return last.reduction;
    }

    private ReduceOp boundTo(Datatype type) {
        UserFunction user = Objects.requireNonNull(function);
        Datatype spare = type.newHandle();
        boolean arraysOnly = Datatype.mapOf(type).base() == Predefined.BOOLEAN && !(user instanceof LambdaFunction);
        return new BufferReduction(
                (in, inOut, count) -> {
                    // The function may compare handles, but the user may also free this one under a pending request.
                    Datatype handle = type.isNull() ? spare : type;
                    if (arraysOnly) {
                        ArrayCalls.call(user, in, inOut, count, handle);
                    } else {
                        user.call(in, inOut, count, handle);
                    }
                },
                commutative);
    }

    /** Tells whether the operands may be swapped. */
    public boolean isCommutative() {
        return commutative;
    }

    /** Tells whether the operation has been freed. */
    public boolean isNull() {
        return freed;
    }

    /** Frees a user's operation. Requests that use it go on. */
    @Override
    public void free() throws MPIException {
        try {
            if (live(this).reduction instanceof PredefinedOp) {
                throw new MpiError(ErrorClass.OP, "a predefined operation cannot be freed");
            }
            freed = true;
        } catch (MpiError e) {
            throw Calls.raise(e);
        }
    }

    /** Frees the operation, unless it is predefined or freed already. */
    @Override
    public void close() {
        freed = !(reduction instanceof PredefinedOp);
    }

    private static final class LambdaFunction extends UserFunction {
        private final BufferFunction lambda;

        LambdaFunction(BufferFunction lambda) {
            this.lambda = lambda;
        }

        @Override
        public void call(ByteBuffer in, ByteBuffer inOut, int count, Datatype type) throws MPIException {
            lambda.call(in, inOut, count, type);
        }
    }
}
