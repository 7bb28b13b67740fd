package mpi;

import io.verbena.runtime.comm.Communicator;
import io.verbena.runtime.error.MpiError;
import io.verbena.runtime.topo.CartTopology;
import io.verbena.runtime.topo.GraphTopology;
import java.util.LinkedHashMap;
import java.util.Map;

/** What a communicator says about itself, and its name, hints and error handler. */
abstract class CommProperties extends CommPacking {
    Map<String, String> hints = Map.of();

    /** Returns the number of processes; in an intercommunicator, on this side. */
    public int getSize() throws MPIException {
        return checked().size();
    }

    /** Returns this process's rank, from 0 to {@code getSize() - 1}. */
    public int getRank() throws MPIException {
        return checked().rank();
    }

    /** Tells whether this is an intercommunicator. */
    public boolean isInter() throws MPIException {
        return checked().isInter();
    }

    /** Returns the processes; in an intercommunicator, those on this side. */
    public Group getGroup() throws MPIException {
        return new Group(checked().local().group());
    }

    /** Tells whether the handle has been freed, or came from a call that made no communicator for this process. */
    public boolean isNull() {
        return communicator == null && !forming;
    }

    /** Returns {@code MPI.CART}, {@code MPI.GRAPH}, {@code MPI.DIST_GRAPH}, or {@code MPI.UNDEFINED} for no topology. */
    public int getTopology() throws MPIException {
        checked();
        if (topology == null) {
            return MPI.UNDEFINED;
        }
        if (topology instanceof CartTopology) {
            return MPI.CART;
        }
        return topology instanceof GraphTopology ? MPI.GRAPH : MPI.DIST_GRAPH;
    }

    /** Returns the name, which is empty until one is set. */
    public String getName() throws MPIException {
        return call(_ -> name);
    }

    /** Sets the name that error messages use. It is cut to fewer than {@code MPI.MAX_OBJECT_NAME} characters. */
    public void setName(String name) throws MPIException {
        run(_ -> rename(Arguments.objectName(name)));
    }

    /** Returns a copy of the hints that have been set. */
    public Info getInfo() throws MPIException {
        return call(_ -> new Info(hints));
    }

    /** Adds hints, or changes their values. */
    public void setInfo(Info info) throws MPIException {
        run(_ -> {
            Map<String, String> merged = new LinkedHashMap<>(hints);
            merged.putAll(Info.hintsOf(info));
            hints = merged;
        });
    }

    /** Returns the error handler in force. */
    public Errhandler getErrhandler() throws MPIException {
        checked();
        return errors.handler();
    }

    /** Sets the error handler, which communicators made from this one inherit. */
    public void setErrhandler(Errhandler errhandler) throws MPIException {
        checked();
        try {
            errors.setHandler(errhandler);
        } catch (MpiError e) {
            throw raise(e);
        }
    }

    /** Runs the error handler with a code, as if a call had failed. If the handler returns, so does this call. */
    public void callErrhandler(int errorCode) throws MPIException {
        checked();
        errors.call(errorCode);
    }

    /** Ends every process of the job, whichever communicator this is. The code becomes mpirun's exit status. */
    public void abort(int errorcode) throws MPIException {
        Library.get();
        throw Library.abort(errorcode, "the program called abort(" + errorcode + ") on " + this);
    }

    /** The communicator, for a call that reads only what never changes and so needs no progress token. */
    final Communicator checked() throws MPIException {
        Library.get();
        try {
            return live();
        } catch (MpiError e) {
            throw raise(e);
        }
    }
}
