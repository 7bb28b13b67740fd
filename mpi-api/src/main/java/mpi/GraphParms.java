package mpi;

import io.verbena.runtime.topo.GraphTopology;

/** A graph, in the form that {@link Intracomm#createGraph} takes. */
public final class GraphParms {
    private final GraphTopology graph;

    GraphParms(GraphTopology graph) {
        this.graph = graph;
    }

    /** Returns the number of nodes. */
    public int getIndexCount() {
        return graph.size();
    }

    /** Returns where a node's neighbours end among the edges. */
    public int getIndex(int i) {
        return graph.ends()[i];
    }

    /** Returns the number of edges. */
    public int getEdgeCount() {
        return graph.edges().length;
    }

    /** Returns the node that an edge leads to. */
    public int getEdge(int i) {
        return graph.edges()[i];
    }
}
