package io.verbena.spi.topology;

import io.verbena.mca.Declarations;
import io.verbena.mca.Param;
import io.verbena.mca.Settings;
import java.nio.file.Path;
import java.util.List;

/** Declares the parameters of topology discovery. */
public final class TopologyDeclarations implements Declarations {
    /** Called by {@link java.util.ServiceLoader}. */
    public TopologyDeclarations() {}

    /** Where to read sysfs: {@code /sys}, unless this machine poses as another. */
    public static Path sysfs(Settings settings) {
        return Path.of(settings.get(Kernel.SYSFS_ROOT));
    }

    @Override
    public List<Param<?>> parameters() {
        return List.of(Kernel.SYSFS_ROOT);
    }
}
