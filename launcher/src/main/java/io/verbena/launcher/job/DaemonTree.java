package io.verbena.launcher.job;

import io.verbena.launcher.daemon.LaunchParams;
import io.verbena.launcher.daemon.PlmCommand;
import io.verbena.launcher.link.DaemonNode;
import io.verbena.launcher.link.Starter;
import io.verbena.launcher.placement.HostEntry;
import io.verbena.launcher.placement.Scheduler;
import io.verbena.mca.Settings;
import io.verbena.platform.report.DiagnosisParams;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;

/** Which daemon serves which host, and who starts whom. */
final class DaemonTree {
    private final Map<String, Integer> ids = new HashMap<>();
    private final Map<Integer, String> machines = new HashMap<>();

    /** For each machine, the first of the daemons that were started there for some host. */
    private final Map<String, Integer> firstOnMachine = new HashMap<>();

    private final List<DaemonNode> remote = new ArrayList<>();

    /** Gives each host that has none a daemon, and returns those that mpirun must start itself. */
    List<DaemonNode> grow(List<HostEntry> hosts, Settings settings, Starter starter) {
        // An srun inside a step would pass on the signals that the step gets, and its own ranks would get them twice.
        // A daemon that is lost takes those below it along.
        boolean flat = settings.get(LaunchParams.NO_TREE)
                || ((starter == Starter.SRUN || settings.get(DiagnosisParams.FAULT_TOLERANT))
                        && !settings.isSet(LaunchParams.RADIX));
        int known = remote.size();
        for (HostEntry host : hosts) {
            if (!host.local() && !ids.containsKey(host.name())) {
                remote.add(new DaemonNode(remote.size() + 1, host.name(), host.user(), host.port(), List.of()));
            }
            ids.putIfAbsent(host.name(), host.local() ? DaemonNode.ROOT : remote.size());
        }
        return DaemonNode.arrange(
                remote.subList(known, remote.size()), flat ? Integer.MAX_VALUE : settings.get(LaunchParams.RADIX));
    }

    /** The scheduler's own command, unless the user asks for a remote shell or that command is missing. */
    static Starter starter(Settings settings, Scheduler scheduler, Map<String, String> environment) {
        List<Starter> own = switch (scheduler) {
            case NONE -> List.of();
            case SLURM -> List.of(Starter.SRUN);
            case PBS -> List.of(Starter.TMRSH, Starter.PBSDSH);
            case LSF -> List.of(Starter.BLAUNCH);
            case GRID_ENGINE -> List.of(Starter.QRSH);
        };
        String choice = settings.get(LaunchParams.STARTER);
        boolean wantsShell = (choice.isEmpty() && settings.isSet(LaunchParams.AGENT))
                || (scheduler == Scheduler.GRID_ENGINE && settings.get(LaunchParams.NO_QRSH));
        for (Starter starter : own) {
            if (allows(choice, starter)
                    && (starter == Starter.SRUN || (!wantsShell && PlmCommand.find(starter, environment) != null))) {
                return starter;
            }
        }
        if (!allows(choice, Starter.SHELL)) {
            throw settings.invalid(
                    LaunchParams.STARTER,
                    "rsh or, inside an allocation whose command is on the PATH, slurm, tm, lsf or sge");
        }
        return Starter.SHELL;
    }

    private static boolean allows(String choice, Starter starter) {
        List<String> names = Arrays.asList(choice.toLowerCase(Locale.ROOT)
                .replace("^", "")
                .replace("ssh", "rsh")
                .replace("isolated", "rsh")
                .split(",", -1));
        return choice.isEmpty() || names.contains(starter.component) != choice.startsWith("^");
    }

    /** How many daemons there are, mpirun's own included. */
    int size() {
        return remote.size() + 1;
    }

    void runsOn(int daemon, String machine) {
        machines.put(daemon, machine);
        if (daemon != DaemonNode.ROOT || ids.containsValue(daemon)) {
            firstOnMachine.merge(machine, daemon, Math::min);
        }
    }

    /** The daemon that starts a host's ranks. A machine with several names has as many daemons, of which one does it all. */
    int idOf(HostEntry host) {
        int id = Objects.requireNonNull(ids.get(host.name()));
        return firstOnMachine.getOrDefault(machines.get(id), id);
    }
}
