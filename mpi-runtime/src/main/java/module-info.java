/** MPI itself, behind the API. */
@SuppressWarnings("module") // The modules that it exports to are built later.
module io.verbena.runtime {
    requires io.verbena.spi;
    requires jdk.jfr;
    requires jdk.management;

    exports io.verbena.runtime to
            io.verbena.mpi,
            io.verbena.mpj;
    exports io.verbena.runtime.attribute to
            io.verbena.mpi;
    exports io.verbena.runtime.coll to
            io.verbena.mca,
            io.verbena.mpi,
            io.verbena.mpj;
    exports io.verbena.runtime.coll.bcol to
            io.verbena.mca;
    exports io.verbena.runtime.coll.cuda to
            io.verbena.mpi;
    exports io.verbena.runtime.coll.sbgp to
            io.verbena.mca;
    exports io.verbena.runtime.comm to
            io.verbena.mpi,
            io.verbena.mpj;
    exports io.verbena.runtime.datatype to
            io.verbena.mpi,
            io.verbena.mpj;
    exports io.verbena.runtime.dynamic to
            io.verbena.mpi;
    exports io.verbena.runtime.error to
            io.verbena.mpi,
            io.verbena.mpj;
    exports io.verbena.runtime.io to
            io.verbena.mca,
            io.verbena.mpi;
    exports io.verbena.runtime.object to
            io.verbena.mpi,
            io.verbena.mpj;
    exports io.verbena.runtime.op to
            io.verbena.mpi,
            io.verbena.mpj;
    exports io.verbena.runtime.osc to
            io.verbena.mca,
            io.verbena.mpi;
    exports io.verbena.runtime.p2p to
            io.verbena.mpi,
            io.verbena.mpj;
    exports io.verbena.runtime.partitioned to
            io.verbena.mpi;
    exports io.verbena.runtime.persistent to
            io.verbena.mpi;
    exports io.verbena.runtime.topo to
            io.verbena.mpi,
            io.verbena.mpj;
    exports io.verbena.runtime.value to
            io.verbena.mpi;

    uses io.verbena.runtime.coll.CollComponent;
    uses io.verbena.runtime.coll.bcol.BcolComponent;
    uses io.verbena.runtime.coll.sbgp.SbgpComponent;
    uses io.verbena.runtime.io.IoComponent;
    uses io.verbena.runtime.osc.OscComponent;
    uses io.verbena.spi.coll.Offload;

    provides io.verbena.mca.Declarations with
            io.verbena.runtime.progress.ProgressDeclarations,
            io.verbena.runtime.osc.OscDeclarations,
            io.verbena.runtime.wireup.DirectDeclarations,
            io.verbena.runtime.instance.InstanceDeclarations,
            io.verbena.runtime.coll.CollDeclarations,
            io.verbena.runtime.coll.ml.MlDeclarations,
            io.verbena.runtime.dynamic.DynamicDeclarations,
            io.verbena.runtime.buffer.BufferDeclarations,
            io.verbena.runtime.p2p.PointToPointDeclarations,
            io.verbena.runtime.io.IoDeclarations;
    provides io.verbena.platform.wireup.WireUpSource with
            io.verbena.runtime.wireup.EnvironmentWireUpSource;
    provides io.verbena.runtime.coll.CollComponent with
            io.verbena.runtime.coll.basic.BasicComponent,
            io.verbena.runtime.coll.tuned.TunedComponent,
            io.verbena.runtime.coll.ml.MlComponent,
            io.verbena.runtime.coll.cuda.CudaComponent,
            io.verbena.runtime.coll.offload.UccComponent;
    provides io.verbena.runtime.coll.bcol.BcolComponent with
            io.verbena.runtime.coll.bcol.SharedMemoryComponent,
            io.verbena.runtime.coll.bcol.MessageComponent;
    provides io.verbena.runtime.coll.sbgp.SbgpComponent with
            io.verbena.runtime.coll.sbgp.BySocket,
            io.verbena.runtime.coll.sbgp.ByHost,
            io.verbena.runtime.coll.sbgp.BySubnet,
            io.verbena.runtime.coll.sbgp.AllRanks;
    provides io.verbena.runtime.io.IoComponent with
            io.verbena.runtime.io.IoComponent.Aggregating,
            io.verbena.runtime.io.IoComponent.Individual;
    provides io.verbena.runtime.osc.OscComponent with
            io.verbena.runtime.osc.OscComponent.Sm,
            io.verbena.runtime.osc.OscComponent.DeviceRdma,
            io.verbena.runtime.osc.OscComponent.Ucx,
            io.verbena.runtime.osc.OscComponent.Pt2pt;
}
