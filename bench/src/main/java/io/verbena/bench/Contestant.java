package io.verbena.bench;

import java.util.List;

/**
 * One MPI with its settings: a column of a table.
 *
 * @param flags for its mpirun, separated by spaces
 */
record Contestant(String name, Mpi mpi, String flags) {
    enum Mpi {
        VERBENA_DIRECT,
        VERBENA_ARRAYS,
        OPEN_MPI,
        MPICH
    }

    /** Verbena on direct buffers and on arrays. */
    static List<Contestant> verbena(String flags) {
        return List.of(new Contestant("direct buffers", Mpi.VERBENA_DIRECT, flags), arrays(flags));
    }

    static Contestant arrays(String flags) {
        return new Contestant("arrays", Mpi.VERBENA_ARRAYS, flags);
    }

    static Contestant openMpi(String name, String flags) {
        return new Contestant(
                "Open MPI " + name,
                Mpi.OPEN_MPI,
                "--allow-run-as-root --oversubscribe --bind-to none --mca oob_tcp_if_include lo " + flags);
    }

    static Contestant mpich() {
        return new Contestant("MPICH", Mpi.MPICH, "-launcher fork -hosts 127.0.0.1 -iface lo -genv UCX_NET_DEVICES lo");
    }

    boolean isOurs() {
        return mpi == Mpi.VERBENA_DIRECT || mpi == Mpi.VERBENA_ARRAYS;
    }

    /** The suffix of a C peer's {@code mpicc} and {@code mpirun}. */
    String debianName() {
        return mpi == Mpi.MPICH ? "mpich" : "openmpi";
    }
}
