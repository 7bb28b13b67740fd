package io.verbena.runtime.coll;

import io.verbena.platform.jit.Hot;
import java.util.Locale;

/** The kinds of collective. Up to {@link #SCATTERV}, the ordinal is the ID in Open MPI's rules files. */
@Hot
public enum Collective {
    ALLGATHER(1, Collective.EACH, 1, Collective.EACH),
    ALLGATHERV,
    ALLREDUCE(1, 1, 1, 1),
    ALLTOALL(Collective.EACH, Collective.EACH, Collective.EACH, Collective.EACH),
    ALLTOALLV,
    ALLTOALLW,
    BARRIER,
    BCAST(0, 1, 0, 1),
    EXSCAN,
    GATHER(1, Collective.EACH, 1, 0),
    GATHERV,
    REDUCE(1, 1, 1, 0),
    REDUCE_SCATTER,
    REDUCE_SCATTER_BLOCK,
    SCAN(1, 1, 1, 1),
    SCATTER(Collective.EACH, 1, 0, 1),
    SCATTERV,
    NEIGHBOR_ALLGATHER,
    NEIGHBOR_ALLTOALL;

    /** As a number of blocks: one for each rank. */
    static final int EACH = -1;

    // The blocks in the two buffers, for the kinds that can be PlainCalls.
    final int sentByRoot;
    final int receivedByRoot;
    final int sentByOthers;
    final int receivedByOthers;

    Collective() {
        this(0, 0, 0, 0);
    }

    Collective(int sentByRoot, int receivedByRoot, int sentByOthers, int receivedByOthers) {
        this.sentByRoot = sentByRoot;
        this.receivedByRoot = receivedByRoot;
        this.sentByOthers = sentByOthers;
        this.receivedByOthers = receivedByOthers;
    }

    /** Whether a call of this kind can be one of the {@link ShortCollectives}. */
    public boolean mayBeShort() {
        return receivedByRoot != 0 || this == BARRIER;
    }

    /** The name in parameters and logs. */
    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }
}
