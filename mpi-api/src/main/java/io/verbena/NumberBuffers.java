package io.verbena;

import io.verbena.platform.jit.Cold;
import io.verbena.platform.jit.Hot;
import io.verbena.platform.jit.Inline;
import io.verbena.platform.memory.ArrayTails;
import io.verbena.runtime.error.ErrorClass;
import io.verbena.runtime.error.MpiError;
import io.verbena.runtime.value.Parcel;
import io.verbena.runtime.value.ValueKind;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodType;
import java.lang.reflect.Array;
import java.nio.Buffer;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Tells what holds primitives, and of which kind: arrays, slices and segments, which travel as they are, and boxes. */
@Hot(onFirstUse = true)
final class NumberBuffers {
    private NumberBuffers() {}

    /** Null unless it is an array, a slice or a segment. */
    @Inline
    static @Nullable ValueKind kindOf(@Nullable Object value) {
        if (value instanceof double[]) {
            return ValueKind.DOUBLES;
        }
        return value instanceof Slice slice ? slice.kind : otherKindOf(value);
    }

    @Hot
    private static @Nullable ValueKind otherKindOf(@Nullable Object value) {
        ValueKind kind = arrayKindOf(value);
        return kind == null && value instanceof MemorySegment ? ValueKind.SEGMENT : kind;
    }

    @Hot
    static @Nullable ValueKind arrayKindOf(@Nullable Object value) {
        if (value instanceof double[]) {
            return ValueKind.DOUBLES;
        } else if (value instanceof int[]) {
            return ValueKind.INTS;
        } else if (value instanceof byte[]) {
            return ValueKind.BYTES;
        } else if (value instanceof long[]) {
            return ValueKind.LONGS;
        } else if (value instanceof float[]) {
            return ValueKind.FLOATS;
        } else if (value instanceof short[]) {
            return ValueKind.SHORTS;
        } else if (value instanceof char[]) {
            return ValueKind.CHARS;
        }
        return value instanceof boolean[] ? ValueKind.BOOLEANS : null;
    }

    /** Like {@link #kindOf}, for an argument that must be one of those. */
    @Inline
    static ValueKind requireKind(@Nullable Object buffer) {
        ValueKind kind = kindOf(buffer);
        if (kind == null) {
            throw notAContainer(buffer);
        }
        return kind;
    }

    @Cold
    private static MpiError notAContainer(@Nullable Object buffer) {
        return new MpiError(
                ErrorClass.BUFFER,
                "this call needs a primitive array, a Slice or a MemorySegment, and got " + nameOf(buffer));
    }

    /** The elements of what {@link #kindOf} knows. Reflection would be a native call until C2 has compiled it. */
    @Hot
    static long countOf(Object container) {
        if (container instanceof double[] array) {
            return array.length;
        } else if (container instanceof Slice slice) {
            return slice.count;
        } else if (container instanceof int[] array) {
            return array.length;
        } else if (container instanceof byte[] array) {
            return array.length;
        } else if (container instanceof long[] array) {
            return array.length;
        } else if (container instanceof float[] array) {
            return array.length;
        }
        return container instanceof MemorySegment segment ? segment.byteSize() : Array.getLength(container);
    }

    /** The buffer that the runtime takes for it. */
    static Object dataOf(Object container) {
        return container instanceof Slice slice ? slice.data : container;
    }

    /** A range of an array or a segment. */
    static Parcel range(Object whole, long from, long to) {
        ValueKind kind = requireKind(whole);
        Object data = dataOf(whole);
        Object tail = data instanceof MemorySegment segment
                ? segment.asSlice(from * kind.width)
                : data instanceof Buffer view
                        ? view.slice((int) from, view.capacity() - (int) from)
                        : data instanceof ArrayTails.OfBooleans flags
                                ? ArrayTails.of(flags.array, flags.offset + (int) from)
                                : ArrayTails.of(data, (int) from);
        return new Parcel(kind, Objects.requireNonNull(tail), to - from);
    }

    /** The kind of a primitive class or of its box; else null. */
    @Hot
    static @Nullable ValueKind findScalarKind(Class<?> type) {
        if (type == Double.class || type == double.class) {
            return ValueKind.DOUBLE;
        } else if (type == Integer.class || type == int.class) {
            return ValueKind.INT;
        } else if (type == Long.class || type == long.class) {
            return ValueKind.LONG;
        } else if (type == Boolean.class || type == boolean.class) {
            return ValueKind.BOOLEAN;
        } else if (type == Float.class || type == float.class) {
            return ValueKind.FLOAT;
        } else if (type == Byte.class || type == byte.class) {
            return ValueKind.BYTE;
        } else if (type == Short.class || type == short.class) {
            return ValueKind.SHORT;
        }
        return type == Character.class || type == char.class ? ValueKind.CHAR : null;
    }

    static ValueKind scalarKindOf(Class<?> primitive) {
        return Objects.requireNonNull(findScalarKind(primitive));
    }

    /** The box whose bits these are. */
    static Object box(ValueKind kind, long bits) {
        return switch (kind) {
            case BOOLEAN -> bits != 0;
            case BYTE -> (byte) bits;
            case CHAR -> (char) bits;
            case SHORT -> (short) bits;
            case INT -> (int) bits;
            case FLOAT -> Float.intBitsToFloat((int) bits);
            case DOUBLE -> Double.longBitsToDouble(bits);
            default -> (Object) bits;
        };
    }

    /** Such as "a double[]" or "null". */
    static String nameOf(@Nullable Object value) {
        if (value == null) {
            return "null";
        }
        ValueKind kind = kindOf(value);
        return nameOfClass(kind != null ? kind.javaClass : value.getClass());
    }

    static String nameOfClass(Class<?> type) {
        String name = MethodType.methodType(type).unwrap().returnType().getTypeName();
        return ("aeiouAEIOU".indexOf(name.charAt(0)) >= 0 ? "an " : "a ") + name;
    }
}
