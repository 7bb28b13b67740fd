package io.verbena.bench.kernel;

import java.lang.reflect.Array;
import java.util.Locale;
import mpi.Comm;
import mpi.Datatype;
import mpi.MPI;
import mpi.MPIException;
import mpi.Op;

/** One predefined operation on one primitive type, with no other process. */
final class LocalReduction implements Kernel {
    private final Datatype type;
    private final Op op;
    private final int count;
    private final Object in;
    private final Object inOut;

    /** The operation and the type are named as in {@code sum} and {@code double}. */
    LocalReduction(Storage storage, String opName, String typeName, int bytes) {
        op = switch (opName) {
            case "sum" -> MPI.SUM;
            case "prod" -> MPI.PROD;
            case "max" -> MPI.MAX;
            case "lor" -> MPI.LOR;
            default -> throw new IllegalArgumentException("there is no operation " + opName);
        };
        Primitive primitive = Primitive.valueOf(typeName.toUpperCase(Locale.ROOT));
        type = primitive.type();
        count = bytes / primitive.bytes;
        in = storage == Storage.DIRECT ? MPI.newByteBuffer(bytes) : Array.newInstance(primitive.java, count);
        inOut = storage == Storage.DIRECT ? MPI.newByteBuffer(bytes) : Array.newInstance(primitive.java, count);
    }

    @Override
    public double run(long repeats) throws MPIException {
        for (long i = 0; i < repeats; i++) {
            Comm.reduceLocal(in, inOut, count, type, op);
        }
        return (double) repeats;
    }

    private enum Primitive {
        BOOLEAN(boolean.class, 1),
        BYTE(byte.class, 1),
        CHAR(char.class, 2),
        SHORT(short.class, 2),
        INT(int.class, 4),
        LONG(long.class, 8),
        FLOAT(float.class, 4),
        DOUBLE(double.class, 8);

        final Class<?> java;
        final int bytes;

        Primitive(Class<?> java, int bytes) {
            this.java = java;
            this.bytes = bytes;
        }

        Datatype type() {
            return switch (this) {
                case BOOLEAN -> MPI.BOOLEAN;
                case BYTE -> MPI.BYTE;
                case CHAR -> MPI.CHAR;
                case SHORT -> MPI.SHORT;
                case INT -> MPI.INT;
                case LONG -> MPI.LONG;
                case FLOAT -> MPI.FLOAT;
                case DOUBLE -> MPI.DOUBLE;
            };
        }
    }
}
