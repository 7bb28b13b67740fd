/** System calls, raw memory and host topology. */
@SuppressWarnings("module") // The modules that it exports to are built later.
module io.verbena.platform {
    requires transitive io.verbena.mca;

    exports io.verbena.platform.wireup;
    exports io.verbena.platform.abi to
            io.verbena.btl.openib,
            io.verbena.btl.tcp,
            io.verbena.runtime;
    exports io.verbena.platform.jit to
            io.verbena.btl.openib,
            io.verbena.btl.sm,
            io.verbena.btl.tcp,
            io.verbena.launcher,
            io.verbena.mpi,
            io.verbena.mpj,
            io.verbena.pml.ob1,
            io.verbena.pml.ucx,
            io.verbena.runtime,
            io.verbena.spi;
    exports io.verbena.platform.linux to
            io.verbena.btl.openib,
            io.verbena.btl.sm,
            io.verbena.btl.tcp,
            io.verbena.coll.ucc,
            io.verbena.launcher,
            io.verbena.pml.ucx,
            io.verbena.runtime,
            io.verbena.spi;
    exports io.verbena.platform.memory to
            io.verbena.btl.openib,
            io.verbena.btl.self,
            io.verbena.btl.sm,
            io.verbena.btl.tcp,
            io.verbena.coll.ucc,
            io.verbena.mpi,
            io.verbena.mpj,
            io.verbena.pml.ob1,
            io.verbena.pml.ucx,
            io.verbena.runtime,
            io.verbena.spi;
    exports io.verbena.platform.net to
            io.verbena.launcher,
            io.verbena.btl.openib,
            io.verbena.btl.tcp,
            io.verbena.pml.ucx,
            io.verbena.runtime,
            io.verbena.spi;
    exports io.verbena.platform.report to
            io.verbena.launcher,
            io.verbena.runtime;
    exports io.verbena.platform.topology to
            io.verbena.btl.openib,
            io.verbena.launcher,
            io.verbena.mpi,
            io.verbena.pml.ucx,
            io.verbena.runtime,
            io.verbena.spi;

    provides io.verbena.mca.Declarations with
            io.verbena.platform.topology.TopologyDeclarations,
            io.verbena.platform.report.DiagnosisParams;
}
