/** mpirun, its daemons and ompi_info. */
@SuppressWarnings("module") // The modules that it exports to are built later.
module io.verbena.launcher {
    requires info.picocli;
    requires io.verbena.platform;
    requires jdk.compiler;
    requires jdk.unsupported;

    exports io.verbena.launcher to
            io.verbena.junit;

    opens io.verbena.launcher.info to
            info.picocli;

    uses io.verbena.platform.wireup.WireUpSource;

    provides io.verbena.mca.Declarations with
            io.verbena.launcher.placement.PlacementDeclarations,
            io.verbena.launcher.daemon.LaunchParams,
            io.verbena.launcher.flag.OpenMpiOptions;
}
