/** Runs a JUnit class as an MPI job. */
module io.verbena.junit {
    requires io.verbena.launcher;
    requires transitive io.verbena.mpi;
    requires static transitive org.jspecify;
    requires transitive org.junit.jupiter.api;
    requires org.junit.platform.launcher;

    exports io.verbena.junit;

    opens io.verbena.junit to
            org.junit.platform.commons;
}
