package io.verbena.runtime;

import io.verbena.runtime.coll.Call;
import io.verbena.runtime.coll.PersistentCall;
import io.verbena.runtime.comm.CommConstructor;
import io.verbena.runtime.comm.CommCore;
import io.verbena.runtime.error.MpiError;
import io.verbena.runtime.persistent.PersistentDriver;
import io.verbena.runtime.topo.VirtualTopology;
import io.verbena.spi.progress.Operation;
import org.jspecify.annotations.Nullable;

/** Takes the arguments of a collective that does not block, and makes a {@link PersistentCall} of it instead of starting it. */
final class PersistentCollectives extends CollectiveCalls {
    private final PersistentDriver driver;
    private final CommCore parent;

    private PersistentCollectives(PersistentDriver driver, CommCore parent, @Nullable VirtualTopology topology) {
        super(parent, topology);
        this.driver = driver;
        this.parent = parent;
    }

    static CollectiveCalls of(PersistentDriver driver, CommCore parent, @Nullable VirtualTopology topology) {
        return new PersistentCollectives(driver, parent, topology);
    }

    @Override
    Operation start(Call call) {
        parent.collectives().openToKeep(call);
        CommCore own;
        try {
            own = new CommConstructor(parent).duplicateFor(call.commonBytes(parent.size()));
        } catch (MpiError e) {
            call.abandon();
            throw e;
        }
        own.setName("the persistent " + call.kind().label() + " of " + parent);
        return new PersistentCall(driver, call, own.collectives(), own::free);
    }
}
