package io.verbena.runtime.topo;

import io.verbena.runtime.error.ErrorClass;
import io.verbena.runtime.error.MpiError;
import java.util.Arrays;

/** A graph that every process knows whole. */
public final class GraphTopology implements VirtualTopology {
    private final int[] ends;
    private final int[] edges;

    /**
     * Checks the graph, and that it has at most {@code processes} nodes.
     *
     * @param ends for each node, where its neighbours end in {@code edges}
     */
    public GraphTopology(int[] ends, int[] edges, int processes) {
        if (ends.length > processes) {
            throw new MpiError(
                    ErrorClass.ARG, "the graph has " + ends.length + " nodes, but there are " + processes + " ranks");
        }
        this.ends = ends.clone();
        int used = 0;
        for (int end : this.ends) {
            if (end < used || end > edges.length) {
                throw new MpiError(
                        ErrorClass.ARG,
                        "the index holds " + end + " after " + used + "; it must rise from 0 to at most the "
                                + edges.length + " edges given");
            }
            used = end;
        }
        this.edges = Arrays.copyOf(edges, used);
        for (int node : this.edges) {
            if (node < 0 || node >= ends.length) {
                throw new MpiError(
                        ErrorClass.ARG, "an edge leads to " + node + ", but there are " + ends.length + " nodes");
            }
        }
    }

    public int size() {
        return ends.length;
    }

    public int[] ends() {
        return ends;
    }

    public int[] edges() {
        return edges;
    }

    /** Returns a new array, for any node. */
    @Override
    public int[] sources(int rank) {
        return Arrays.copyOfRange(edges, rank == 0 ? 0 : ends[rank - 1], ends[rank]);
    }

    /** Throws {@link MpiError}, for every node alike, if an edge has no reverse: its messages would never match. */
    @Override
    public int[] destinations(int rank) {
        long[] forwards = new long[edges.length];
        long[] backwards = new long[edges.length];
        for (int node = 0, edge = 0; node < ends.length; node++) {
            for (; edge < ends[node]; edge++) {
                forwards[edge] = (long) node * ends.length + edges[edge];
                backwards[edge] = (long) edges[edge] * ends.length + node;
            }
        }
        Arrays.sort(forwards);
        Arrays.sort(backwards);
        int at = Arrays.mismatch(forwards, backwards);
        if (at >= 0) {
            long pair = Math.min(forwards[at], backwards[at]);
            throw new MpiError(
                    ErrorClass.TOPOLOGY,
                    "nodes " + pair / ends.length + " and " + pair % ends.length + " do not list each other equally"
                            + " often, as a neighbourhood collective needs; for one-way edges use createDistGraph");
        }
        return sources(rank);
    }
}
