package mpi;

import io.verbena.platform.jit.Cold;
import io.verbena.runtime.coll.Collectives;
import io.verbena.runtime.comm.Communicator;
import io.verbena.runtime.error.ErrorClass;
import io.verbena.runtime.error.MpiError;
import io.verbena.runtime.topo.VirtualTopology;
import org.jspecify.annotations.Nullable;

/**
 * What every call on a communicator needs. {@link Comm} is built up from here, one chapter of the standard to a class.
 * Public methods of these classes must be neither final nor static, or reflection on {@code Comm} could not call them.
 */
abstract class CommHandle {
    @SuppressWarnings("this-escape")
    final ErrorRoute errors = new ErrorRoute(this, Errhandler.FATAL);

    /** Null for a null handle. */
    @Nullable
    Communicator communicator;

    @Nullable
    VirtualTopology topology;

    String name = "";

    /** Whether an {@code iDup} has yet to deliver the communicator. */
    boolean forming;

    /** Why {@link #communicator} is null, if it is. */
    String absence = "is null";

    private @Nullable Collectives collectives;

    /** The communicator behind this handle. */
    final Communicator live() {
        Communicator live = communicator;
        if (live == null) {
            throw absent();
        }
        return live;
    }

    @Cold
    private MpiError absent() {
        return new MpiError(ErrorClass.COMM, "the communicator " + absence);
    }

    final void rename(String newName) {
        name = newName;
        if (communicator != null) {
            communicator.setName(newName);
        }
    }

    /** The collectives of this communicator. */
    final Collectives collectives() {
        Collectives made = collectives;
        return made != null ? made : openCollectives();
    }

    @Cold
    private Collectives openCollectives() {
        collectives = Library.running().collectives.attach(new CommTeam(live()));
        return collectives;
    }

    /** Makes the handle null, and gives back what it holds. */
    final void release(Library library) {
        if (collectives != null) {
            collectives.close();
            collectives = null;
        }
        library.communicators.free(live());
        communicator = null;
        absence = "has been freed";
    }

    /** Runs the error handler; that of {@code COMM_WORLD} for a null handle. Write {@code throw raise(e)}. */
    @Cold
    final MPIException raise(MpiError error) {
        return communicator == null ? Library.raise(error) : errors.raise(error);
    }

    /** Runs a call whose speed does not matter. */
    final <T extends @Nullable Object> T call(Library.Call<T> body) throws MPIException {
        Library library = Library.enter();
        try {
            live();
            return body.run(library);
        } catch (MpiError e) {
            throw raise(e);
        } finally {
            library.exit();
        }
    }

    /** Like {@link #call}, without a result. */
    final void run(Library.Action body) throws MPIException {
        call(library -> {
            body.run(library);
            return body;
        });
    }

    /** Names the communicator. */
    @Override
    public String toString() {
        return name.isEmpty() ? "an unnamed communicator" : name;
    }
}
