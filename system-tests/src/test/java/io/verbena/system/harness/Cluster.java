package io.verbena.system.harness;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** The four hosts of {@code testbed/cluster}, kept up for many commands. */
public final class Cluster implements AutoCloseable {
    private final Running bed;
    private final long firstHost;

    /** Starts it, with Slurm if asked. */
    public Cluster(boolean slurm) {
        this(slurm ? "--slurm" : "");
    }

    public static Cluster withGridEngine() {
        Testbed.requirePrograms("sge_qmaster", "sge_execd", "qsub");
        return new Cluster("--grid-engine");
    }

    private Cluster(String scheduler) {
        Testbed.requireRoot();
        Testbed.requirePrograms("ip", "sshd", "ssh", "tini");
        Command command = Command.of(Testbed.ROOT.resolve("testbed/cluster").toString());
        if (scheduler.equals("--slurm")) {
            Testbed.requirePrograms("slurmctld", "slurmd", "srun", "munged");
        }
        if (!scheduler.isEmpty()) {
            command.with(scheduler);
        }
        bed = command.with("sh", "-c", "echo up; exec sleep 1800").start();
        bed.awaitLines(1, "up");
        bed.until("its command", () -> !processes("sleep 1800").isEmpty());
        firstHost = processes("sleep 1800").getFirst().pid();
    }

    /** A command on n1. It sees this machine's files, but for /run and /dev/shm, of which each host has its own. */
    public Command onFirstHost(Path directory, String... words) {
        return Command.of(
                        "nsenter",
                        "--target",
                        Long.toString(firstHost),
                        "--net",
                        "--uts",
                        "--mount",
                        "--ipc",
                        "--pid",
                        "--wdns=" + directory)
                .env("SLURM_CONF", "/run/cluster/slurm.conf")
                .with(words);
    }

    /**
     * Waits until Slurm has all its hosts free. It clears a job away only after srun has returned, and meanwhile gives
     * the next one other hosts than the first.
     */
    public void awaitIdle() {
        Command states = onFirstHost(Testbed.ROOT, "sinfo", "--noheader", "--format", "%t");
        bed.until(
                "Slurm's hosts to be idle",
                () -> states.run().assertHealthy().outLines().equals(List.of("idle")));
    }

    /** The processes, on any host, that have these words at the end of their command lines. */
    public List<ProcessHandle> processes(String ending) {
        return bed.handle()
                .descendants()
                .filter(process -> commandLine(process).endsWith(ending))
                .filter(process -> !commandLine(process).contains("testbed/cluster")
                        && !commandLine(process).contains("echo up"))
                .toList();
    }

    /** The command line of a process, with spaces between its words; empty if it has gone. */
    public static String commandLine(ProcessHandle process) {
        try {
            byte[] bytes = Files.readAllBytes(Path.of("/proc/" + process.pid() + "/cmdline"));
            return new String(bytes, StandardCharsets.UTF_8).replace('\0', ' ').strip();
        } catch (IOException gone) {
            return "";
        }
    }

    @Override
    public void close() {
        bed.close();
    }
}
