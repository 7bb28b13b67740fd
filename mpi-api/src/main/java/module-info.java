/** MPI for Java: the one module that an application requires. The transports are found as services. */
module io.verbena.mpi {
    requires io.verbena.runtime;
    requires io.verbena.spi;
    // Ranks do without it. Where it is on the module path, the services that it provides bring it in.
    requires static io.verbena.launcher;
    requires static transitive org.jspecify;

    exports io.verbena;
    exports mpi;
    exports mpi.ext;
    exports mpi.tool;
}
