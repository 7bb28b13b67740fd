package io.verbena.pml.ucx;

import io.verbena.mca.Log;
import io.verbena.mca.Settings;
import io.verbena.platform.memory.Lifetime;
import io.verbena.platform.memory.Memory;
import io.verbena.spi.job.ProcessContext;
import io.verbena.spi.rcache.RcacheParams;
import io.verbena.spi.rcache.RegistrationBudget;
import io.verbena.spi.rcache.RegistrationCache;

/** What this process pins through UCX: one budget, a cache for each context, and the choice of what to register. */
final class UcxPinning {
    private final ProcessContext process;
    private final RegistrationBudget budget;
    private final boolean limited;
    private final boolean caches;
    private final boolean neverBare;
    private final long minSize;

    UcxPinning(ProcessContext process, UcxWorker worker) {
        this.process = process;
        Settings settings = process.settings();
        UcxMemlock memlock =
                worker.hasRdmaDevice() ? UcxMemlock.ofThisProcess(settings) : new UcxMemlock(Long.MAX_VALUE, 0);
        limited = memlock.isLimited();
        caches = RcacheParams.caches(settings);
        neverBare = forbidsBareBuffers(settings);
        minSize = settings.get(UcxParams.MIN_REGISTERED);
        budget = new RegistrationBudget(settings, memlock.limit(), memlock.reserve());
        budget.publish(process.perfVariables(), "pml_ucx");
    }

    RegistrationCache cacheFor(UcxWorker worker) {
        return new RegistrationCache(budget, new UcxRegistrar(worker), Long.MAX_VALUE);
    }

    /** How a contiguous buffer is to reach UCX. */
    enum Way {
        /** As a bare address, which UCX registers if it needs to. */
        BARE,
        REGISTERED,
        PACKED
    }

    /**
     * UCX 1.16 to 1.21 crash if a watched peer fails while it holds the key to a buffer that UCX has registered: they look
     * for their own cache, which does not exist without memory hooks.
     */
    static boolean forbidsBareBuffers(Settings settings) {
        return settings.get(UcxParams.PEER_FAILURE) && UcxLibrary.isAtLeast(1, 16) && !UcxLibrary.isAtLeast(1, 22);
    }

    /**
     * Registering first pays if the registration is kept. Under a limit it is also the only way to learn of a refusal in
     * time, since UCX would fail the message.
     */
    Way wayFor(Memory memory, long size) {
        boolean kept = caches && memory.lifetime() != Lifetime.UNKNOWN;
        if (neverBare) {
            return kept || size >= minSize ? Way.REGISTERED : Way.PACKED;
        }
        return size >= minSize && (limited || kept) ? Way.REGISTERED : Way.BARE;
    }

    void printStatistics() {
        if (process.settings().get(RcacheParams.PRINT_STATS)) {
            System.err.println(Log.origin() + " rank " + process.self().rank() + " " + budget.statistics());
        }
    }
}
