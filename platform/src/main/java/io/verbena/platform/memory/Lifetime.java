package io.verbena.platform.memory;

/** What keeps a {@link Memory} valid, which decides who may hold its address and for how long. */
public enum Lifetime {
    /** On the Java heap. The collector moves it, so it has no lasting address. */
    HEAP,
    /** Native, and freed once {@link Memory#owner()} is unreachable: a direct buffer or an automatic arena. */
    COLLECTED,
    /**
     * Native, in a confined arena. It reaches a component only while the arena's thread is inside a blocking call, and
     * so cannot close it; non-blocking calls pass a copy.
     */
    CONFINED,
    /** Native, in a shared arena that the user may close at any moment. Only checked Java accesses may touch it. */
    CLOSEABLE,
    /** Native, and ours: freed only when no operation uses it, after which its scope is no longer alive. */
    LIBRARY,
    /** Native, with a lifetime that the JVM does not track. The user vouches for it during an operation only. */
    UNKNOWN
}
