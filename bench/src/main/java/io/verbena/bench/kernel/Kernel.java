package io.verbena.bench.kernel;

import mpi.MPIException;

/** One operation at one size, set up by its constructor on every rank. */
interface Kernel {
    /** Repeats the operation, and returns how many units that was: the time is reported for one. */
    double run(long repeats) throws MPIException;

    default void close() throws MPIException {}
}
