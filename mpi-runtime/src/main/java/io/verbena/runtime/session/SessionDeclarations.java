package io.verbena.runtime.session;

import io.verbena.mca.Declarations;
import io.verbena.mca.Param;
import java.util.List;

/** Declares the parameters of start-up. */
public final class SessionDeclarations implements Declarations {
    static final Param<Boolean> REPORT_TRANSPORTS = Param.bool("mpi_report_transports")
            .defaultValue("false")
            .level(2)
            .help("Have each rank print, during Init, its host and the transports that it opened.");

    /** Called by {@link java.util.ServiceLoader}. */
    public SessionDeclarations() {}

    @Override
    public List<Param<?>> parameters() {
        return List.of(REPORT_TRANSPORTS);
    }
}
