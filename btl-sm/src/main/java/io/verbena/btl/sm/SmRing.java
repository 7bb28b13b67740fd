package io.verbena.btl.sm;

import io.verbena.platform.jit.Hot;
import io.verbena.platform.jit.Inline;

/**
 * The layout of a ring, which carries records from one {@link SmRingWriter} to one {@link SmRingReader}.
 *
 * <pre>
 * 0    head, in bytes consumed: the reader's release pairs with the writer's acquire when it looks for room
 * 128  cells of 32 bytes; a record never wraps, and takes one cell or else ends with a cache line
 *
 * record:      | descriptor | header 0 | header 1 | payload, or the offset of its slot |
 * descriptor:  | lap: 40 bits | kind: 2 | length: 22 |
 * </pre>
 *
 * The writer stores the descriptor last, with release, and the reader spins on it with acquire, so a short fragment
 * costs one cache line, and one of 8 bytes half a line. A descriptor from an earlier lap is no record. Old payload could
 * pass for a descriptor, so the writer clears the cell after a record if it held any.
 */
@Hot
final class SmRing {
    static final int LINE = 64;

    static final int HEAD = 0;
    static final int CELLS = 128;

    static final int CELL = 32;
    static final int HEADER0 = 8;
    static final int HEADER1 = 16;
    static final int PAYLOAD = 24;

    static final int INLINE = 0;
    static final int IN_SLOT = 1;
    /** The rest of the lap is unused. */
    static final int PADDING = 2;

    private static final int LENGTH_BITS = 22;
    private static final int LAP_SHIFT = 24;

    private SmRing() {}

    /** The lap part of the descriptors at a position. It is never that of zeroed memory. */
    static long lap(long position, int sizeBits) {
        return (position >>> sizeBits) << LAP_SHIFT | Long.MIN_VALUE;
    }

    static long descriptor(long lap, int kind, int length) {
        return lap | (long) kind << LENGTH_BITS | length;
    }

    @Inline
    static boolean isOf(long descriptor, long lap) {
        return (descriptor ^ lap) >>> LAP_SHIFT == 0;
    }

    static int kind(long descriptor) {
        return (int) (descriptor >>> LENGTH_BITS) & 3;
    }

    static int length(long descriptor) {
        return (int) descriptor & ((1 << LENGTH_BITS) - 1);
    }

    /** Where the record ends that starts at a position and holds {@code length} bytes of payload. */
    @Inline
    static long endOfInline(long position, int length) {
        return length <= CELL - PAYLOAD ? position + CELL : (position + PAYLOAD + length + LINE - 1) & -LINE;
    }
}
