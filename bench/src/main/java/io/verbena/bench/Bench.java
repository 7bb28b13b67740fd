package io.verbena.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;

/** The command {@code bench/run}. */
@CommandLine.Command(
        name = "bench/run",
        description =
                "Runs Verbena and its C peers in turn, and prints each one's median round, our ratio to the fastest peer, and in brackets that of our worst round.")
public final class Bench implements Callable<Integer> {
    private static final String TARGETS = "targets";

    @CommandLine.Option(names = "--help", usageHelp = true, description = "Show this help.")
    boolean help;

    @CommandLine.Option(
            names = "--rounds",
            description = "Turns that each contestant gets (default: ${DEFAULT-VALUE}).")
    int rounds = 3;

    @CommandLine.Option(
            names = "--spare-rounds",
            description =
                    "Further rounds for a row whose contestants have not yet met at one distance between the cores (default: ${DEFAULT-VALUE}).")
    int spareRounds = 1;

    @CommandLine.Option(
            names = "--rows",
            paramLabel = "REGEX",
            description = "Limits the suites to the rows whose names hold this, such as pingpong:8$, local-sum or fft.")
    Pattern rows = Pattern.compile("");

    @CommandLine.Option(
            names = "--page",
            paramLabel = "FILE",
            description =
                    "A Markdown page to put the tables in, each after its line <!-- bench: SUITE -->. The plots go beside it.")
    @Nullable
    Path page;

    @CommandLine.Option(
            names = "--plots",
            paramLabel = "DIR",
            description =
                    "Where the sweep's latency.svg and bandwidth.svg go (default: bench/target, or else in ~/.cache/verbena).")
    @Nullable
    Path plots;

    @CommandLine.Option(
            names = "--peer-jar",
            paramLabel = "JAR",
            description = "Open MPI's mpi.jar, for the suite cold to run on its Java bindings too.")
    @Nullable
    Path peerJar;

    @CommandLine.Option(
            names = "--mpj-home",
            paramLabel = "DIR",
            description = "MPJ Express's folder, for the suite mpj to run on it too.")
    @Nullable
    Path mpjHome;

    @CommandLine.Option(
            names = "--mpirun",
            paramLabel = "OPTIONS",
            description =
                    "How mpirun is to place the ranks of the suites cluster and ucc, which run only if they are named (default: ${DEFAULT-VALUE}).")
    String mpirunOptions = "--map-by node";

    @CommandLine.Option(names = "--ranks", description = "Ranks of the suite ucc (default: ${DEFAULT-VALUE}).")
    int ranks = 2;

    @CommandLine.Option(
            names = "--only",
            split = ",",
            paramLabel = "PART",
            description =
                    "Limits the suite cold to some tables (sm, bound, ucx, tcp, crowded, sweep, nothing) and programs (solver, halo, columns, farm, collectives).")
    List<String> only = new ArrayList<>();

    @CommandLine.Parameters(
            paramLabel = "SUITE",
            completionCandidates = Names.class,
            description =
                    "Any of ${COMPLETION-CANDIDATES} (default: all). targets stands for the suites that have targets against C, and startup; it gives the reductions one round.")
    List<String> names = new ArrayList<>();

    static final class Names implements Iterable<String> {
        @Override
        public Iterator<String> iterator() {
            return Stream.of(
                            Stream.of(TARGETS, Cold.NAME, MpjSuite.NAME, TypedSuite.NAME),
                            Suites.ALL.stream().map(Suite::name),
                            Stream.of(StartUp.NAME, Suites.CLUSTER, CollectiveSuites.UCC))
                    .flatMap(names -> names)
                    .iterator();
        }
    }

    private final Path root = Path.of(System.getProperty("verbena.root", ""));

    private Bench() {}

    public static void main(String[] args) {
        System.exit(new CommandLine(new Bench()).execute(args));
    }

    @Override
    public Integer call() throws InterruptedException {
        if (!Cold.parts().containsAll(only)) {
            System.err.println("bench/run: --only takes any of: " + String.join(",", Cold.parts()));
            return 2;
        }
        List<String> known = new ArrayList<>();
        new Names().forEach(known::add);
        if (!known.containsAll(names) || rounds < 1) {
            System.err.println("bench/run: give at least one round, and suites from: " + String.join(" ", new Names()));
            return 2;
        }
        if (page != null && !Files.isWritable(page)) {
            System.err.println("bench/run: --page needs a file that exists and can be written, and not " + page);
            return 2;
        }
        List<Suite> named = Stream.concat(
                        Suites.ALL.stream().filter(this::isChosen),
                        Stream.of(Suites.cluster(mpirunOptions), CollectiveSuites.ucc(ranks, mpirunOptions))
                                .filter(suite -> names.contains(suite.name())))
                .toList();
        List<Suite> suites = named.stream()
                .map(suite -> suite.narrowed(rows))
                .filter(suite -> !suite.rows().isEmpty())
                .toList();
        if (suites.isEmpty() && !named.isEmpty()) {
            System.err.println("bench/run: --rows matches none of: "
                    + named.stream()
                            .flatMap(suite -> suite.rows().stream())
                            .map(Row::spec)
                            .collect(Collectors.joining(" ")));
            return 2;
        }
        Jobs jobs = new Jobs(root.toAbsolutePath());
        try {
            Jobs.run(List.of(root.toAbsolutePath() + "/bin/mpirun", "--make-cache"));
            if (names.isEmpty() || names.contains(Cold.NAME)) {
                new Cold(root.toAbsolutePath(), jobs, rounds, peerJar, only).print();
            }
            if (names.isEmpty() || names.contains(MpjSuite.NAME)) {
                show(MpjSuite.NAME, MpjSuite.table(root.toAbsolutePath(), rounds, mpjHome));
            }
            if (names.isEmpty() || names.contains(TypedSuite.NAME)) {
                show(TypedSuite.NAME, TypedSuite.table(root.toAbsolutePath(), rounds, rows));
            }
            List<Results> all = new ArrayList<>();
            for (Suite suite : suites) {
                if (suite.workload() != Workload.ACROSS_HOSTS || jobs.canMakeHosts()) {
                    all.add(run(jobs, suite));
                } else {
                    System.err.println(
                            "bench/run: " + suite.name() + " is left out: it needs root and " + Jobs.CLUSTER_SCRIPT);
                }
            }
            if (names.isEmpty() || names.contains(StartUp.NAME) || names.contains(TARGETS)) {
                show(StartUp.NAME, StartUp.table(root.toAbsolutePath(), jobs, rounds));
            }
            if (names.contains(TARGETS)) {
                show(Misses.NAME, Misses.table(all));
            }
            return 0;
        } catch (IOException e) {
            System.err.println("bench/run: " + e.getMessage()
                    + "\nThe peers are Debian's openmpi-bin, libopenmpi-dev, mpich and libmpich-dev.");
            return 1;
        }
    }

    private boolean isChosen(Suite suite) {
        return names.contains(suite.name())
                || (names.contains(TARGETS) && Suites.TARGETS.contains(suite))
                // Heat is among the programs too.
                || (names.isEmpty() && !suite.name().equals("heat"));
    }

    private Results run(Jobs jobs, Suite suite) throws IOException, InterruptedException {
        boolean inBrief = suite.name().equals(ReductionSuite.NAME) && !names.contains(suite.name());
        Results results = Rounds.run(jobs, suite, inBrief ? 1 : rounds, spareRounds);
        show(suite.name(), inBrief ? ReductionSuite.grid(results) : results.table());
        if (suite.name().equals(Suites.SWEEP.name()) && suite.rows().equals(Suites.SWEEP.rows())) {
            Path folder = Files.createDirectories(
                    plots != null ? plots : page != null ? page.toAbsolutePath().resolveSibling(".") : Jobs.work());
            Files.writeString(folder.resolve("latency.svg"), Plot.latency(results));
            Files.writeString(folder.resolve("bandwidth.svg"), Plot.bandwidth(results));
        }
        return results;
    }

    private void show(String suite, String table) throws IOException {
        System.out.println(table);
        if (page != null) {
            new Page(page).put(suite, table);
        }
    }
}
