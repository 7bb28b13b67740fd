package io.verbena.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;

/** The command {@code bench/run}. */
@CommandLine.Command(
        name = "bench/run",
        description =
                "Runs Verbena and its C peers in turn, and prints each one's median round with our ratio to the fastest peer.")
public final class Bench implements Callable<Integer> {
    @CommandLine.Option(names = "--help", usageHelp = true, description = "Show this help.")
    boolean help;

    @CommandLine.Option(
            names = "--rounds",
            description = "Turns that each contestant gets (default: ${DEFAULT-VALUE}).")
    int rounds = 3;

    @CommandLine.Option(
            names = "--spare-rounds",
            description =
                    "Further turns for a contestant that has not met both near and far cores (default: ${DEFAULT-VALUE}).")
    int spareRounds;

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
            description = "Any of ${COMPLETION-CANDIDATES} (default: all).")
    List<String> names = new ArrayList<>();

    static final class Names implements Iterable<String> {
        @Override
        public Iterator<String> iterator() {
            return Stream.of(
                            Stream.of(Cold.NAME, MpjSuite.NAME),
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
        List<Suite> suites = Suites.ALL.stream()
                .filter(suite -> names.isEmpty() || names.contains(suite.name()))
                .map(Suite::withInstalledPeers)
                .toList();
        if (!Cold.parts().containsAll(only)) {
            System.err.println("bench/run: --only takes any of: " + String.join(",", Cold.parts()));
            return 2;
        }
        if (suites.size()
                                + Stream.of(
                                                Cold.NAME,
                                                MpjSuite.NAME,
                                                StartUp.NAME,
                                                Suites.CLUSTER,
                                                CollectiveSuites.UCC)
                                        .filter(names::contains)
                                        .count()
                        < Set.copyOf(names).size()
                || rounds < 1) {
            System.err.println("bench/run: give at least one round, and suites from: " + String.join(" ", new Names()));
            return 2;
        }
        Jobs jobs = new Jobs(root.toAbsolutePath());
        try {
            if (names.isEmpty() || names.contains(Cold.NAME)) {
                new Cold(root.toAbsolutePath(), jobs, rounds, peerJar, only).print();
            }
            if (names.isEmpty() || names.contains(MpjSuite.NAME)) {
                System.out.println(MpjSuite.table(root.toAbsolutePath(), rounds, mpjHome));
            }
            for (Suite suite : suites) {
                run(jobs, suite);
            }
            if (names.contains(Suites.CLUSTER)) {
                run(jobs, Suites.cluster(mpirunOptions));
            }
            if (names.contains(CollectiveSuites.UCC)) {
                run(jobs, CollectiveSuites.ucc(ranks, mpirunOptions));
            }
            if (names.isEmpty() || names.contains(StartUp.NAME)) {
                System.out.println(StartUp.table(root.toAbsolutePath(), jobs, rounds));
            }
            return 0;
        } catch (IOException e) {
            System.err.println("bench/run: " + e.getMessage()
                    + "\nThe peers are Debian's openmpi-bin, libopenmpi-dev, mpich and libmpich-dev.");
            return 1;
        }
    }

    private void run(Jobs jobs, Suite suite) throws IOException, InterruptedException {
        Rounds samples = new Rounds(suite);
        for (int round = 0; round < rounds + Math.max(0, spareRounds); round++) {
            for (Contestant contestant : suite.contestants()) {
                if (round < rounds || samples.hasGap(contestant)) {
                    samples.add(contestant, jobs.time(suite, contestant));
                }
            }
        }
        List<Results> tables = samples.byDistance();
        tables.forEach(results -> System.out.println(results.table()));
        if (suite.equals(Suites.SWEEP)) {
            Path folder = Files.createDirectories(plots != null ? plots : Jobs.work());
            Files.writeString(folder.resolve("latency.svg"), Plot.latency(tables));
            Files.writeString(folder.resolve("bandwidth.svg"), Plot.bandwidth(tables));
        }
    }
}
