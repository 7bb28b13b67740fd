package mpi;

import io.verbena.runtime.comm.CommConstructor;
import io.verbena.runtime.comm.Communicator;
import io.verbena.runtime.comm.InternalComm;
import io.verbena.runtime.error.ErrorClass;
import io.verbena.runtime.error.MpiError;
import org.jspecify.annotations.Nullable;

/** Gives a window or a file a communicator of its own. */
final class Cohorts {
    private Cohorts() {}

    /** Collective. Throws {@link MpiError}. */
    static InternalComm of(Library library, @Nullable Comm comm) {
        Communicator parent = Comm.communicatorOf(comm);
        if (parent.isInter()) {
            throw new MpiError(ErrorClass.COMM, "windows and files need an intracommunicator");
        }
        Communicator own = new CommConstructor(library.communicators, parent).duplicate();
        return new InternalComm(library.communicators, own, library.collectives.attach(new CommTeam(own)));
    }
}
