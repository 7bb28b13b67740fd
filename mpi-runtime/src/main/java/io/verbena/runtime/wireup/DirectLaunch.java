package io.verbena.runtime.wireup;

import io.verbena.mca.Settings;
import io.verbena.mca.VerbenaException;
import io.verbena.platform.wireup.WireUp;
import java.util.Map;

/** Joins the job of a process that mpirun did not start: that of srun, of MPICH's mpiexec, or of nobody. */
final class DirectLaunch {
    private DirectLaunch() {}

    /** Whether {@link #connect} would do anything but make this process a job of its own. */
    static boolean hasLauncher(Map<String, String> environment) {
        return environment.containsKey("PMI_FD")
                || environment.containsKey("PMIX_NAMESPACE")
                || environment.containsKey("PMI_PORT")
                || !environment.getOrDefault("SLURM_STEP_NUM_TASKS", "1").equals("1");
    }

    static WireUp connect(Settings settings, Map<String, String> environment) {
        if (environment.containsKey("PMI_FD")) {
            int size = number(environment, "PMI_SIZE", Integer.MAX_VALUE);
            int rank = number(environment, "PMI_RANK", size - 1);
            // Only Slurm sets this variable.
            PmiClient.Launcher launcher =
                    environment.containsKey("PMI_JOBID") ? PmiClient.Launcher.SLURM : PmiClient.Launcher.HYDRA;
            return PmiClient.ofOtherLauncher(
                    SocketLink.inherit(number(environment, "PMI_FD", Integer.MAX_VALUE)), launcher, rank, size);
        }
        if (environment.containsKey("PMIX_NAMESPACE")) {
            return new PmixWireUp(settings);
        }
        if (environment.containsKey("PMI_PORT")) {
            throw new VerbenaException(
                    "The launcher offers PMI on a TCP port (PMI_PORT), which Verbena does not use.",
                    "Leave out mpiexec's -pmi-port, or use mpirun.");
        }
        // A batch script has SLURM_NTASKS too, but only the tasks of srun have the step's count.
        String tasks = environment.getOrDefault("SLURM_STEP_NUM_TASKS", "1");
        if (!tasks.equals("1")) {
            throw new VerbenaException(
                    "srun started " + tasks + " tasks but gave them no PMI, so they cannot form one MPI job.",
                    "Add --mpi=pmi2 or --mpi=pmix to srun (srun --mpi=list shows what it has), or use mpirun inside"
                            + " the allocation. To run each task as a job of its own, unset SLURM_STEP_NUM_TASKS.");
        }
        return new Singleton();
    }

    private static int number(Map<String, String> environment, String variable, int most) {
        String text = environment.getOrDefault(variable, "");
        int value;
        try {
            value = Integer.parseInt(text);
        } catch (NumberFormatException e) {
            value = -1;
        }
        if (value < 0 || value > most) {
            throw new VerbenaException(
                    variable + " must be a number from 0 to " + most + ", but it is \"" + text + "\".",
                    "Keep the PMI variables as the launcher set them, or unset PMI_FD to run as a single process.");
        }
        return value;
    }
}
