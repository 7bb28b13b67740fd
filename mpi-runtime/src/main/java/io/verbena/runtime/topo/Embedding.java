package io.verbena.runtime.topo;

import io.verbena.runtime.comm.CommConstructor;
import io.verbena.runtime.comm.CommCore;
import io.verbena.runtime.comm.ProcessGroup;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A topology laid over a new communicator's ranks.
 *
 * @param communicator null for a process that the topology has no node for
 */
public record Embedding(@Nullable CommCore communicator, VirtualTopology topology) {
    /**
     * Collective: makes the communicator of a topology whose nodes are numbered from 0 to {@code nodes - 1}. The first
     * ranks of the parent get a node each; with {@code reorder}, not necessarily the one with their own number.
     */
    public static Embedding of(CommCore parent, VirtualTopology topology, int nodes, boolean reorder) {
        int rank = parent.rank();
        CommCore plain = new CommConstructor(parent).split(rank < nodes ? 0 : ProcessGroup.UNDEFINED, rank);
        if (plain == null || !reorder) {
            return new Embedding(plain, topology);
        }
        CommCore reordered =
                Objects.requireNonNull(new CommConstructor(plain).split(0, NodeAssignment.nodeFor(plain, topology)));
        plain.free();
        return new Embedding(
                reordered, topology instanceof DistGraphTopology own ? own.handOver(reordered, rank) : topology);
    }
}
