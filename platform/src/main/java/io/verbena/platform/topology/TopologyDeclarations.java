package io.verbena.platform.topology;

import io.verbena.mca.Declarations;
import io.verbena.mca.Param;
import java.util.List;

/** Declares the parameters of topology discovery. */
public final class TopologyDeclarations implements Declarations {
    /** Called by {@link java.util.ServiceLoader}. */
    public TopologyDeclarations() {}

    @Override
    public List<Param<?>> parameters() {
        return List.of(Sysfs.SYSFS_ROOT);
    }
}
