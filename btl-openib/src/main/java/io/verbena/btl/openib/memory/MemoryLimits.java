package io.verbena.btl.openib.memory;

import io.verbena.btl.openib.config.MemoryParams;
import io.verbena.mca.Settings;
import io.verbena.mca.VerbenaException;
import io.verbena.platform.linux.ProcFs;
import io.verbena.platform.topology.Topology;
import io.verbena.spi.job.ProcessContext;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;

/** How much memory this rank may register. */
public final class MemoryLimits {

    private static final long PAGE = 4096;

    /** What mlx4 takes a {@code log_num_mtt} of 0 to mean. */
    private static final int DEFAULT_LOG_NUM_MTT = 19;

    private final ProcessContext context;
    private final long memlock;
    private final long hostMemory;

    /** Reads the limits of this process from a procfs. */
    public MemoryLimits(ProcessContext context, Path proc) {
        this.context = context;
        memlock = ProcFs.lockableMemory(proc);
        hostMemory = Long.parseLong(ProcFs.field(proc.resolve("meminfo"), "MemTotal:")) << 10;
    }

    /** The bytes that this process may lock, over all devices. */
    public long memlock() {
        return memlock;
    }

    /** This rank's share of what a device can translate. Warns, or refuses, if that is little of the host's memory. */
    public long ofDevice(String name) {
        Settings settings = context.settings();
        long table = 2 * hostMemory;
        Path module = Topology.sysfs(settings).resolve("module/mlx4_core/parameters");
        if (name.startsWith("mlx4")
                && !settings.get(MemoryParams.ALLOW_MAX_REGISTRATION)
                && Files.isReadable(module.resolve("log_num_mtt"))) {
            int logSegments = Integer.parseInt(ProcFs.field(module.resolve("log_num_mtt"), ""));
            int logPages = Integer.parseInt(ProcFs.field(module.resolve("log_mtts_per_seg"), ""));
            table = PAGE << ((logSegments == 0 ? DEFAULT_LOG_NUM_MTT : logSegments) + logPages);
        }
        if (table < hostMemory / 4 * 3) {
            VerbenaException small = new VerbenaException(
                    "The translation table of mlx4 on host "
                            + context.self().card().host() + " covers only " + (table >> 20) + " MiB of its "
                            + (hostMemory >> 20) + " MiB of memory, so long messages may have to be copied.",
                    "Raise mlx4_core's log_num_mtt until 2^log_num_mtt * 2^log_mtts_per_seg pages are twice the memory.");
            if (settings.get(MemoryParams.ABORT_NOT_ENOUGH)) {
                throw small;
            }
            context.warn(Objects.requireNonNull(small.getMessage()));
        }
        return table / 8 * 7 / context.hosts().ranksOnThisMachine();
    }

    /** The error for buffers that could not be registered. */
    public VerbenaException shortage(long need) {
        return new VerbenaException(
                "btl openib needs to lock " + Math.ceilDiv(need, 1024) + " KiB of memory in each rank on host "
                        + context.self().card().host()
                        + (need > memlock ? ", but " : ", and the kernel refused; ")
                        + "the limit on locked memory (memlock, ulimit -l) is "
                        + (memlock == Long.MAX_VALUE ? "unlimited" : (memlock >> 10) + " KiB") + ".",
                "Raise the limit where the ranks start. For ssh, put \"* - memlock unlimited\" in /etc/security/limits.conf, with"
                        + " \"UsePAM yes\" in sshd_config. For Slurm, set LimitMEMLOCK=infinity in slurmd's systemd unit and"
                        + " PropagateResourceLimitsExcept=MEMLOCK in slurm.conf, and restart slurmd. Or need less: fewer ports in"
                        + " btl_openib_if_include, or fewer buffers in btl_openib_receive_queues.");
    }
}
