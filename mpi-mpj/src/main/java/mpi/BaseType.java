package mpi;

import io.verbena.platform.jit.Hot;
import io.verbena.platform.jit.Inline;
import io.verbena.runtime.datatype.Predefined;
import mpjbuf.Type;
import org.jspecify.annotations.Nullable;

/** What the array of a datatype holds. The order is that of the public codes. */
@Hot
enum BaseType {
    NULL(Type.UNDEFINED, null, void.class),
    BYTE(Type.BYTE, Predefined.BYTE, byte.class),
    CHAR(Type.CHAR, Predefined.CHAR, char.class),
    SHORT(Type.SHORT, Predefined.SHORT, short.class),
    BOOLEAN(Type.BOOLEAN, Predefined.BOOLEAN, boolean.class),
    INT(Type.INT, Predefined.INT, int.class),
    LONG(Type.LONG, Predefined.LONG, long.class),
    FLOAT(Type.FLOAT, Predefined.FLOAT, float.class),
    DOUBLE(Type.DOUBLE, Predefined.DOUBLE, double.class),
    PACKED(Type.UNDEFINED, null, void.class),
    LB(Type.UNDEFINED, null, void.class),
    UB(Type.UNDEFINED, null, void.class),
    OBJECT(Type.OBJECT, null, Object.class);

    @SuppressWarnings("ImmutableEnumChecker")
    final Type section;

    final Class<?> element;

    /** Null unless the elements are primitives. */
    final @Nullable Predefined primitive;

    /** The bytes of an element in a type map, where an object counts as one. */
    final int width;

    BaseType(Type section, @Nullable Predefined primitive, Class<?> element) {
        this.section = section;
        this.primitive = primitive;
        this.element = element;
        width = primitive == null ? 1 : primitive.size();
    }

    /** Whether its messages are serialised. */
    @Inline
    boolean isSerial() {
        return this == OBJECT || this == PACKED;
    }

    boolean hasData() {
        return primitive != null || isSerial();
    }
}
