package io.verbena.bench.network;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import picocli.CommandLine;

/** The command {@code bench/check-network}. */
@CommandLine.Command(
        name = "bench/check-network",
        description =
                "Sends messages of every size between the hosts, on each transport and port, checks every byte, and"
                        + " writes a report with each pair's latency and bandwidth.",
        footer =
                "%nExample: bench/check-network --hostfile hosts%nThe status is 1 if it finds a fault, and 2 if it cannot run.")
public final class NetworkCheck implements Callable<Integer> {
    private static final int LEAST_BYTES = 8;
    private static final int MOST_BYTES = 1 << 28;
    private static final Duration SURVEY_LIMIT = Duration.ofMinutes(5);

    @CommandLine.Option(names = "--help", usageHelp = true, description = "Show this help.")
    boolean help;

    @CommandLine.Option(
            names = {"--host", "-host", "-H"},
            split = ",",
            paramLabel = "HOST",
            description = "The hosts (default: those of --hostfile, or of the batch job).")
    List<String> hostList = new ArrayList<>();

    @CommandLine.Option(
            names = "--report",
            paramLabel = "FILE",
            description = "The file to write (default: ${DEFAULT-VALUE}).")
    Path output = Path.of("network-report.txt");

    @CommandLine.Option(
            names = "--transports",
            split = ",",
            paramLabel = "NAME",
            description = "Any of openib, ucx, tcp and default, which is what a job gets unasked (default: all).")
    List<String> transports = new ArrayList<>();

    @CommandLine.Option(
            names = "--ports",
            split = ",",
            paramLabel = "PORT",
            description = "Only these, such as mlx5_0:1 or eth0 (default: all that the settings allow).")
    List<String> ports = new ArrayList<>();

    @CommandLine.Option(
            names = "--largest",
            paramLabel = "BYTES",
            description = "The largest message (default: ${DEFAULT-VALUE}).")
    int largest = 5 << 20;

    @CommandLine.Option(
            names = "--minutes",
            paramLabel = "N",
            description =
                    "Leave pairs out to end in about this time; every host still gets a turn (default: ${DEFAULT-VALUE}).")
    int minutes = 5;

    @CommandLine.Option(
            names = "--patience",
            paramLabel = "SECONDS",
            description = "How long one step of a pair may take before it counts as hung (default: ${DEFAULT-VALUE}).")
    int patience = 20;

    @CommandLine.Parameters(
            paramLabel = "MPIRUN_OPTION",
            description = "Other options, such as --hostfile and --mca, go to mpirun.")
    List<String> options = new ArrayList<>();

    private NetworkCheck() {}

    public static void main(String[] args) {
        System.exit(new CommandLine(new NetworkCheck())
                .setExpandAtFiles(false)
                .setUnmatchedOptionsArePositionalParams(true)
                .setPosixClusteredShortOptionsAllowed(false)
                .execute(args));
    }

    @Override
    public Integer call() throws InterruptedException {
        if (!Route.TRANSPORTS.containsAll(transports)) {
            return fail("--transports takes any of " + String.join(",", Route.TRANSPORTS));
        }
        if (largest < LEAST_BYTES || largest > MOST_BYTES || minutes < 0 || patience < 2) {
            return fail(
                    "--largest must be from 8 to " + MOST_BYTES + ", --minutes at least 0, and --patience at least 2");
        }
        Path folder = output.toAbsolutePath().getParent();
        if (folder == null || !Files.isDirectory(folder) || !Files.isWritable(folder) || Files.isDirectory(output)) {
            return fail("cannot write " + output + "; give --report a file in a folder that you may write to");
        }
        long end = System.nanoTime() + TimeUnit.MINUTES.toNanos(minutes);
        try {
            return check(survey(), end);
        } catch (IOException e) {
            return fail(String.valueOf(e.getMessage()));
        }
    }

    private List<Host> survey() throws IOException, InterruptedException {
        try (MpirunJob job = new MpirunJob(options, hostList, List.of(), HostSurvey.class, "")) {
            Map<Integer, Host> hosts = new TreeMap<>();
            long deadline = System.nanoTime() + SURVEY_LIMIT.toNanos();
            for (RankLine line; (line = job.next(deadline)) != null; ) {
                hosts.computeIfAbsent(line.rank(), rank -> new Host(job.hosts().get(rank)))
                        .add(line.word(), line.text());
            }
            if (!job.finish(Duration.ZERO) || hosts.size() < job.hosts().size()) {
                throw new IOException("the hosts cannot be surveyed:\n" + String.join("\n", job.takeMessages()));
            }
            job.takeMessages().forEach(System.err::println);
            return List.copyOf(hosts.values());
        }
    }

    private int check(List<Host> hosts, long end) throws IOException, InterruptedException {
        if (hosts.size() < 2) {
            return fail("it takes two hosts or more; give --host or --hostfile, or run it in a batch job");
        }
        List<Route> all = Route.among(hosts);
        NetworkReport report = new NetworkReport(hosts);
        List<Route> routes = choose(all, report);
        for (String asked : Stream.concat(transports.stream(), ports.stream()).toList()) {
            if (routes.stream()
                    .noneMatch(route ->
                            route.transport().equals(asked) || route.port().equals(asked))) {
                return fail("no two hosts have " + asked + " to check; they have "
                        + all.stream().map(Route::name).collect(Collectors.joining(", ")));
            }
        }
        System.out.println("Checking " + hosts.size() + " hosts on "
                + routes.stream().map(Route::name).collect(Collectors.joining(", ")));
        findInactivePorts(hosts, all, report);
        for (int i = 0; i < routes.size(); i++) {
            long now = System.nanoTime();
            RouteResult result = new RouteCheck(
                            routes.get(i), options, largest, Duration.ofSeconds(patience), NetworkCheck::showFault)
                    .run(now + (end - now) / (routes.size() - i));
            report.add(result);
            System.out.println(NetworkReport.lineOf(result));
        }
        Files.writeString(output, report.text());
        System.out.println(report.verdict() + " The report is in " + output + ".");
        return report.hasFaults() ? 1 : 0;
    }

    private List<Route> choose(List<Route> all, NetworkReport report) {
        List<Route> chosen = new ArrayList<>();
        for (Route route : all) {
            boolean wanted = (transports.isEmpty() || transports.contains(route.transport()))
                    && (ports.isEmpty()
                            || ports.contains(route.port())
                            || (route.port().isEmpty() && !transports.isEmpty()));
            if (wanted && route.hosts().size() > 1) {
                chosen.add(route);
            } else if (wanted) {
                String note = route.name() + " is not checked, since only "
                        + route.hosts().getFirst().name() + " has it";
                report.note(note);
                System.out.println(note);
            }
        }
        return chosen;
    }

    /** A port that is down everywhere is one that the site does not use. */
    private void findInactivePorts(List<Host> hosts, List<Route> routes, NetworkReport report) {
        Set<String> active = routes.stream()
                .filter(route -> transports.isEmpty() || transports.contains(route.transport()))
                .map(Route::port)
                .filter(port -> ports.isEmpty() || ports.contains(port))
                .collect(Collectors.toCollection(TreeSet::new));
        for (Host host : hosts) {
            for (String port : active) {
                host.said(Host.INACTIVE, port + " ").forEach(state -> {
                    String fault = port + " is " + state + " on " + host.name() + ", and active on other hosts";
                    report.fault(fault);
                    showFault(fault);
                });
            }
        }
    }

    private static void showFault(String fault) {
        System.out.println("FAULT " + fault);
    }

    private static int fail(String problem) {
        System.err.println("bench/check-network: " + problem + (problem.contains("\n") ? "" : "."));
        return 2;
    }
}
