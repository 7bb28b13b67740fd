package io.verbena.spi.job;

import io.verbena.mca.Declarations;
import io.verbena.mca.Param;
import io.verbena.platform.linux.SharedFile;
import java.util.List;

/** Declares the parameters that every process has, whichever components it runs. */
public final class JobDeclarations implements Declarations {
    /** Called by {@link java.util.ServiceLoader}. */
    public JobDeclarations() {}

    @Override
    public List<Param<?>> parameters() {
        return List.of(
                HostMap.POSED_HOSTS,
                ProcessContext.SCRATCH_LIMIT,
                ProcessContext.PEER_LOSS_GRACE,
                SharedFile.DIRECTORY);
    }
}
