package io.verbena.runtime.wireup.direct;

import io.verbena.mca.VerbenaException;
import java.util.Map;

/** Keeps the tasks of a launcher that gave them no PMI from running as so many jobs of one rank. */
public final class LoneTask {
    private LoneTask() {}

    /**
     * Call before a process that found no PMI starts as a singleton.
     *
     * @throws VerbenaException if it is one task among several
     */
    public static void check(Map<String, String> environment) {
        // A batch script has SLURM_NTASKS too, but only the tasks of srun have the step's count.
        String tasks = environment.getOrDefault("SLURM_STEP_NUM_TASKS", "1");
        if (!tasks.equals("1")) {
            throw new VerbenaException(
                    "srun started " + tasks + " tasks but gave them no PMI, so they cannot form one MPI job.",
                    "Add --mpi=pmi2 or --mpi=pmix to srun (srun --mpi=list shows what it has), or use mpirun inside"
                            + " the allocation. To run each task as a job of its own, unset SLURM_STEP_NUM_TASKS.");
        }
        if (environment.containsKey("PMI_PORT")) {
            throw new VerbenaException(
                    "The launcher offers PMI on a TCP port (PMI_PORT), which Verbena does not use.",
                    "Leave out mpiexec's -pmi-port, or use mpirun.");
        }
    }
}
