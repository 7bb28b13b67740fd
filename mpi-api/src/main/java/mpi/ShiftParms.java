package mpi;

/** A process's partners in a shift along a grid. One that is over the edge is {@code MPI.PROC_NULL}. */
public final class ShiftParms {
    private final int source;
    private final int destination;

    ShiftParms(int source, int destination) {
        this.source = source;
        this.destination = destination;
    }

    /** Returns the rank to receive from. */
    public int getRankSource() {
        return source;
    }

    /** Returns the rank to send to. */
    public int getRankDest() {
        return destination;
    }
}
