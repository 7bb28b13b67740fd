package io.verbena.runtime.coll.sbgp;

import io.verbena.spi.job.ProcessContext;

/** All the ranks that are left. */
public final class AllRanks implements SbgpComponent {
    /** Called by {@link java.util.ServiceLoader}. */
    public AllRanks() {}

    @Override
    public String name() {
        return "p2p";
    }

    @Override
    public long key(ProcessContext context) {
        return 0;
    }

    @Override
    public boolean staysOnHost() {
        return false;
    }
}
