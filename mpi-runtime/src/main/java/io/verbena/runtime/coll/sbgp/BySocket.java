package io.verbena.runtime.coll.sbgp;

import io.verbena.platform.topology.Affinity;
import io.verbena.spi.job.ProcessContext;

/** The ranks that are bound within one socket. */
public final class BySocket implements SbgpComponent {
    /** Called by {@link java.util.ServiceLoader}. */
    public BySocket() {}

    @Override
    public String name() {
        return "basesmsocket";
    }

    @Override
    public long key(ProcessContext context) {
        int socket = Affinity.current(context.settings()).socket();
        return socket == Affinity.SEVERAL
                ? ALONE
                : (long) context.hosts().hostOf(context.self().rank()) << Integer.SIZE | socket;
    }

    @Override
    public boolean staysOnHost() {
        return true;
    }
}
