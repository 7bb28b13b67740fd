package mpi;

import io.verbena.runtime.error.ErrorClass;
import io.verbena.runtime.error.MpiError;
import io.verbena.runtime.object.SerialBuffer;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** The blocks of a collective's buffer, one for each rank, where messages are serialised. */
final class Blocks {
    private Blocks() {}

    /** Blocks of one size, in a row. */
    static IntFunction<SerialBuffer> even(@Nullable Object buffer, int offset, int count, Datatype type) {
        return rank -> objects(type).serial(buffer, offset + (long) rank * count * type.Extent(), count);
    }

    /** Blocks with their own counts, and displacements in extents of the type. */
    static IntFunction<SerialBuffer> listed(
            @Nullable Object buffer, int offset, int[] counts, int[] displs, Datatype type) {
        return rank -> {
            Datatype.checkLength(Calls.given(counts, "the array of counts").length, rank + 1, "counts");
            Datatype.checkLength(Calls.given(displs, "the array of displacements").length, rank + 1, "displacements");
            return objects(type).serial(buffer, offset + (long) displs[rank] * type.Extent(), counts[rank]);
        };
    }

    private static Datatype objects(@Nullable Datatype type) {
        if (type == null || type.base != BaseType.OBJECT) {
            throw new MpiError(
                    ErrorClass.TYPE,
                    "both datatypes must be made of MPI.OBJECT, or of primitives; MPI.PACKED is only for Bcast and point-to-point calls");
        }
        return type;
    }
}
