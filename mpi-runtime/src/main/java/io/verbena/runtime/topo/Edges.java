package io.verbena.runtime.topo;

import io.verbena.runtime.comm.ProcessGroup;
import io.verbena.runtime.error.ErrorClass;
import io.verbena.runtime.error.MpiError;
import java.nio.IntBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The far ends of some edges, with their weights. Immutable; callers must not change the arrays returned. */
public final class Edges {
    private final int[] ranks;
    private final int[] weights;

    /** Takes over both arrays. */
    Edges(int[] ranks, int[] weights) {
        this.ranks = ranks;
        this.weights = weights;
    }

    /** Checks and copies the first {@code count} edges. Without weights, each weighs 1. */
    public static Edges of(ProcessGroup group, int[] ranks, int @Nullable [] weights, long count) {
        if (ranks.length < count || (weights != null && weights.length < count)) {
            throw new MpiError(ErrorClass.ARG, "each of the " + count + " edges needs a rank, and a weight if any has");
        }
        Edges edges = new Edges(Arrays.copyOf(ranks, (int) count), new int[(int) count]);
        for (int i = 0; i < count; i++) {
            edges.weights[i] = weights == null ? 1 : weights[i];
            if (ranks[i] < 0 || ranks[i] >= group.size() || edges.weights[i] < 0) {
                throw new MpiError(
                        ErrorClass.ARG,
                        "an edge has rank " + ranks[i] + " and weight " + edges.weights[i] + "; ranks run from 0 to "
                                + (group.size() - 1) + ", and weights must not be negative");
            }
        }
        return edges;
    }

    /** Reads what {@link #write} wrote. */
    public static Edges read(IntBuffer from) {
        int count = from.get();
        Edges edges = new Edges(new int[count], new int[count]);
        from.get(edges.ranks).get(edges.weights);
        return edges;
    }

    /** Appends {@link #encodedLength()} ints. */
    public IntBuffer write(IntBuffer to) {
        return to.put(ranks.length).put(ranks).put(weights);
    }

    public int encodedLength() {
        return 1 + 2 * ranks.length;
    }

    public int[] ranks() {
        return ranks;
    }

    public int[] weights() {
        return weights;
    }
}
