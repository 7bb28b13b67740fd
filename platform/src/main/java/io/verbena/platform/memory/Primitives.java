package io.verbena.platform.memory;

import io.verbena.platform.jit.Inline;
import java.lang.foreign.MemorySegment;
import java.nio.Buffer;
import java.nio.ByteOrder;
import java.nio.CharBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;
import org.jspecify.annotations.Nullable;

/**
 * Sets of Java's primitive types, as bits. {@code byte} has none, since bytes fit any buffer. Types are
 * told apart by chains of tests, since a pattern switch takes milliseconds to link.
 */
public final class Primitives {
    public static final int BOOLEAN = 1;
    public static final int CHAR = 1 << 1;
    public static final int SHORT = 1 << 2;
    public static final int INT = 1 << 3;
    public static final int LONG = 1 << 4;
    public static final int FLOAT = 1 << 5;
    public static final int DOUBLE = 1 << 6;

    /** What bytes and segments may hold. */
    public static final int ALL = (1 << 7) - 1;

    /** The names of the datatypes, by bit. */
    private static final String[] NAMES = {"BOOLEAN", "CHAR", "SHORT", "INT", "LONG", "FLOAT", "DOUBLE"};

    private Primitives() {}

    /** The types that a user's buffer may hold. */
    @Inline
    public static int heldBy(@Nullable Object buffer) {
        if (buffer instanceof DoubleBuffer || buffer instanceof double[]) {
            return DOUBLE;
        }
        if (buffer instanceof IntBuffer || buffer instanceof int[]) {
            return INT;
        }
        if (buffer instanceof LongBuffer || buffer instanceof long[]) {
            return LONG;
        }
        if (buffer instanceof FloatBuffer || buffer instanceof float[]) {
            return FLOAT;
        }
        if (buffer instanceof ShortBuffer || buffer instanceof short[]) {
            return SHORT;
        }
        if (buffer instanceof CharBuffer || buffer instanceof char[]) {
            return CHAR;
        }
        return areBooleans(buffer) ? BOOLEAN : ALL;
    }

    /** Whether a buffer is a {@code boolean[]} or its tail, which no {@link Memory} can describe. */
    @Inline
    public static boolean areBooleans(@Nullable Object buffer) {
        return buffer instanceof boolean[] || buffer instanceof ArrayTails.OfBooleans;
    }

    /** The bytes in one element of a buffer that {@linkplain #heldBy holds} these types. */
    public static int widthOf(int held) {
        return switch (held) {
            case DOUBLE, LONG -> Long.BYTES;
            case INT, FLOAT -> Integer.BYTES;
            case SHORT, CHAR -> Short.BYTES;
            default -> 1;
        };
    }

    /** The name of the datatype of the first type in a set that is not empty, such as {@code MPI.INT}. */
    public static String nameOfFirst(int types) {
        return "MPI." + NAMES[Integer.numberOfTrailingZeros(types)];
    }

    /** Whether a typed buffer keeps its values in the byte order that is not this machine's. */
    @Inline
    static boolean isSwapped(Buffer buffer, int held) {
        ByteOrder order = switch (held) {
            case DOUBLE -> ((DoubleBuffer) buffer).order();
            case INT -> ((IntBuffer) buffer).order();
            case LONG -> ((LongBuffer) buffer).order();
            case FLOAT -> ((FloatBuffer) buffer).order();
            case SHORT -> ((ShortBuffer) buffer).order();
            case CHAR -> ((CharBuffer) buffer).order();
            default -> ByteOrder.nativeOrder();
        };
        return order != ByteOrder.nativeOrder();
    }

    /** An array's bytes; -1 for a {@code boolean[]}, which cannot be a segment, and for what is no primitive array. */
    @Inline
    static long sizeOf(Object array) {
        if (array instanceof double[] doubles) {
            return (long) doubles.length * Double.BYTES;
        }
        if (array instanceof int[] ints) {
            return (long) ints.length * Integer.BYTES;
        }
        if (array instanceof byte[] bytes) {
            return bytes.length;
        }
        if (array instanceof long[] longs) {
            return (long) longs.length * Long.BYTES;
        }
        if (array instanceof float[] floats) {
            return (long) floats.length * Float.BYTES;
        }
        if (array instanceof short[] shorts) {
            return (long) shorts.length * Short.BYTES;
        }
        return array instanceof char[] chars ? (long) chars.length * Character.BYTES : -1;
    }

    /** For an array that has a size. */
    static MemorySegment segmentOf(Object array) {
        if (array instanceof double[] doubles) {
            return MemorySegment.ofArray(doubles);
        }
        if (array instanceof int[] ints) {
            return MemorySegment.ofArray(ints);
        }
        if (array instanceof byte[] bytes) {
            return MemorySegment.ofArray(bytes);
        }
        if (array instanceof long[] longs) {
            return MemorySegment.ofArray(longs);
        }
        if (array instanceof float[] floats) {
            return MemorySegment.ofArray(floats);
        }
        return array instanceof short[] shorts ? MemorySegment.ofArray(shorts) : MemorySegment.ofArray((char[]) array);
    }
}
