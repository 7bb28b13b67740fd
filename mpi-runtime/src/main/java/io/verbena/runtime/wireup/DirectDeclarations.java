package io.verbena.runtime.wireup;

import io.verbena.mca.Declarations;
import io.verbena.mca.Param;
import java.util.List;

/** Declares the parameters of direct launch. */
public final class DirectDeclarations implements Declarations {
    /** Called by {@link java.util.ServiceLoader}. */
    public DirectDeclarations() {}

    @Override
    public List<Param<?>> parameters() {
        return List.of(PmixWireUp.LIBRARY);
    }
}
