package mpi;

import io.verbena.runtime.comm.ResourceSplit;
import io.verbena.runtime.error.ErrorClass;
import io.verbena.runtime.error.MpiError;
import java.util.Map;

/** Splits communicators by the hardware that their processes are bound to, or by process sets. */
public final class Resources {
    private Resources() {}

    /**
     * Like {@link Intracomm#splitType}, also for {@code MPI.COMM_TYPE_HW_GUIDED}, {@code MPI.COMM_TYPE_HW_UNGUIDED} and
     * {@code MPI.COMM_TYPE_RESOURCE_GUIDED}. The handle is null for a process that is not within one such resource, and if the
     * hints name none that is known. After an unguided split, the new communicator's hint {@code mpi_hw_resource_type} names
     * the kind of hardware.
     */
    public static Intracomm split(Intracomm comm, int splitType, int key, Info info) throws MPIException {
        Calls.call(_ -> Comm.handleOf(comm));
        if (splitType == Comm.TYPE_SHARED || splitType == MPI.UNDEFINED) {
            return comm.splitType(splitType, key, info);
        }
        Intracomm part = new Intracomm();
        return comm.construct(part, live -> {
            Map<String, String> hints = Info.hintsOf(info);
            part.hints = hints;
            return live.splitByResource(guideOf(splitType), key, hints);
        });
    }

    private static ResourceSplit.Guide guideOf(int splitType) {
        return switch (splitType) {
            case MPI.COMM_TYPE_HW_GUIDED -> ResourceSplit.Guide.HARDWARE;
            case MPI.COMM_TYPE_RESOURCE_GUIDED -> ResourceSplit.Guide.RESOURCE;
            case MPI.COMM_TYPE_HW_UNGUIDED -> ResourceSplit.Guide.NONE;
            default ->
                throw new MpiError(
                        ErrorClass.ARG,
                        "the type is " + splitType
                                + ", not Comm.TYPE_SHARED, one of MPI.COMM_TYPE_... or MPI.UNDEFINED");
        };
    }
}
