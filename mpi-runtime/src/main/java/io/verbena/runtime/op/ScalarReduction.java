package io.verbena.runtime.op;

import io.verbena.platform.memory.Memory;
import io.verbena.runtime.datatype.Predefined;
import io.verbena.runtime.datatype.TypeMap;
import io.verbena.runtime.error.ErrorClass;
import io.verbena.runtime.error.MpiError;
import java.util.EnumSet;
import java.util.Objects;
import java.util.Set;
import java.util.function.DoubleBinaryOperator;
import java.util.function.IntBinaryOperator;
import java.util.function.LongBinaryOperator;

/** A user's function of two numbers, applied to each primitive of a datatype. */
public final class ScalarReduction implements ReduceOp {
    private final Set<Predefined> accepted;
    private final boolean commutative;
    private final Combiner combiner;

    /** Combines values in the form that {@link Scalars} gives them. */
    private interface Combiner {
        long combine(Predefined type, long a, long b);
    }

    private ScalarReduction(Set<Predefined> accepted, boolean commutative, Combiner combiner) {
        this.accepted = accepted;
        this.commutative = commutative;
        this.combiner = combiner;
    }

    public static ReduceOp ofInts(IntBinaryOperator function, boolean commutative) {
        return new ScalarReduction(
                EnumSet.of(Predefined.BYTE, Predefined.CHAR, Predefined.SHORT, Predefined.INT),
                commutative,
                (type, a, b) -> function.applyAsInt((int) a, (int) b));
    }

    public static ReduceOp ofLongs(LongBinaryOperator function, boolean commutative) {
        return new ScalarReduction(
                EnumSet.of(Predefined.LONG), commutative, (type, a, b) -> function.applyAsLong(a, b));
    }

    public static ReduceOp ofDoubles(DoubleBinaryOperator function, boolean commutative) {
        return new ScalarReduction(
                EnumSet.of(Predefined.FLOAT, Predefined.DOUBLE),
                commutative,
                (type, a, b) -> type == Predefined.DOUBLE
                        ? Double.doubleToRawLongBits(
                                function.applyAsDouble(Double.longBitsToDouble(a), Double.longBitsToDouble(b)))
                        : Float.floatToRawIntBits((float)
                                function.applyAsDouble(Float.intBitsToFloat((int) a), Float.intBitsToFloat((int) b))));
    }

    @Override
    public boolean isCommutative() {
        return commutative;
    }

    @Override
    public void check(TypeMap type) {
        if (!accepted.contains(type.uniform())) {
            throw new MpiError(ErrorClass.OP, "this operation takes only datatypes made of one of " + accepted);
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
        Predefined element = Objects.requireNonNull(type.uniform());
        for (long at = 0; at < count * type.size(); at += element.size()) {
            long a = Scalars.read(element, left, leftOffset + at);
            long b = Scalars.read(element, right, rightOffset + at);
            Scalars.write(element, out, outOffset + at, combine(element, a, b));
        }
    }

    private long combine(Predefined type, long a, long b) {
        try {
            return combiner.combine(type, a, b);
        } catch (RuntimeException e) {
            throw BufferReduction.failure(e);
        }
    }
}
