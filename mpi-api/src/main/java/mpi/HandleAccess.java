package mpi;

import io.verbena.api.CommHandles;
import io.verbena.platform.jit.Hot;
import io.verbena.runtime.CommHandle;

/** This package's side of {@link CommHandles}, which finds it by name. */
@Hot(onFirstUse = true)
final class HandleAccess extends CommHandles {
    static {
        register(new HandleAccess());
    }

    private HandleAccess() {}

    @Override
    protected CommHandle handleOf(Object comm) {
        return ((Comm) comm).live();
    }
}
