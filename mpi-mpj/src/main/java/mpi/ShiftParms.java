package mpi;

/** The two neighbours of a shift in a grid. */
public class ShiftParms {
    /** The rank to receive from. */
    public int rank_source;

    /** The rank to send to. */
    public int rank_dest;

    ShiftParms(int source, int dest) {
        rank_source = source;
        rank_dest = dest;
    }
}
