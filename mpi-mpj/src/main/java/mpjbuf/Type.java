package mpjbuf;

/** The type of the elements in a section of a {@link Buffer}, or in a message. */
public final class Type {
    /** Java's {@code byte}. */
    public static final Type BYTE = new Type(0, "BYTE");

    /** Java's {@code char}. */
    public static final Type CHAR = new Type(1, "CHAR");

    /** Java's {@code short}. */
    public static final Type SHORT = new Type(2, "SHORT");

    /** Java's {@code boolean}. */
    public static final Type BOOLEAN = new Type(3, "BOOLEAN");

    /** Java's {@code int}. */
    public static final Type INT = new Type(4, "INT");

    /** Java's {@code long}. */
    public static final Type LONG = new Type(5, "LONG");

    /** Java's {@code float}. */
    public static final Type FLOAT = new Type(6, "FLOAT");

    /** Java's {@code double}. */
    public static final Type DOUBLE = new Type(7, "DOUBLE");

    /** Serializable objects. */
    public static final Type OBJECT = new Type(8, "OBJECT");

    /** No type. */
    public static final Type UNDEFINED = new Type(-1, "UNDEFINED");

    private static final Type[] BY_CODE = {BYTE, CHAR, SHORT, BOOLEAN, INT, LONG, FLOAT, DOUBLE, OBJECT};

    private final int code;
    private final String name;

    private Type(int code, String name) {
        this.code = code;
        this.name = name;
    }

    /** The number that stands for it in a section's header. */
    public int getCode() {
        return code;
    }

    /** The type with a code, or {@link #UNDEFINED}. */
    public static Type getType(int code) {
        return code >= 0 && code < BY_CODE.length ? BY_CODE[code] : UNDEFINED;
    }

    @Override
    public String toString() {
        return name;
    }
}
