package io.verbena.runtime.topo;

import io.verbena.runtime.comm.Communicator;

/** Decides which process plays which node of a topology, when the application allows it. */
final class NodeAssignment {
    private NodeAssignment() {}

    /**
     * Collective. Returns this process's node; the results of all members are a permutation of the ranks.
     *
     * @param topology has a node for each rank of {@code comm}; of a distributed graph, the node with this rank's number
     */
    @SuppressWarnings("unused") // Keeping the order is always allowed.
    static int nodeFor(Communicator comm, VirtualTopology topology) {
        return comm.rank();
    }
}
