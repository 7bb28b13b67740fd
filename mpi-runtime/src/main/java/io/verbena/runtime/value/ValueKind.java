package io.verbena.runtime.value;

import io.verbena.platform.jit.Hot;
import io.verbena.runtime.datatype.Predefined;
import io.verbena.runtime.datatype.TypeMap;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.reflect.Array;

/** What a message of values holds. The ordinal travels in its {@link Frame}. */
@Hot(onFirstUse = true)
@SuppressWarnings("ImmutableEnumChecker") // Predefined type maps never change.
public enum ValueKind {
    BOOLEAN(boolean.class, boolean.class, Predefined.BOOLEAN),
    BYTE(byte.class, byte.class, Predefined.BYTE),
    CHAR(char.class, char.class, Predefined.CHAR),
    SHORT(short.class, short.class, Predefined.SHORT),
    INT(int.class, int.class, Predefined.INT),
    LONG(long.class, long.class, Predefined.LONG),
    FLOAT(float.class, float.class, Predefined.FLOAT),
    DOUBLE(double.class, double.class, Predefined.DOUBLE),
    BOOLEANS(boolean[].class, boolean.class, Predefined.BOOLEAN),
    BYTES(byte[].class, byte.class, Predefined.BYTE),
    CHARS(char[].class, char.class, Predefined.CHAR),
    SHORTS(short[].class, short.class, Predefined.SHORT),
    INTS(int[].class, int.class, Predefined.INT),
    LONGS(long[].class, long.class, Predefined.LONG),
    FLOATS(float[].class, float.class, Predefined.FLOAT),
    DOUBLES(double[].class, double.class, Predefined.DOUBLE),
    SEGMENT(MemorySegment.class, byte.class, Predefined.BYTE),
    NULL(Void.class, byte.class, Predefined.BYTE),
    /** The API's encoding of an object, after a {@linkplain Seals seal}. */
    OBJECT(Object.class, byte.class, Predefined.BYTE),
    /** Stands for a value that could not be had, so that its receivers fail instead of wait. */
    FAILURE(Void.class, byte.class, Predefined.BYTE);

    static final ValueKind[] ALL = values();

    private static final int CACHE_LINE = 64;

    /** The class that the sender passed. */
    public final Class<?> javaClass;

    public final Class<?> element;
    public final TypeMap type;

    /** The bytes of one element. */
    public final int width;

    /** Whether it is one primitive, and no array. */
    public final boolean scalar;

    @SuppressWarnings("EnumOrdinal")
    final int code = ordinal();

    ValueKind(Class<?> javaClass, Class<?> element, Predefined predefined) {
        this.javaClass = javaClass;
        this.element = element;
        type = TypeMap.of(predefined);
        width = predefined.size();
        scalar = javaClass == element;
    }

    /** A new array or segment for so many elements. */
    @Hot
    public Object allocate(long count) {
        if (this == SEGMENT) {
            return Arena.ofAuto().allocate(count, CACHE_LINE);
        }
        if (count > Integer.MAX_VALUE) {
            throw new OutOfMemoryError("no array has " + count + " elements");
        }
        // Reflection is a native call until C2 has compiled it.
        return element == double.class
                ? new double[(int) count]
                : element == int.class
                        ? new int[(int) count]
                        : element == byte.class ? new byte[(int) count] : Array.newInstance(element, (int) count);
    }
}
