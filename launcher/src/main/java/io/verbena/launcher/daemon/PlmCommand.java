package io.verbena.launcher.daemon;

import io.verbena.launcher.link.DaemonNode;
import io.verbena.launcher.link.RmlMessage;
import io.verbena.launcher.program.Executables;
import io.verbena.launcher.program.Installation;
import io.verbena.launcher.program.ShellWords;
import io.verbena.mca.Param;
import io.verbena.mca.Settings;
import io.verbena.mca.VerbenaException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The command that starts a daemon on another host. Nothing of the job is on it: all that goes over the link. */
final class PlmCommand {
    /** In some versions of Slurm these would confine the daemon, and so all of its ranks, to one task's CPUs. */
    private static final List<String> PER_TASK_VARIABLES = List.of(
            "SLURM_CPUS_PER_TASK", "SRUN_CPUS_PER_TASK", "SLURM_TRES_PER_TASK", "SLURM_DISTRIBUTION", "SLURM_LABELIO");

    private PlmCommand() {}

    static ProcessBuilder of(RmlMessage.Setup setup, Settings settings, DaemonNode target) {
        if (setup.prefix().isEmpty()) {
            throw new VerbenaException(
                    "it is not known where Verbena is installed on host " + target.host() + ".", "Give --prefix.");
        }
        List<String> daemon = List.of(setup.prefix() + "/bin/mpirun", "--daemon", setup.jdk());
        ProcessBuilder builder = new ProcessBuilder(
                setup.slurm() ? srun(settings, target, daemon) : remoteShell(settings, target, daemon));
        Installation.restoreVariables(builder.environment());
        builder.environment().keySet().removeAll(PER_TASK_VARIABLES);
        return builder;
    }

    private static List<String> srun(Settings settings, DaemonNode target, List<String> daemon) {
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
