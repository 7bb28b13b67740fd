/** MCA parameters, frameworks and the selection of components. */
@SuppressWarnings("module") // The modules that it exports to are built later.
module io.verbena.mca {
    requires static transitive org.jspecify;
    requires org.slf4j;

    exports io.verbena.mca;
    exports io.verbena.mca.catalog to
            io.verbena.launcher,
            io.verbena.mpi,
            io.verbena.runtime;

    uses io.verbena.mca.Declarations;

    provides io.verbena.mca.Declarations with
            io.verbena.mca.SourceParams,
            io.verbena.mca.catalog.StartUpCheck;
}
