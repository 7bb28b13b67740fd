package mpi;

import io.verbena.runtime.error.ErrorClass;
import io.verbena.runtime.error.MpiError;
import org.jspecify.annotations.Nullable;

/** Checks that many calls share. Each throws {@link MpiError}. */
final class Arguments {
    private Arguments() {}

    /** Returns an argument that must not be null. */
    static <T> T given(@Nullable T argument, String what) {
        return given(argument, ErrorClass.ARG, what);
    }

    static <T> T given(@Nullable T argument, ErrorClass errorClass, String what) {
        if (argument == null) {
            throw new MpiError(errorClass, what + " is null");
        }
        return argument;
    }

    /** The name of a handle as it is stored: cut to the standard's length, and without trailing spaces. */
    static String objectName(@Nullable String name) {
        String whole = given(name, "the name");
        return whole.substring(0, Math.min(whole.length(), MPI.MAX_OBJECT_NAME - 1))
                .stripTrailing();
    }
}
