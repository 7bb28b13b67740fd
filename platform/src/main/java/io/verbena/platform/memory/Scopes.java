package io.verbena.platform.memory;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.Buffer;

/** Tells the kinds of arena apart, which {@link MemorySegment.Scope} does not do itself. */
final class Scopes {
    private static final Thread STRANGER = new Thread("never started");
    private static final Class<?> AUTOMATIC = Arena.ofAuto().scope().getClass();
    private static final Class<?> SHARED = Arena.ofShared().scope().getClass();

    private Scopes() {}

    static Lifetime lifetimeOf(MemorySegment nativeSegment) {
        if (!nativeSegment.isAccessibleBy(STRANGER)) {
            return Lifetime.CONFINED;
        }
        // Asked first, so that a JDK that gave both kinds one class would cost a copy and never safety.
        Class<?> kind = nativeSegment.scope().getClass();
        if (kind == SHARED) {
            return Lifetime.CLOSEABLE;
        }
        return kind == AUTOMATIC ? Lifetime.COLLECTED : Lifetime.UNKNOWN;
    }

    /** A buffer that owns its memory gets a new scope with each view; one made from a segment has the segment's. */
    @SuppressWarnings("ReferenceEquality") // Both kinds give equal scopes; only identity differs.
    static boolean belongsToBuffer(MemorySegment view, Buffer buffer) {
        return view.scope() != MemorySegment.ofBuffer(buffer).scope();
    }
}
