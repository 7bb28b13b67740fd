package io.verbena.bench.kernel;

import mpi.MPIException;

/** One operation at one size, set up by its constructor on every rank. */
interface Kernel {
    /** Repeats the operation, and returns how many units that was: the time is reported for one. */
    double run(long repeats) throws MPIException;

    /** Throws unless the last {@link #run} delivered the right data, and then wipes that data. Every rank calls. */
    void check() throws MPIException;

    default void close() throws MPIException {}
}
