/** The API of mpiJava 1.2 and MPJ Express. An application requires this or {@code io.verbena.mpi}, never both. */
module io.verbena.mpj {
    requires io.verbena.runtime;
    requires io.verbena.spi;
    requires static transitive org.jspecify;

    exports mpi;
    exports mpjbuf;
    exports mpjdev;
    exports xdev;
}
