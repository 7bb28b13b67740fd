package io.verbena.platform.topology;

import java.util.Locale;

/** A kind of hardware object. Each object is a set of hardware threads. */
public enum Level {
    HWTHREAD,
    CORE,
    L1CACHE,
    L2CACHE,
    L3CACHE,
    NUMA,
    SOCKET,
    /** The whole host. */
    BOARD;

    /** The name that mpirun's flags use. */
    public String keyword() {
        return name().toLowerCase(Locale.ROOT);
    }
}
