package io.verbena.platform.wireup;

import io.verbena.mca.Settings;

/** The service by which a command that is not an MPI program, and opens no transport, meets the other ranks of its job. */
public interface WireUpSource {
    /** Connects to whoever started this process. With no launcher, the process is a job of its own. */
    WireUp connect(Settings settings);
}
