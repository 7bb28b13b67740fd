package io.verbena.platform.memory;

import io.verbena.platform.jit.Cold;
import io.verbena.platform.jit.Inline;
import java.lang.foreign.MemorySegment;
import java.nio.Buffer;
import java.nio.ByteBuffer;

/** What stands behind the addresses of a {@link Memory}. All but the first kind must be probed in every call. */
enum Backing {
    /** Memory that stays within reach for its lifetime. */
    MEMORY,
    /** An address that nobody vouches for. */
    ADDRESS,
    /** A mapped file, which any process may cut short. */
    FILE,
    /** A typed view, where the JDK does not tell whether its bytes are a file's. */
    PERHAPS_FILE;

    /** Of a user's segment. One of the global arena looks just like one that was made from an address. */
    static Backing of(MemorySegment segment, Lifetime lifetime) {
        if (segment.isMapped()) {
            return FILE;
        }
        return lifetime == Lifetime.HEAP
                        || (lifetime != Lifetime.UNKNOWN
                                && Pages.haveBeenReadable(segment.address(), segment.byteSize()))
                ? MEMORY
                : ADDRESS;
    }

    /** Of a direct buffer whose bytes end at an address. */
    @Inline
    static Backing of(Buffer direct, long end) {
        return Slices.isEndOfRegistered(end) ? MEMORY : ofForeign(direct);
    }

    @Cold
    private static Backing ofForeign(Buffer direct) {
        Object bytes = direct instanceof ByteBuffer ? direct : RawMemory.viewedBy(direct);
        if (bytes instanceof ByteBuffer viewed) {
            return MemorySegment.ofBuffer(viewed).isMapped() ? FILE : MEMORY;
        }
        return PERHAPS_FILE;
    }
}
