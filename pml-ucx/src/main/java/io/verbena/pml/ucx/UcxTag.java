package io.verbena.pml.ucx;

import io.verbena.mca.VerbenaException;
import io.verbena.platform.jit.Hot;
import io.verbena.spi.pml.Pml;

/**
 * An envelope as a UCX tag.
 *
 * <pre>
 * 63        62 ... 44   43 ... 24   23 ... 0
 * | control | context  | source    | tag     |
 * </pre>
 */
final class UcxTag {
    private static final int TAG_BITS = 24;
    private static final int SOURCE_BITS = 20;

    static final int MAX_TAG = (1 << TAG_BITS) - 1;
    static final int MAX_SOURCE = (1 << SOURCE_BITS) - 1;
    static final long SENDER_MASK = ~(long) MAX_TAG;
    /** Marks the PML's own messages, which no receive of the application's can match. */
    static final long CONTROL = Long.MIN_VALUE;

    private UcxTag() {}

    /** A wildcard's bits are all set, and left out by {@link #mask}. */
    @Hot
    static long of(int context, int source, int tag) {
        if (source > MAX_SOURCE) {
            throw new VerbenaException(
                    "pml ucx cannot name rank " + source + ": its ranks end at " + MAX_SOURCE + ".",
                    "Use --mca pml ob1.");
        }
        return ((long) context << (SOURCE_BITS + TAG_BITS))
                | ((long) (source & MAX_SOURCE) << TAG_BITS)
                | (tag & MAX_TAG);
    }

    static long mask(int source, int tag) {
        return ~((source == Pml.ANY ? (long) MAX_SOURCE << TAG_BITS : 0) | (tag == Pml.ANY ? MAX_TAG : 0));
    }

    static int source(long ucxTag) {
        return (int) (ucxTag >>> TAG_BITS) & MAX_SOURCE;
    }

    static int tag(long ucxTag) {
        return (int) ucxTag & MAX_TAG;
    }
}
