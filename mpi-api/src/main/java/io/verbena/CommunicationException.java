package io.verbena;

import io.verbena.runtime.error.MpiError;
import mpi.MPIException;
import org.jspecify.annotations.Nullable;

/** A call of this package has failed. If nothing catches it, it ends the job. */
public final class CommunicationException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    /** One of the constants of {@code mpi.MPI}. */
    private final int errorClass;

    CommunicationException(String message, int errorClass, @Nullable Throwable cause) {
        super(message, cause);
        this.errorClass = errorClass;
    }

    static CommunicationException of(MpiError error) {
        return new CommunicationException(error.detail(), error.errorClass().code(), error.getCause());
    }

    static CommunicationException of(MPIException error) {
        return new CommunicationException(String.valueOf(error.getMessage()), error.getErrorClass(), error);
    }

    /** Returns MPI's class of the error, such as {@code MPI.ERR_TYPE} or {@code MPI.ERR_PROC_FAILED}. */
    public int errorClass() {
        return errorClass;
    }
}
