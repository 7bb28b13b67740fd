package io.verbena.launcher.daemon;

import io.verbena.launcher.link.DaemonNode;
import io.verbena.launcher.link.RmlMessage;
import io.verbena.launcher.link.Starter;
import io.verbena.launcher.placement.SlurmNodes;
import io.verbena.launcher.program.Executables;
import io.verbena.launcher.program.Installation;
import io.verbena.launcher.program.ShellWords;
import io.verbena.mca.Param;
import io.verbena.mca.Settings;
import io.verbena.mca.VerbenaException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The command that starts a daemon on another host. Nothing of the job is on it: all that goes over the link. */
public final class PlmCommand {
    /** In some versions of Slurm these would confine the daemon, and so all of its ranks, to one task's CPUs. */
    private static final List<String> PER_TASK_VARIABLES = List.of(
            "SLURM_CPUS_PER_TASK",
            "SRUN_CPUS_PER_TASK",
            "SLURM_TRES_PER_TASK",
            "SLURM_DISTRIBUTION",
            "SLURM_HOSTFILE",
            "SLURM_ARBITRARY_NODELIST",
            "SLURM_LABELIO");

    private PlmCommand() {}

    /** Where a scheduler's command is, or null. Grid Engine gives a job a {@code PATH} that may lack its own. */
    public static @Nullable Path find(Starter starter, Map<String, String> environment) {
        String path = environment.getOrDefault("PATH", "");
        for (String variable : List.of("SGE_BINARY_PATH", "LSF_BINDIR")) {
            path += environment.containsKey(variable) ? ":" + environment.get(variable) : "";
        }
        return Executables.search(starter.command, path, Path.of("").toAbsolutePath());
    }

    /** The daemon calls back if it is given a {@code ticket}. */
    static ProcessBuilder of(RmlMessage.Setup setup, Settings settings, DaemonNode target, @Nullable Path ticket) {
        if (setup.prefix().isEmpty()) {
            throw new VerbenaException(
                    "it is not known where Verbena is installed on host " + target.host() + ".", "Give --prefix.");
        }
        List<String> daemon = new ArrayList<>(List.of(setup.prefix() + "/bin/mpirun", "--daemon", setup.jdk()));
        if (ticket != null) {
            daemon.add(ticket.toString());
        }
        // Only the job's own environment is sure to know the scheduler, which a daemon's may not.
        Map<String, String> job = new HashMap<>(System.getenv());
        job.putAll(setup.environment());
        ProcessBuilder builder = new ProcessBuilder(
                switch (setup.starter()) {
                    case SHELL -> remoteShell(settings, target, daemon);
                    case SRUN -> srun(settings, target, daemon, job);
                    case QRSH ->
                        task(setup.starter(), job, List.of("-inherit", "-pty", "no", target.host()), daemon, true);
                    case BLAUNCH -> task(setup.starter(), job, List.of("-n", target.host()), daemon, true);
                    case TMRSH -> task(setup.starter(), job, List.of(target.host()), daemon, false);
                    case PBSDSH -> task(setup.starter(), job, List.of("-h", target.host()), daemon, false);
                });
        Installation.restoreVariables(builder.environment());
        builder.environment().keySet().removeAll(PER_TASK_VARIABLES);
        return builder;
    }

    private static List<String> task(
            Starter starter, Map<String, String> job, List<String> options, List<String> daemon, boolean throughShell) {
        List<String> words = new ArrayList<>(List.of(Objects.toString(find(starter, job), starter.command)));
        words.addAll(options);
        for (String word : daemon) {
            words.add(throughShell ? ShellWords.quote(word) : word);
        }
        return words;
    }

    private static List<String> srun(
            Settings settings, DaemonNode target, List<String> daemon, Map<String, String> job) {
        List<String> words = new ArrayList<>(List.of(
                "srun",
                "--nodes=1",
                "--ntasks=1",
                "--ntasks-per-node=1",
                "--nodelist=" + target.host(),
                "--overlap",
                "--mpi=none",
                "--cpu-bind=none",
                "--export=ALL",
                "--job-name=verbena-daemon"));
        int group = SlurmNodes.hetGroupOf(target.host(), job);
        if (group >= 0) {
            words.add("--het-group=" + group);
        }
        words.addAll(split(settings, LaunchParams.SRUN_ARGUMENTS));
        words.addAll(daemon);
        return words;
    }

    private static List<String> remoteShell(Settings settings, DaemonNode target, List<String> daemon) {
        List<String> words = agent(settings);
        words.addAll(split(settings, LaunchParams.AGENT_ARGUMENTS));
        if (words.getFirst().endsWith("/ssh")) {
            // ssh keeps the first value of an option, so the user's arguments win.
            words.addAll(List.of("-T", "-x"));
            int timeout = settings.get(LaunchParams.CONNECT_TIMEOUT);
            words.addAll(timeout == 0 ? List.of() : List.of("-o", "ConnectTimeout=" + timeout));
        }
        if (target.user() != null) {
            words.addAll(List.of("-l", target.user()));
        }
        if (target.port() != 0) {
            words.addAll(List.of("-p", Integer.toString(target.port())));
        }
        words.add(target.host());
        for (String word : daemon) {
            words.add(ShellWords.quote(word));
        }
        return words;
    }

    private static List<String> agent(Settings settings) {
        String value = settings.get(LaunchParams.AGENT);
        // An argument may hold a colon, so a bare one separates only where there are no arguments.
        for (String candidate : value.split(value.contains(" ") ? " : " : ":", -1)) {
            List<String> words = ShellWords.split(candidate, LaunchParams.AGENT.name());
            Path found = words.isEmpty()
                    ? null
                    : Executables.search(
                            words.getFirst(),
                            System.getenv().getOrDefault("PATH", ""),
                            Path.of("").toAbsolutePath());
            if (found != null) {
                words.set(0, found.toString());
                return words;
            }
        }
        throw new VerbenaException(
                "there is no remote shell \"" + value + "\" to reach other hosts with.",
                "Install ssh, or set " + LaunchParams.AGENT + ".");
    }

    private static List<String> split(Settings settings, Param<String> arguments) {
        return ShellWords.split(settings.get(arguments), arguments.name());
    }
}
