package io.verbena.runtime.wireup;

import io.verbena.mca.Settings;
import io.verbena.platform.wireup.WireUp;
import io.verbena.platform.wireup.WireUpSource;

/** Offers {@link WireUps} to the commands that cannot see this module. */
public final class EnvironmentWireUpSource implements WireUpSource {
    /** Called by {@link java.util.ServiceLoader}. */
    public EnvironmentWireUpSource() {}

    @Override
    public WireUp connect(Settings settings) {
        return WireUps.connect(settings);
    }
}
