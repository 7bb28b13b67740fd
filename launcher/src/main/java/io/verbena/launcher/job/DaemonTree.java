package io.verbena.launcher.job;

import io.verbena.launcher.daemon.LaunchParams;
import io.verbena.launcher.link.DaemonNode;
import io.verbena.launcher.placement.HostEntry;
import io.verbena.launcher.placement.Scheduler;
import io.verbena.mca.Settings;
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
    List<DaemonNode> grow(List<HostEntry> hosts, Settings settings) {
        int known = remote.size();
        for (HostEntry host : hosts) {
            if (!host.local() && !ids.containsKey(host.name())) {
                remote.add(new DaemonNode(remote.size() + 1, host.name(), host.user(), host.port(), List.of()));
            }
            ids.putIfAbsent(host.name(), host.local() ? DaemonNode.ROOT : remote.size());
        }
        return DaemonNode.arrange(
                remote.subList(known, remote.size()),
                settings.get(LaunchParams.NO_TREE) ? Integer.MAX_VALUE : settings.get(LaunchParams.RADIX));
    }

    /** Tells whether daemons start by srun. */
    static boolean usesSrun(Settings settings, Scheduler scheduler) {
        boolean allocated = scheduler == Scheduler.SLURM;
        String choice = settings.get(LaunchParams.STARTER);
        List<String> names = Arrays.asList(choice.toLowerCase(Locale.ROOT)
                .replace("^", "")
                .replace("ssh", "rsh")
                .split(",", -1));
        boolean srunAllowed = choice.isEmpty() || names.contains("slurm") != choice.startsWith("^");
        boolean shellAllowed =
                choice.isEmpty() || names.contains("rsh") != choice.startsWith("^") || names.contains("isolated");
        if (!(allocated && srunAllowed) && !shellAllowed) {
            throw settings.invalid(LaunchParams.STARTER, "rsh or, inside a Slurm allocation, slurm");
        }
        return allocated && srunAllowed;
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
