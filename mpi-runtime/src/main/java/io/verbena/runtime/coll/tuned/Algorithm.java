package io.verbena.runtime.coll.tuned;

import io.verbena.runtime.coll.Collective;
import java.util.List;
import java.util.Locale;

/** The names that Open MPI gives to algorithms. One name may serve several collectives. */
enum Algorithm {
    BASIC_LINEAR,
    BINARY,
    BINARY_TREE,
    BINOMIAL,
    BRUCK,
    BUTTERFLY,
    CHAIN,
    DEFAULT,
    DOUBLE_RING,
    IN_ORDER_BINARY,
    KNOMIAL,
    LINEAR,
    LINEAR_NB,
    LINEAR_SYNC,
    MODIFIED_BRUCK,
    NEIGHBOR,
    NONOVERLAPPING,
    NON_OVERLAPPING,
    PAIRWISE,
    PIPELINE,
    RABENSEIFNER,
    RECURSIVE_DOUBLING,
    RECURSIVE_HALVING,
    RING,
    SCATTER_ALLGATHER,
    SCATTER_ALLGATHER_RING,
    SEGMENTED_RING,
    SPLIT_BINARY_TREE,
    TREE,
    TWO_PROC;

    /** A collective's algorithms, in the order of their numbers from 1 on; empty if it has no choice. */
    static List<Algorithm> of(Collective kind) {
        return switch (kind) {
            case ALLGATHER -> List.of(LINEAR, BRUCK, RECURSIVE_DOUBLING, RING, NEIGHBOR, TWO_PROC);
            case ALLGATHERV -> List.of(DEFAULT, BRUCK, RING, NEIGHBOR, TWO_PROC);
            case ALLREDUCE ->
                List.of(BASIC_LINEAR, NONOVERLAPPING, RECURSIVE_DOUBLING, RING, SEGMENTED_RING, RABENSEIFNER);
            case ALLTOALL -> List.of(LINEAR, PAIRWISE, MODIFIED_BRUCK, LINEAR_SYNC, TWO_PROC);
            case ALLTOALLV -> List.of(BASIC_LINEAR, PAIRWISE);
            case BARRIER -> List.of(LINEAR, DOUBLE_RING, RECURSIVE_DOUBLING, BRUCK, TWO_PROC, TREE);
            case BCAST ->
                List.of(
                        BASIC_LINEAR,
                        CHAIN,
                        PIPELINE,
                        SPLIT_BINARY_TREE,
                        BINARY_TREE,
                        BINOMIAL,
                        KNOMIAL,
                        SCATTER_ALLGATHER,
                        SCATTER_ALLGATHER_RING);
            case EXSCAN, SCAN -> List.of(LINEAR, RECURSIVE_DOUBLING);
            case GATHER -> List.of(BASIC_LINEAR, BINOMIAL, LINEAR_SYNC);
            case SCATTER -> List.of(BASIC_LINEAR, BINOMIAL, LINEAR_NB);
            case REDUCE -> List.of(LINEAR, CHAIN, PIPELINE, BINARY, BINOMIAL, IN_ORDER_BINARY, RABENSEIFNER);
            case REDUCE_SCATTER -> List.of(NON_OVERLAPPING, RECURSIVE_HALVING, RING, BUTTERFLY);
            case REDUCE_SCATTER_BLOCK -> List.of(BASIC_LINEAR, RECURSIVE_DOUBLING, RECURSIVE_HALVING, BUTTERFLY);
            default -> List.of();
        };
    }

    String label() {
        return switch (this) {
            case IN_ORDER_BINARY -> "in-order_binary";
            case NON_OVERLAPPING -> "non-overlapping";
            default -> name().toLowerCase(Locale.ROOT);
        };
    }
}
