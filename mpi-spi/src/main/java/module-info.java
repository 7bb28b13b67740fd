/** The contracts of a transport. They are open to third parties, but provisional. */
@SuppressWarnings("module") // The modules that it exports to are built later.
module io.verbena.spi {
    requires transitive io.verbena.mca;
    requires transitive io.verbena.platform;

    exports io.verbena.spi.btl;
    exports io.verbena.spi.job;
    exports io.verbena.spi.memory;
    exports io.verbena.spi.progress;
    exports io.verbena.spi.coll to
            io.verbena.coll.ucc,
            io.verbena.runtime;
    exports io.verbena.spi.pml to
            io.verbena.mca,
            io.verbena.mpi,
            io.verbena.mpj,
            io.verbena.pml.ob1,
            io.verbena.pml.ucx,
            io.verbena.runtime;
    exports io.verbena.spi.rcache to
            io.verbena.btl.openib,
            io.verbena.pml.ucx;
    exports io.verbena.spi.ucx to
            io.verbena.coll.ucc,
            io.verbena.pml.ucx;

    uses io.verbena.spi.btl.BtlComponent;
    uses io.verbena.spi.pml.PmlComponent;

    provides io.verbena.mca.Declarations with
            io.verbena.spi.job.JobDeclarations,
            io.verbena.spi.pml.TransportDeclarations,
            io.verbena.spi.rcache.RcacheParams;
}
