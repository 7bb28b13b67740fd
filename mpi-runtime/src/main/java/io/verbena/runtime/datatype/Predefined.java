package io.verbena.runtime.datatype;

import io.verbena.platform.memory.Primitives;
import org.jspecify.annotations.Nullable;

/** The predefined datatypes. {@link TypeMap#of} gives the type map of each. */
public enum Predefined {
    BYTE(1),
    CHAR(2),
    SHORT(2),
    BOOLEAN(1),
    INT(4),
    LONG(8),
    FLOAT(4),
    DOUBLE(8),
    PACKED(1),
    INT2(8),
    SHORT_INT(6),
    LONG_INT(12),
    FLOAT_INT(8),
    DOUBLE_INT(12),
    FLOAT_COMPLEX(8),
    DOUBLE_COMPLEX(16);

    private final int size;

    Predefined(int size) {
        this.size = size;
    }

    /** Bytes of data in one element, without padding. */
    public int size() {
        return size;
    }

    /** Whether this is one of Java's primitives. */
    @SuppressWarnings("EnumOrdinal")
    public boolean isPrimitive() {
        return ordinal() <= DOUBLE.ordinal();
    }

    /** The type of the value in a (value, index) pair; null if this is no such pair. */
    public @Nullable Predefined pairValue() {
        return switch (this) {
            case INT2 -> INT;
            case SHORT_INT -> SHORT;
            case LONG_INT -> LONG;
            case FLOAT_INT -> FLOAT;
            case DOUBLE_INT -> DOUBLE;
            default -> null;
        };
    }

    /** The {@link Primitives} that this type is made of. */
    public int primitives() {
        return switch (this) {
            case BYTE, PACKED -> 0;
            case BOOLEAN -> Primitives.BOOLEAN;
            case CHAR -> Primitives.CHAR;
            case SHORT -> Primitives.SHORT;
            case INT, INT2 -> Primitives.INT;
            case LONG -> Primitives.LONG;
            case FLOAT, FLOAT_COMPLEX -> Primitives.FLOAT;
            case DOUBLE, DOUBLE_COMPLEX -> Primitives.DOUBLE;
            case SHORT_INT -> Primitives.SHORT | Primitives.INT;
            case LONG_INT -> Primitives.LONG | Primitives.INT;
            case FLOAT_INT -> Primitives.FLOAT | Primitives.INT;
            case DOUBLE_INT -> Primitives.DOUBLE | Primitives.INT;
        };
    }

    /** The Java primitive that holds this type in an array. */
    public Predefined base() {
        return switch (this) {
            case PACKED, INT2, SHORT_INT, LONG_INT, FLOAT_INT, DOUBLE_INT -> BYTE;
            case FLOAT_COMPLEX -> FLOAT;
            case DOUBLE_COMPLEX -> DOUBLE;
            default -> this;
        };
    }
}
