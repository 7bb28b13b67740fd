package io.verbena.launcher.placement;

/** Who gave the job its hosts. */
public enum Scheduler {
    /** Nobody: mpirun runs outside any allocation. */
    NONE,
    SLURM,
    PBS,
    LSF,
    GRID_ENGINE
}
