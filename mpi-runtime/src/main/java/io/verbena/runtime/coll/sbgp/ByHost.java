package io.verbena.runtime.coll.sbgp;

import io.verbena.spi.job.ProcessContext;

/** The ranks of one host. */
public final class ByHost implements SbgpComponent {
    /** Called by {@link java.util.ServiceLoader}. */
    public ByHost() {}

    @Override
    public String name() {
        return "basesmuma";
    }

    @Override
    public long key(ProcessContext context) {
        return context.hosts().hostOf(context.self().rank());
    }

    @Override
    public boolean staysOnHost() {
        return true;
    }
}
