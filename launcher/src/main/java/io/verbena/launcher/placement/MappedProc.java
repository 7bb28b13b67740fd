package io.verbena.launcher.placement;

import io.verbena.platform.topology.CpuSet;
import org.jspecify.annotations.Nullable;

/** One process while it is being placed. */
final class MappedProc {
    private final MappedNode node;
    private final int app;
    private @Nullable CpuSet locale;
    private CpuSet binding = CpuSet.EMPTY;
    private boolean ranked;

    MappedProc(MappedNode node, int app) {
        this.node = node;
        this.app = app;
    }

    MappedNode node() {
        return node;
    }

    int app() {
        return app;
    }

    /** The object that it is mapped to, which is its whole host unless {@link #mapTo} has said otherwise. */
    CpuSet locale() {
        return locale == null ? node.usable().cpus() : locale;
    }

    void mapTo(CpuSet object) {
        locale = object;
    }

    /** Empty if it is not bound. */
    CpuSet binding() {
        return binding;
    }

    void bindTo(CpuSet cpus) {
        binding = cpus;
    }

    /** True the first time only. */
    boolean takeRank() {
        boolean first = !ranked;
        ranked = true;
        return first;
    }
}
