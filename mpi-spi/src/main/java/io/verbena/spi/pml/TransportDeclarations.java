package io.verbena.spi.pml;

import io.verbena.mca.Declarations;
import io.verbena.mca.Framework;
import io.verbena.spi.btl.BtlComponent;
import java.util.List;

/** Declares the two frameworks whose components carry messages. */
public final class TransportDeclarations implements Declarations {
    /** Called by {@link java.util.ServiceLoader}. */
    public TransportDeclarations() {}

    @Override
    public List<Framework<?>> frameworks() {
        return List.of(PmlComponent.FRAMEWORK, BtlComponent.FRAMEWORK);
    }
}
