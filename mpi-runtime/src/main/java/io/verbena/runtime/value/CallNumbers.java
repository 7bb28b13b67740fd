package io.verbena.runtime.value;

import io.verbena.platform.jit.Hot;
import io.verbena.runtime.coll.Collective;
import java.util.Locale;

/** Numbers the collectives of values on one communicator, so that none can take another's data for its own. */
@SuppressWarnings("EnumOrdinal")
@Hot(onFirstUse = true)
public final class CallNumbers {
    private static final int KIND_BITS = 5;

    private int calls;

    /** Counts a call, and returns what its frames carry. */
    public int next(Collective kind) {
        return ++calls << KIND_BITS | kind.ordinal();
    }

    static String describe(int call) {
        Collective kind = Collective.values()[call & ((1 << KIND_BITS) - 1)];
        return "its collective of values number " + (call >>> KIND_BITS) + " ("
                + kind.name().toLowerCase(Locale.ROOT) + ")";
    }
}
