package mpi;

import io.verbena.runtime.topo.DistGraphTopology;

/** One process's edges in a distributed graph, in the order that neighbourhood collectives use. */
public final class DistGraphNeighbors {
    private final DistGraphTopology edges;

    DistGraphNeighbors(DistGraphTopology edges) {
        this.edges = edges;
    }

    /** Returns the number of edges that arrive. */
    public int getInDegree() {
        return edges.in().ranks().length;
    }

    /** Returns the number of edges that leave. */
    public int getOutDegree() {
        return edges.out().ranks().length;
    }

    /** Tells whether the graph was given weights. If not, every edge weighs 1. */
    public boolean isWeighted() {
        return edges.weighted();
    }

    /** Returns the rank that an arriving edge comes from. */
    public int getSource(int i) {
        return edges.in().ranks()[i];
    }

    /** Returns the weight of an arriving edge. */
    public int getSourceWeight(int i) {
        return edges.in().weights()[i];
    }

    /** Returns the rank that a leaving edge goes to. */
    public int getDestination(int i) {
        return edges.out().ranks()[i];
    }

    /** Returns the weight of a leaving edge. */
    public int getDestinationWeight(int i) {
        return edges.out().weights()[i];
    }
}
