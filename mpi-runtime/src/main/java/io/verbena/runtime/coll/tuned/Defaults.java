package io.verbena.runtime.coll.tuned;

import io.verbena.mca.Settings;
import io.verbena.runtime.coll.Collective;
import org.jspecify.annotations.Nullable;

/** The algorithm for a call that the user has left to us. */
@SuppressWarnings("EnumOrdinal") // An array is the cheapest table, and this one is read in every call.
final class Defaults {
    private final long smallBlock;
    private final long small;
    private final long large;
    private final int fewRanks;
    private final AlgorithmChoice[] choices = new AlgorithmChoice[Algorithm.values().length];

    Defaults(Settings settings) {
        smallBlock = settings.get(TunedParams.SMALL_BLOCK);
        small = settings.get(TunedParams.SMALL_MESSAGE);
        large = settings.get(TunedParams.LARGE_MESSAGE);
        fewRanks = settings.get(TunedParams.SMALL_COMMUNICATOR);
        long segment = settings.get(TunedParams.SEGMENT);
        for (Algorithm algorithm : Algorithm.values()) {
            choices[algorithm.ordinal()] = new AlgorithmChoice(algorithm, fewRanks, segment);
        }
    }

    /** Null for a collective that has only one algorithm. */
    @Nullable
    AlgorithmChoice find(Collective kind, int size, long bytes) {
        Algorithm algorithm = pick(kind, size, bytes);
        return algorithm == null ? null : choices[algorithm.ordinal()];
    }

    private @Nullable Algorithm pick(Collective kind, int size, long bytes) {
        boolean powerOfTwo = Integer.bitCount(size) == 1;
        boolean forwards = size > fewRanks && bytes / size <= smallBlock;
        return switch (kind) {
            case BARRIER -> powerOfTwo ? Algorithm.RECURSIVE_DOUBLING : Algorithm.BRUCK;
            case BCAST -> {
                if (size <= 2) {
                    yield Algorithm.BASIC_LINEAR;
                }
                yield bytes < large || size <= fewRanks ? Algorithm.BINOMIAL : Algorithm.SCATTER_ALLGATHER_RING;
            }
            case REDUCE -> bytes < large || size <= 2 ? Algorithm.BINOMIAL : Algorithm.RABENSEIFNER;
            case ALLREDUCE -> {
                if (bytes <= small) {
                    yield Algorithm.RECURSIVE_DOUBLING;
                }
                yield bytes < large || powerOfTwo ? Algorithm.RABENSEIFNER : Algorithm.SEGMENTED_RING;
            }
            case ALLGATHER, ALLGATHERV -> bytes < large ? Algorithm.BRUCK : Algorithm.RING;
            case ALLTOALL -> forwards ? Algorithm.MODIFIED_BRUCK : Algorithm.LINEAR_SYNC;
            case ALLTOALLV -> Algorithm.LINEAR_SYNC;
            case GATHER -> forwards ? Algorithm.BINOMIAL : Algorithm.BASIC_LINEAR;
            case SCATTER -> forwards ? Algorithm.BINOMIAL : Algorithm.LINEAR_NB;
            case REDUCE_SCATTER, REDUCE_SCATTER_BLOCK ->
                bytes < large || powerOfTwo ? Algorithm.RECURSIVE_HALVING : Algorithm.RING;
            case SCAN, EXSCAN -> size <= 3 ? Algorithm.LINEAR : Algorithm.RECURSIVE_DOUBLING;
            default -> null;
        };
    }
}
