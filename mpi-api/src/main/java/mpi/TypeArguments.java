package mpi;

import io.verbena.runtime.error.ErrorClass;
import io.verbena.runtime.error.MpiError;
import java.nio.LongBuffer;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Checks the array arguments of the datatype constructors, and puts them in the form of {@link TypeContents}. */
final class TypeArguments {
    private TypeArguments() {}

    static long[] longs(long... values) {
        return values;
    }

    static long[] widened(int @Nullable [] values) throws MPIException {
        long[] wide = new long[lengthOf(values)];
        for (int i = 0; i < wide.length; i++) {
            wide[i] = Objects.requireNonNull(values)[i];
        }
        return wide;
    }

    /** {@code head}, the first {@code count} entries of each array, and {@code tail}. */
    static long[] joined(long[] head, int count, long[][] arrays, long... tail) throws MPIException {
        LongBuffer all = LongBuffer.allocate(head.length + count * arrays.length + tail.length)
                .put(head);
        for (long[] array : arrays) {
            checkHas(count, array);
            all.put(array, 0, count);
        }
        return all.put(tail).array();
    }

    static long[] first(int count, long[] values) throws MPIException {
        checkHas(count, values);
        return Arrays.copyOf(values, count);
    }

    static Datatype[] first(int count, Datatype[] types) throws MPIException {
        checkHas(count, types);
        return Arrays.copyOf(types, count);
    }

    static int lengthOf(@Nullable Object array) throws MPIException {
        if (array == null) {
            throw Calls.raise(new MpiError(ErrorClass.ARG, "an array argument of the datatype constructor is null"));
        }
        return java.lang.reflect.Array.getLength(array);
    }

    private static void checkHas(int count, Object array) throws MPIException {
        if (lengthOf(array) < count) {
            throw Calls.raise(new MpiError(
                    ErrorClass.ARG,
                    "the first array argument has " + count + " entries, but another has only " + lengthOf(array)));
        }
    }
}
