package io.verbena.bench;

/** How the rows of a suite are run. */
enum Workload {
    /** Each kernel in a job of its own, so that no row is warmed by those before it. */
    KERNELS,
    /** All kernels in one job, where there are too many rows or ranks to start a job for each. */
    KERNEL_SERIES,
    /** Like {@link #KERNEL_SERIES}, on the hosts of {@code testbed/cluster}. */
    ACROSS_HOSTS,
    /** Each row is a {@link Program}, which is timed from the start of {@code mpirun} to its end. */
    PROGRAMS;

    boolean hasOneJobForAllRows() {
        return this == KERNEL_SERIES || this == ACROSS_HOSTS;
    }
}
