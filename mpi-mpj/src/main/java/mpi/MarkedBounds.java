package mpi;

/**
 * A datatype's bounds by the rules of MPI-1, in elements of the array. A bound that {@code MPI.LB} or {@code MPI.UB} has marked
 * overrides those of the data, in every type that is built from it.
 */
record MarkedBounds(long lower, long upper, boolean lowerMarked, boolean upperMarked, boolean empty) {
    static final MarkedBounds NONE = new MarkedBounds(0, 0, false, false, true);

    long extent() {
        return upper - lower;
    }

    /** The bounds of {@code count} copies, the first at {@code offset}. */
    MarkedBounds repeated(long offset, long count, long stride) {
        if (count <= 0 || empty) {
            return NONE;
        }
        long last = Math.addExact(offset, Math.multiplyExact(count - 1, stride));
        return new MarkedBounds(
                Math.addExact(lower, Math.min(offset, last)),
                Math.addExact(upper, Math.max(offset, last)),
                lowerMarked,
                upperMarked,
                false);
    }

    MarkedBounds union(MarkedBounds other) {
        if (empty || other.empty) {
            return empty ? other : this;
        }
        return new MarkedBounds(
                lowerMarked == other.lowerMarked ? Math.min(lower, other.lower) : lowerMarked ? lower : other.lower,
                upperMarked == other.upperMarked ? Math.max(upper, other.upper) : upperMarked ? upper : other.upper,
                lowerMarked || other.lowerMarked,
                upperMarked || other.upperMarked,
                false);
    }
}
