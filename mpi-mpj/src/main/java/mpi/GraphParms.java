package mpi;

/** A graph. */
public class GraphParms {
    /** Where the edges of each node end. */
    public int[] index = {};

    /** The nodes that the edges lead to. */
    public int[] edges = {};

    /** A graph with no nodes. */
    public GraphParms() {}
}
