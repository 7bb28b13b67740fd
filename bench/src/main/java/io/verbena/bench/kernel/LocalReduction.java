package io.verbena.bench.kernel;

import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Locale;
import java.util.function.IntUnaryOperator;
import mpi.Comm;
import mpi.Datatype;
import mpi.MPI;
import mpi.MPIException;
import mpi.Op;

/** One predefined operation on one predefined type, with no other process. */
final class LocalReduction implements Kernel {
    private final String opName;
    private final Op op;
    private final Element element;
    private final int count;
    private final Object in;
    private final Object inOut;

    /** The operation and the type are named as in {@code sum} and {@code double_complex}. */
    LocalReduction(Storage storage, String opName, String typeName, int bytes) throws MPIException {
        this.opName = opName;
        op = switch (opName) {
            case "sum" -> MPI.SUM;
            case "prod" -> MPI.PROD;
            case "max" -> MPI.MAX;
            case "min" -> MPI.MIN;
            case "band" -> MPI.BAND;
            case "bor" -> MPI.BOR;
            case "bxor" -> MPI.BXOR;
            case "land" -> MPI.LAND;
            case "lor" -> MPI.LOR;
            case "lxor" -> MPI.LXOR;
            case "maxloc" -> MPI.MAXLOC;
            case "minloc" -> MPI.MINLOC;
            default -> throw new IllegalArgumentException("there is no operation " + opName);
        };
        element = Element.valueOf(typeName.toUpperCase(Locale.ROOT));
        count = bytes / element.extent;
        in = element.allocate(storage, bytes);
        inOut = element.allocate(storage, bytes);
        // Zeros and ones, or complex units, so that no product overflows however often it is taken.
        fill(in, part -> part % 2);
        fill(inOut, part -> part % 5);
    }

    @Override
    public double run(long repeats) throws MPIException {
        Datatype type = element.type;
        for (long i = 0; i < repeats; i++) {
            Comm.reduceLocal(in, inOut, count, type, op);
        }
        return (double) repeats;
    }

    @Override
    public void check() throws MPIException {
        int most = element == Element.BOOLEAN ? 1 : Integer.MAX_VALUE;
        IntUnaryOperator left = part -> Math.min(part % 7, most);
        IntUnaryOperator right = part -> Math.min(part % 5, most);
        fill(in, left);
        fill(inOut, right);
        run(1);
        for (int part = 0; part < count * element.parts; part++) {
            Values.require(element.get(inOut, part) == expected(left, right, part), part);
        }
    }

    private void fill(Object operand, IntUnaryOperator values) {
        for (int part = 0; part < count * element.parts; part++) {
            element.set(operand, part, values.applyAsInt(part));
        }
    }

    private int expected(IntUnaryOperator left, IntUnaryOperator right, int part) {
        int first = part - part % element.parts;
        int a = left.applyAsInt(first);
        int b = right.applyAsInt(first);
        int nextA = left.applyAsInt(first + 1);
        int nextB = right.applyAsInt(first + 1);
        return switch (opName) {
            case "sum" -> left.applyAsInt(part) + right.applyAsInt(part);
            case "prod" -> element.parts == 1 ? a * b : part == first ? a * b - nextA * nextB : a * nextB + nextA * b;
            case "max" -> Math.max(a, b);
            case "min" -> Math.min(a, b);
            case "band" -> a & b;
            case "bor" -> a | b;
            case "bxor" -> a ^ b;
            case "land" -> a != 0 && b != 0 ? 1 : 0;
            case "lor" -> a != 0 || b != 0 ? 1 : 0;
            case "lxor" -> (a != 0) != (b != 0) ? 1 : 0;
            default -> {
                boolean takesLeft = a == b ? nextA < nextB : (a > b) == opName.equals("maxloc");
                yield (takesLeft ? left : right).applyAsInt(part);
            }
        };
    }

    /** A type, whose element has one part, or two: a real and an imaginary one, or a value and an index. */
    @SuppressWarnings("ImmutableEnumChecker") // Predefined datatypes never change.
    private enum Element {
        BOOLEAN(MPI.BOOLEAN, boolean.class, 1, 1),
        BYTE(MPI.BYTE, byte.class, 1, 1),
        CHAR(MPI.CHAR, char.class, 2, 1),
        SHORT(MPI.SHORT, short.class, 2, 1),
        INT(MPI.INT, int.class, 4, 1),
        LONG(MPI.LONG, long.class, 8, 1),
        FLOAT(MPI.FLOAT, float.class, 4, 1),
        DOUBLE(MPI.DOUBLE, double.class, 8, 1),
        FLOAT_COMPLEX(MPI.FLOAT_COMPLEX, float.class, 8, 2),
        DOUBLE_COMPLEX(MPI.DOUBLE_COMPLEX, double.class, 16, 2),
        INT2(MPI.INT2, int.class, 8, 2),
        SHORT_INT(MPI.SHORT_INT, short.class, 8, 2),
        LONG_INT(MPI.LONG_INT, long.class, 16, 2),
        FLOAT_INT(MPI.FLOAT_INT, float.class, 8, 2),
        DOUBLE_INT(MPI.DOUBLE_INT, double.class, 16, 2);

        final Datatype type;
        final Class<?> value;
        final int extent;
        final int parts;
        private final boolean mixed = name().endsWith("_INT");

        Element(Datatype type, Class<?> value, int extent, int parts) {
            this.type = type;
            this.value = value;
            this.extent = extent;
            this.parts = parts;
        }

        /** Only an array of bytes can hold a pair of two types. */
        Object allocate(Storage storage, int bytes) {
            if (storage == Storage.DIRECT) {
                return MPI.newByteBuffer(bytes);
            }
            return mixed
                    ? ByteBuffer.allocate(bytes).order(ByteOrder.nativeOrder())
                    : Array.newInstance(value, bytes / extent * parts);
        }

        void set(Object operand, int part, int number) {
            if (operand instanceof ByteBuffer bytes) {
                int at = part * (extent / parts);
                switch (nameOf(part)) {
                    case "boolean" -> bytes.put(at, (byte) Math.min(number, 1));
                    case "byte" -> bytes.put(at, (byte) number);
                    case "char", "short" -> bytes.putShort(at, (short) number);
                    case "int" -> bytes.putInt(at, number);
                    case "long" -> bytes.putLong(at, number);
                    case "float" -> bytes.putFloat(at, number);
                    default -> bytes.putDouble(at, number);
                }
            } else if (operand instanceof boolean[] flags) {
                flags[part] = number != 0;
            } else if (operand instanceof char[] chars) {
                chars[part] = (char) number;
            } else {
                Array.setByte(operand, part, (byte) number);
            }
        }

        double get(Object operand, int part) {
            if (operand instanceof ByteBuffer bytes) {
                int at = part * (extent / parts);
                return switch (nameOf(part)) {
                    case "boolean", "byte" -> bytes.get(at);
                    case "char", "short" -> bytes.getShort(at);
                    case "int" -> bytes.getInt(at);
                    case "long" -> (double) bytes.getLong(at);
                    case "float" -> bytes.getFloat(at);
                    default -> bytes.getDouble(at);
                };
            }
            return operand instanceof boolean[] flags ? (flags[part] ? 1 : 0) : Array.getDouble(operand, part);
        }

        private String nameOf(int part) {
            return mixed && part % 2 == 1 ? "int" : value.getName();
        }
    }
}
