/** mpirun, its daemons and ompi_info. */
@SuppressWarnings("module") // The modules that it exports to are built later.
module io.verbena.launcher {
    requires io.verbena.platform;
    requires java.management;

    // Only the commands need these, and they run on a class path. An application that launches does without.
    requires static info.picocli;
    requires static jdk.compiler;
    requires static jdk.unsupported;

    exports io.verbena.launcher.embedded to
            io.verbena.junit,
            io.verbena.mpi;

    opens io.verbena.launcher.info to
            info.picocli;

    uses io.verbena.platform.wireup.WireUpSource;

    provides io.verbena.mca.Declarations with
            io.verbena.launcher.placement.PlacementDeclarations,
            io.verbena.launcher.daemon.LaunchParams,
            io.verbena.launcher.flag.OpenMpiOptions;
}
