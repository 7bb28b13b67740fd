package io.verbena.launcher.job;

import io.verbena.launcher.cli.CommandLineReader;
import io.verbena.launcher.cli.JobRequest;
import io.verbena.launcher.link.AppContext;
import io.verbena.launcher.link.DaemonNode;
import io.verbena.launcher.link.RmlMessage;
import io.verbena.launcher.placement.AppPlacement;
import io.verbena.launcher.placement.HostEntry;
import io.verbena.launcher.placement.Placement;
import io.verbena.mca.VerbenaException;
import io.verbena.platform.wireup.LauncherService;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntPredicate;

/** Answers what ranks ask of mpirun: it keeps the names that they publish, and has the jobs that they spawn started. */
final class DynamicsServer {
    private static final int FULL = 1 << 24;

    /** Starts a job, and returns its number. */
    interface Starter {
        int start(Placement placement, List<AppContext> programs) throws InterruptedException;
    }

    private record Publication(String port, JobState job) {}

    private final Placement first;
    private final Preloader preloader;
    private final Map<String, String> environment;
    private final Map<Integer, JobState> jobs;
    private final Starter starter;
    private final IntPredicate isDaemonLost;
    private final Map<String, Publication> names = new HashMap<>();

    /**
     * @param first the placement of the job on the command line, whose hosts spawned jobs share
     * @param environment the ranks'
     */
    DynamicsServer(
            Placement first,
            Preloader preloader,
            Map<String, String> environment,
            Map<Integer, JobState> jobs,
            IntPredicate isDaemonLost,
            Starter starter) {
        this.isDaemonLost = isDaemonLost;
        this.first = first;
        this.preloader = preloader;
        this.environment = environment;
        this.jobs = jobs;
        this.starter = starter;
    }

    List<String> answer(RmlMessage.ServiceCall ask) throws InterruptedException {
        List<String> words = ask.arguments();
        JobState asker = job(ask.job());
        names.values().removeIf(publication -> publication.job().isOver());
        return switch (ask.service()) {
            case PUBLISH -> verdict(names.putIfAbsent(words.get(0), new Publication(words.get(1), asker)) == null);
            case UNPUBLISH ->
                verdict(lookUp(words.get(0)).equals(List.of(LauncherService.YES, words.get(1)))
                        && names.remove(words.get(0)) != null);
            case LOOK_UP -> lookUp(words.getFirst());
            case HAS_OTHER_HOSTS ->
                verdict(!first.hosts().stream().allMatch(HostEntry::local) || ask.daemon() != DaemonNode.ROOT);
            case SPAWN -> spawn(asker.programOf(ask.rank()), words.getFirst(), words.subList(1, words.size()));
            case IS_RUNNING -> verdict(!job(Integer.parseInt(words.getFirst())).isOver());
        };
    }

    private List<String> lookUp(String name) {
        Publication found = names.get(name);
        return found == null ? verdict(false) : List.of(LauncherService.YES, found.port());
    }

    private List<String> spawn(AppContext parent, String port, List<String> arguments) throws InterruptedException {
        Map<String, String> variables = new HashMap<>(environment);
        variables.put(LauncherService.PARENT_PORT, port);
        List<AppPlacement> apps = new ArrayList<>();
        List<AppContext> programs = new ArrayList<>();
        Placement placement;
        try {
            for (JobRequest.App app : new CommandLineReader(arguments, variables).spawnedApps()) {
                apps.add(app.placement());
                AppContext loaded = preloader.load(SpawnInheritance.inherit(app, parent));
                programs.add(SpawnInheritance.withClassPath(app, loaded, parent, environment));
            }
            placement = first.forSpawn(apps, ranksByHost());
            if (placement.hosts().stream().allMatch(HostEntry::local)) {
                programs.forEach(program -> SpawnInheritance.checkExists(program, environment));
            }
        } catch (VerbenaException e) {
            return List.of(LauncherService.NO, String.valueOf(e.getMessage()));
        }
        try {
            return List.of(LauncherService.YES, Integer.toString(starter.start(placement, programs)));
        } catch (VerbenaException e) {
            boolean othersRun =
                    jobs.values().stream().filter(job -> !job.isOver()).count() > 1;
            return List.of(othersRun ? LauncherService.NOT_YET : LauncherService.NO, String.valueOf(e.getMessage()));
        }
    }

    /** A job holds the slots of all but its lost ranks until its last rank has exited. A lost host has no slot free. */
    private Map<String, Integer> ranksByHost() {
        Map<String, Integer> counts = new HashMap<>();
        for (JobState job : jobs.values()) {
            for (int rank = 0; rank < job.size(); rank++) {
                String host = job.map().ranks().get(rank).host().name();
                if (isDaemonLost.test(job.daemonOf(rank))) {
                    counts.put(host, FULL);
                } else if (!job.isOver() && !job.isLost(rank)) {
                    counts.merge(host, 1, Integer::sum);
                }
            }
        }
        return counts;
    }

    private JobState job(int number) {
        return Objects.requireNonNull(jobs.get(number));
    }

    private static List<String> verdict(boolean yes) {
        return List.of(yes ? LauncherService.YES : LauncherService.NO);
    }
}
