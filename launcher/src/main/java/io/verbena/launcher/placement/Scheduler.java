package io.verbena.launcher.placement;

import java.util.List;

/** Who gave the job its hosts. */
public enum Scheduler {
    /** Nobody: mpirun runs outside any allocation. */
    NONE,
    SLURM,
    PBS,
    LSF,
    GRID_ENGINE;

    /** The beginnings of the names of what a scheduler or a login sets anew on each host. With = at the end, a whole name. */
    private static final List<String> OF_ONE_HOST = List.of(
            "HOST=",
            "HOSTNAME=",
            "TMPDIR=",
            "TMP=",
            "DISPLAY=",
            "XDG_RUNTIME_DIR=",
            "KRB5CCNAME=",
            "SSH_",
            "VERBENA_",
            "CUDA_VISIBLE_DEVICES=",
            "ROCR_VISIBLE_DEVICES=",
            "GPU_DEVICE_ORDINAL=",
            "ZE_AFFINITY_MASK=",
            "PMI_",
            "PMIX_",
            "SLURMD_",
            "SLURM_NODEID=",
            "SLURM_PROCID=",
            "SLURM_LOCALID=",
            "SLURM_GTIDS=",
            "SLURM_TASK_PID=",
            "SLURM_TOPOLOGY_",
            "SLURM_CPUS_ON_NODE=",
            "SLURM_GPUS_ON_NODE=",
            "SLURM_JOB_GPUS=",
            "SLURM_CPU_BIND",
            "SLURM_MEM_BIND",
            "SLURM_STEP",
            "SLURM_SRUN_",
            "SLURM_CONF=",
            "PBS_NODENUM=",
            "PBS_VNODENUM=",
            "PBS_TASKNUM=",
            "PBS_MOMPORT=",
            "LSB_BIND_CPU_LIST=",
            "LSF_PM_",
            "QRSH_",
            "QUEUE=",
            "SGE_BINDING=",
            "SGE_JOB_SPOOL_DIR=");

    /** Whether ranks on every host get a variable that mpirun has. */
    public boolean givesEveryHost(String variable) {
        if (this == NONE) {
            return false;
        }
        for (String beginning : OF_ONE_HOST) {
            if ((variable + "=").startsWith(beginning)) {
                return false;
            }
        }
        return true;
    }
}
