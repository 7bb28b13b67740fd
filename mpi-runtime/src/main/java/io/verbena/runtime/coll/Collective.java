package io.verbena.runtime.coll;

import java.util.Locale;

/** The kinds of collective. Up to {@link #SCATTERV}, the ordinal is the ID in Open MPI's rules files. */
public enum Collective {
    ALLGATHER,
    ALLGATHERV,
    ALLREDUCE,
    ALLTOALL,
    ALLTOALLV,
    ALLTOALLW,
    BARRIER,
    BCAST,
    EXSCAN,
    GATHER,
    GATHERV,
    REDUCE,
    REDUCE_SCATTER,
    REDUCE_SCATTER_BLOCK,
    SCAN,
    SCATTER,
    SCATTERV,
    NEIGHBOR_ALLGATHER,
    NEIGHBOR_ALLTOALL;

    /** The name in parameters and logs. */
    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }
}
