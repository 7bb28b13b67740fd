package mpi;

import io.verbena.runtime.error.ErrorClass;
import io.verbena.runtime.error.MpiError;

/** {@code MAXLOC} and {@code MINLOC}, on pairs of a value and an index of the same type. */
final class PairLocation extends User_function {
    private final int direction;

    /** 1 finds the largest value, and -1 the smallest. */
    PairLocation(int direction) {
        this.direction = direction;
    }

    static void check(Datatype type) {
        if (type.size != 2 || !type.map.isPlain() || type.base.width < Short.BYTES || type.base == BaseType.CHAR) {
            throw new MpiError(
                    ErrorClass.OP, "MAXLOC and MINLOC need pairs: MPI.SHORT2, INT2, LONG2, FLOAT2 or DOUBLE2");
        }
    }

    @Override
    public void Call(Object in, int inOffset, Object inOut, int inOutOffset, int count, Datatype type) {
        for (int i = inOffset, j = inOutOffset; i < inOffset + 2 * count; i += 2, j += 2) {
            int order = compare(direction, in, i, inOut, j);
            if (order > 0 || (order == 0 && compare(1, in, i + 1, inOut, j + 1) < 0)) {
                System.arraycopy(in, i, inOut, j, 2);
            }
        }
    }

    /** As in the runtime, a NaN wins in either direction. */
    private static int compare(int direction, Object x, int i, Object y, int j) {
        return switch (x) {
            case double[] a -> compareReals(direction, a[i], ((double[]) y)[j]);
            case float[] a -> compareReals(direction, a[i], ((float[]) y)[j]);
            case long[] a -> direction * Long.compare(a[i], ((long[]) y)[j]);
            case int[] a -> direction * Integer.compare(a[i], ((int[]) y)[j]);
            default -> direction * Short.compare(((short[]) x)[i], ((short[]) y)[j]);
        };
    }

    private static int compareReals(int direction, double a, double b) {
        return a == b ? 0 : Double.compare(direction * a, direction * b);
    }
}
