package io.verbena.runtime.wireup;

import io.verbena.mca.Settings;
import io.verbena.spi.job.WireUp;
import io.verbena.spi.job.WireUpSource;

/** Offers {@link WireUps} to the commands that cannot see this module. */
public final class EnvironmentWireUpSource implements WireUpSource {
    /** Called by {@link java.util.ServiceLoader}. */
    public EnvironmentWireUpSource() {}

    @Override
    public WireUp connect(Settings settings) {
        return WireUps.connect(settings);
    }
}
