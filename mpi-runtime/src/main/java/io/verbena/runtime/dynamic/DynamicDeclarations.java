package io.verbena.runtime.dynamic;

import io.verbena.mca.Declarations;
import io.verbena.mca.Param;
import java.util.List;

/** Declares the parameters of dynamic processes. */
public final class DynamicDeclarations implements Declarations {
    static final Param<Integer> DIAL_SECONDS = Param.integer("dpm_base_connect_timeout_s")
            .defaultValue(30)
            .range(1, 86_400)
            .level(5)
            .help("Seconds in which a port's host must answer. The wait for its owner to accept has no limit.");
    static final Param<Boolean> GLOBAL_NAMES = Param.bool("pubsub_base_global_scope")
            .defaultValue(false)
            .level(3)
            .help("Publish names to all of this user's jobs, and not only to those of one mpirun.");
    static final Param<String> NAME_DIRECTORY = Param.string("pubsub_base_directory")
            .defaultValue("~/.openmpi/names")
            .level(3)
            .help("Where names are published to other jobs. Jobs on different hosts need it on a shared file system.");

    /** Called by {@link java.util.ServiceLoader}. */
    public DynamicDeclarations() {}

    @Override
    public List<Param<?>> parameters() {
        return List.of(DIAL_SECONDS, GLOBAL_NAMES, NAME_DIRECTORY);
    }
}
