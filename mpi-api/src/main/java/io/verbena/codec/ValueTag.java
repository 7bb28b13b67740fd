package io.verbena.codec;

import io.verbena.platform.jit.Hot;
import org.jspecify.annotations.Nullable;

/** The byte that comes before a value, and says what follows. */
@Hot(onFirstUse = true)
final class ValueTag {
    // The primitive types also name the elements of arrays and the components of records.
    static final int BOOLEAN = 0;
    static final int BYTE = 1;
    static final int SHORT = 2;
    static final int CHAR = 3;
    static final int INT = 4;
    static final int FLOAT = 5;
    static final int LONG = 6;
    static final int DOUBLE = 7;

    /** Plus the type of the elements. A count and the elements follow. */
    static final int PRIMITIVE_ARRAY = 8;

    /** Stands among the arrays, as one of bytes. */
    static final int SEGMENT = 16;

    static final int NULL = 17;
    static final int LATIN1_STRING = 18;
    static final int UTF16_STRING = 19;

    /** The number of an object that has come before. */
    static final int REFERENCE = 20;

    /** A {@link ClassShape}, and what that writes. */
    static final int SHAPED = 21;

    /** In place of the elements of a sequence: one {@link RecordShape}, and the components of every element. */
    static final int PACKED = 22;

    /** The next object of the message's stream of Java's serialisation. */
    static final int SERIALIZED = 23;

    /** A length, and the bytes of the user's serializer. */
    static final int PLUGGED = 24;

    /** Plus a kind of {@link ContainerCodec}. */
    static final int CONTAINER = 32;

    static final int NONE = -1;

    private ValueTag() {}

    /** The tag of a primitive type, or else {@link #NONE}. */
    static int ofPrimitive(@Nullable Class<?> type) {
        for (int tag = BOOLEAN; tag <= DOUBLE; tag++) {
            if (type == primitive(tag)) {
                return tag;
            }
        }
        return NONE;
    }

    static Class<?> primitive(int tag) {
        return switch (tag) {
            case BOOLEAN -> boolean.class;
            case BYTE -> byte.class;
            case SHORT -> short.class;
            case CHAR -> char.class;
            case INT -> int.class;
            case FLOAT -> float.class;
            case LONG -> long.class;
            default -> double.class;
        };
    }

    /** The bytes that a primitive takes. */
    static int width(int tag) {
        return 1 << (tag >> 1);
    }
}
