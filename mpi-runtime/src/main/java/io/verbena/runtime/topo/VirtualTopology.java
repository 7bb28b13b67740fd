package io.verbena.runtime.topo;

/** Says which ranks of a communicator are neighbours. Immutable; callers must not change the arrays returned. */
public sealed interface VirtualTopology permits CartTopology, GraphTopology, DistGraphTopology {
    /** The ranks that this process, whose rank is given, receives from in a neighbourhood collective, in order. */
    int[] sources(int ownRank);

    /** The ranks that it sends to. */
    int[] destinations(int ownRank);
}
