package io.verbena.pml.ob1;

import io.verbena.platform.jit.Hot;
import io.verbena.spi.pml.Pml;

/** The four shapes of a receive: bit 0 is set if it takes any tag, and bit 1 if it takes any source. */
@Hot
final class Shape {
    static final int EXACT = 0;
    static final int COUNT = 4;

    private Shape() {}

    static int of(int source, int tag) {
        return (source == Pml.ANY ? 2 : 0) | (tag == Pml.ANY ? 1 : 0);
    }

    /** The key of the receives of one shape that match a message with this key. */
    static long widen(long key, int shape) {
        return key | Header.pair(-(shape >> 1), -(shape & 1));
    }
}
