package io.verbena.runtime.topo;

import io.verbena.runtime.comm.CommCore;
import io.verbena.runtime.comm.InternalComm;
import io.verbena.runtime.comm.ProcessGroup;
import io.verbena.runtime.error.ErrorClass;
import io.verbena.runtime.error.MpiError;
import java.nio.IntBuffer;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** What one process knows of a distributed graph: the edges of its own node. */
public record DistGraphTopology(Edges in, Edges out, boolean weighted) implements VirtualTopology {
    private static final int INCOMING = 0;
    private static final int OUTGOING = 1;

    /** An edge travels to each of its ends as its direction there, its other end, and its weight. */
    private static final int WIDTH = 3;

    /**
     * Collective: brings the edges that any process has described to the two that they join.
     *
     * @param degrees how many of {@code edges}, in turn, leave each of {@code sources}
     */
    public static DistGraphTopology distribute(
            CommCore comm, int[] sources, int[] degrees, int[] destinations, int @Nullable [] weights) {
        ProcessGroup group = comm.local().group();
        Edges from = Edges.of(group, sources, null, sources.length);
        Edges to = Edges.of(group, destinations, weights, total(degrees, sources.length));
        Map<Integer, IntStream.Builder> outgoing = new HashMap<>();
        for (int i = 0, edge = 0; i < sources.length; i++) {
            for (int end = edge + degrees[i]; edge < end; edge++) {
                int source = from.ranks()[i];
                int destination = to.ranks()[edge];
                edgesFor(outgoing, source).add(OUTGOING).add(destination).add(to.weights()[edge]);
                edgesFor(outgoing, destination).add(INCOMING).add(source).add(to.weights()[edge]);
            }
        }
        Map<Integer, int[]> byRank = new HashMap<>();
        outgoing.forEach((rank, ints) -> byRank.put(rank, ints.build().toArray()));
        int[] arrived = new InternalComm(comm).allToAllv(byRank);
        return new DistGraphTopology(collect(arrived, INCOMING), collect(arrived, OUTGOING), weights != null);
    }

    /** A node whose process names its edges itself. */
    public static DistGraphTopology adjacent(
            ProcessGroup group,
            int[] sources,
            int @Nullable [] sourceWeights,
            int[] destinations,
            int @Nullable [] destinationWeights) {
        return new DistGraphTopology(
                Edges.of(group, sources, sourceWeights, sources.length),
                Edges.of(group, destinations, destinationWeights, destinations.length),
                sourceWeights != null || destinationWeights != null);
    }

    @Override
    public int[] sources(int ownRank) {
        return in.ranks();
    }

    @Override
    public int[] destinations(int ownRank) {
        return out.ranks();
    }

    /** Collective: gives this node to the process that has its number as its rank, and returns the caller's own. */
    DistGraphTopology handOver(CommCore reordered, int node) {
        IntBuffer own = out.write(in.write(IntBuffer.allocate(in.encodedLength() + out.encodedLength())));
        IntBuffer taken = IntBuffer.wrap(new InternalComm(reordered).allToAllv(Map.of(node, own.array())));
        return new DistGraphTopology(Edges.read(taken), Edges.read(taken), weighted);
    }

    private static IntStream.Builder edgesFor(Map<Integer, IntStream.Builder> outgoing, int rank) {
        return outgoing.computeIfAbsent(rank, _ -> IntStream.builder());
    }

    private static long total(int[] degrees, int count) {
        long total = 0;
        for (int i = 0; i < count; i++) {
            if (i >= degrees.length || degrees[i] < 0) {
                throw new MpiError(ErrorClass.ARG, "each source needs a degree that is not negative");
            }
            total += degrees[i];
        }
        return total;
    }

    private static Edges collect(int[] edges, int direction) {
        IntStream.Builder ranks = IntStream.builder();
        IntStream.Builder weights = IntStream.builder();
        for (int at = 0; at < edges.length; at += WIDTH) {
            if (edges[at] == direction) {
                ranks.add(edges[at + 1]);
                weights.add(edges[at + 2]);
            }
        }
        return new Edges(ranks.build().toArray(), weights.build().toArray());
    }
}
