package io.verbena;

import io.verbena.platform.jit.Cold;
import io.verbena.platform.jit.Hot;
import io.verbena.platform.jit.Inline;
import io.verbena.runtime.error.ErrorClass;
import io.verbena.runtime.error.MpiError;
import io.verbena.runtime.op.PredefinedOp;
import io.verbena.runtime.value.ValueKind;
import org.jspecify.annotations.Nullable;

/** The built-in ways to combine numbers, or arrays of them element by element. For anything else, pass a lambda. */
@Hot(onFirstUse = true)
public enum Reduction {
    /** The sum. */
    SUM(PredefinedOp.SUM, PredefinedOp.SUM, null),
    /** The product. */
    PRODUCT(PredefinedOp.PROD, PredefinedOp.PROD, null),
    /** The smallest. */
    MIN(PredefinedOp.MIN, PredefinedOp.MIN, PredefinedOp.LAND),
    /** The largest. */
    MAX(PredefinedOp.MAX, PredefinedOp.MAX, PredefinedOp.LOR),
    /** Java's {@code &}, on integers and booleans. */
    AND(PredefinedOp.BAND, null, PredefinedOp.LAND),
    /** Java's {@code |}, on integers and booleans. */
    OR(PredefinedOp.BOR, null, PredefinedOp.LOR),
    /** Java's {@code ^}, on integers and booleans. */
    XOR(PredefinedOp.BXOR, null, PredefinedOp.LXOR);

    private final PredefinedOp ofIntegers;
    private final @Nullable PredefinedOp ofFractions;
    private final @Nullable PredefinedOp ofBooleans;

    Reduction(PredefinedOp ofIntegers, @Nullable PredefinedOp ofFractions, @Nullable PredefinedOp ofBooleans) {
        this.ofIntegers = ofIntegers;
        this.ofFractions = ofFractions;
        this.ofBooleans = ofBooleans;
    }

    @Inline
    PredefinedOp on(ValueKind kind) {
        Class<?> element = kind.element;
        PredefinedOp op = element == double.class || element == float.class
                ? ofFractions
                : element == boolean.class ? ofBooleans : ofIntegers;
        if (op == null || kind == ValueKind.SEGMENT) {
            throw undefined(kind);
        }
        return op;
    }

    @Cold
    private MpiError undefined(ValueKind kind) {
        return new MpiError(
                ErrorClass.OP,
                kind == ValueKind.SEGMENT
                        ? "a segment does not say what its numbers are; pass Slice.of(segment, ValueLayout.JAVA_DOUBLE) or the like"
                        : "Reduction." + this + " is not defined for " + kind.element + "; pass a lambda");
    }

    /** The element that changes no other, boxed. */
    Object identity(Class<?> element) {
        if (element == boolean.class) {
            return this == AND || this == MIN;
        }
        if (element == double.class || element == float.class) {
            float value = this == MIN
                    ? Float.POSITIVE_INFINITY
                    : this == MAX ? Float.NEGATIVE_INFINITY : this == PRODUCT ? 1 : 0;
            return element == float.class ? (Object) value : (Object) (double) value;
        }
        ValueKind kind = NumberBuffers.scalarKindOf(element);
        long largest =
                element == char.class ? Character.MAX_VALUE : Long.MAX_VALUE >> (Long.SIZE - Byte.SIZE * kind.width);
        return NumberBuffers.box(
                kind,
                switch (this) {
                    case SUM, OR, XOR -> 0;
                    case PRODUCT -> 1;
                    case AND -> -1;
                    case MIN -> largest;
                    case MAX -> ~largest;
                });
    }
}
