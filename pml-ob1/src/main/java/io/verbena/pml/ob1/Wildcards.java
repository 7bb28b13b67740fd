package io.verbena.pml.ob1;

import io.verbena.platform.jit.Hot;
import io.verbena.spi.pml.Pml;

/** The wildcards of a receive: bit 0 is set if it takes any tag, and bit 1 if it takes any source. */
@Hot
final class Wildcards {
    static final int NONE = 0;
    static final int COUNT = 4;

    private Wildcards() {}

    static int of(int source, int tag) {
        return (source == Pml.ANY ? 2 : 0) | (tag == Pml.ANY ? 1 : 0);
    }

    /** The key of the receives with these wildcards that match a message with this key. */
    static long widen(long key, int wildcards) {
        return key | Ob1Header.pair(-(wildcards >> 1), -(wildcards & 1));
    }
}
