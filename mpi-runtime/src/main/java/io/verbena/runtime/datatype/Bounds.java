package io.verbena.runtime.datatype;

/**
 * Where an element begins and ends, in bytes from its origin.
 *
 * @param lower the lower bound
 * @param upper the upper bound, where the next element's lower bound falls
 * @param explicit whether a resize set the two, so that they override those of neighbouring blocks and get no padding
 * @param trueLower the lowest byte of data
 * @param trueUpper just past the highest byte of data; equal to {@code trueLower} if there is none
 * @param alignment the strictest alignment of the primitives inside
 */
record Bounds(long lower, long upper, boolean explicit, long trueLower, long trueUpper, int alignment) {
    static final Bounds NONE = new Bounds(0, 0, false, 0, 0, 1);

    /** The bounds of {@code count} copies, the first at {@code offset}. */
    Bounds repeated(long offset, long count, long stride) {
        if (count == 0 || (!hasData() && !explicit)) {
            return NONE;
        }
        long last = Math.addExact(offset, Math.multiplyExact(count - 1, stride));
        long low = Math.min(offset, last);
        long high = Math.max(offset, last);
        return new Bounds(
                Math.addExact(lower, low),
                Math.addExact(upper, high),
                explicit,
                hasData() ? Math.addExact(trueLower, low) : 0,
                hasData() ? Math.addExact(trueUpper, high) : 0,
                alignment);
    }

    Bounds union(Bounds other) {
        if (!other.hasData() && !other.explicit) {
            return this;
        }
        if (!hasData() && !explicit) {
            return other;
        }
        Bounds marked = explicit ? this : other;
        Bounds filled = hasData() ? this : other;
        boolean alike = explicit == other.explicit;
        boolean bothFilled = hasData() && other.hasData();
        return new Bounds(
                alike ? Math.min(lower, other.lower) : marked.lower,
                alike ? Math.max(upper, other.upper) : marked.upper,
                marked.explicit,
                bothFilled ? Math.min(trueLower, other.trueLower) : filled.trueLower,
                bothFilled ? Math.max(trueUpper, other.trueUpper) : filled.trueUpper,
                Math.max(alignment, other.alignment));
    }

    /** Rounds the extent up as a C compiler pads a struct. */
    Bounds padded() {
        if (explicit) {
            return this;
        }
        long padding = Math.floorMod(Math.subtractExact(lower, upper), alignment);
        return new Bounds(lower, Math.addExact(upper, padding), false, trueLower, trueUpper, alignment);
    }

    Bounds resized(long newLower, long extent) {
        return new Bounds(newLower, Math.addExact(newLower, extent), true, trueLower, trueUpper, alignment);
    }

    private boolean hasData() {
        return trueUpper != trueLower;
    }
}
