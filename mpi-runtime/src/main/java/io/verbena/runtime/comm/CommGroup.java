package io.verbena.runtime.comm;

import io.verbena.platform.jit.Inline;
import org.jspecify.annotations.Nullable;

/** A group, with the context block on which each member receives. Blocks that all agree are stored once. */
public final class CommGroup {
    private final ProcessGroup group;
    private final int commonContext;
    private final int @Nullable [] contexts;

    CommGroup(ProcessGroup group, int commonContext) {
        this.group = group;
        this.commonContext = commonContext;
        this.contexts = null;
    }

    /** Takes over an array with the context of each rank. */
    public CommGroup(ProcessGroup group, int[] contexts) {
        boolean uniform = true;
        for (int context : contexts) {
            uniform &= context == contexts[0];
        }
        this.group = group;
        this.commonContext = contexts[0];
        this.contexts = uniform ? null : contexts;
    }

    public ProcessGroup group() {
        return group;
    }

    @Inline
    public int contextOf(int rank) {
        return contexts == null ? commonContext : contexts[rank];
    }
}
