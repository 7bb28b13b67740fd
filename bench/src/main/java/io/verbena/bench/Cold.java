package io.verbena.bench;

import io.verbena.bench.cold.ColdJob;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Times programs from their first message, and as whole jobs, beside Open MPI in C and through its Java bindings. */
final class Cold {
    static final String NAME = "cold";
    private static final List<String> PROGRAMS = List.of("solver", "halo", "columns", "farm", "collectives");
    private static final String SWEEP = "sweep";
    private static final String NOTHING = "nothing";
    private static final int LARGEST = 4 << 20;
    private static final double SWEEP_TARGET = 2;
    private static final double NOTHING_TARGET = 1.25;

    /** Among the keys that a job prints, the one for its whole time. */
    private static final int WHOLE_JOB = 0;

    private final Path root;
    private final Jobs jobs;
    private final int rounds;
    private final @Nullable Path peerJar;
    private final List<String> only;

    /** The median round's seconds. The Java peer's are not a number if it did not run. */
    private record Times(double ours, double java, double c) {
        String beside(double target) {
            String ratio = Double.isNaN(java)
                    ? ""
                    : String.format(
                            Locale.ROOT,
                            ", **%.2f×**%s",
                            ours / java,
                            target > 0 && ours / java > target ? " (misses)" : "");
            return Results.timeText(ours) + ratio;
        }
    }

    /** {@code only} names settings and programs; where it names none of either, all run. */
    Cold(Path root, Jobs jobs, int rounds, @Nullable Path peerJar, List<String> only) {
        this.root = root;
        this.jobs = jobs;
        this.rounds = rounds;
        this.peerJar = peerJar;
        this.only = only;
    }

    /** What {@code only} may name. */
    static List<String> parts() {
        return Stream.concat(tables().stream(), PROGRAMS.stream()).toList();
    }

    private static List<String> tables() {
        return Stream.concat(Arrays.stream(ColdSetting.values()).map(ColdSetting::label), Stream.of(SWEEP, NOTHING))
                .toList();
    }

    private boolean isWanted(String name, List<String> among) {
        return only.contains(name) || among.stream().noneMatch(only::contains);
    }

    /** Takes a table, in Markdown, as soon as it has been measured. */
    interface Sink {
        void show(String name, String table) throws IOException;
    }

    /** The tables are named as in {@code cold-sm}. */
    void run(Sink sink) throws IOException, InterruptedException {
        for (ColdSetting setting : ColdSetting.values()) {
            if (isWanted(setting.label(), tables())) {
                sink.show(NAME + "-" + setting.label(), stepTable(setting));
            }
        }
        if (isWanted(SWEEP, tables())) {
            sink.show(NAME + "-" + SWEEP, sweepTable());
        }
        if (isWanted(NOTHING, tables())) {
            sink.show(NAME + "-" + NOTHING, nothingTable());
        }
    }

    private String stepTable(ColdSetting setting) throws IOException, InterruptedException {
        int columns = setting.targets.size();
        StringBuilder table = new StringBuilder("| " + setting.title + " |");
        for (int column = 0; column < columns; column++) {
            table.append(String.format(
                    Locale.ROOT, " first %,d (target %s) |", ColdSetting.stepsAt(column), setting.targets.get(column)));
        }
        table.append(" whole job |\n|---|").append("--:|".repeat(columns + 1)).append('\n');
        for (String program : PROGRAMS) {
            if (isWanted(program, PROGRAMS)) {
                Map<Integer, Times> times =
                        race(setting, setting.ranks, program, Integer.toString(ColdSetting.stepsAt(columns - 1)));
                StringBuilder ours = new StringBuilder("| " + program + " |");
                StringBuilder peers = new StringBuilder("| Open MPI, Java / C |");
                for (int column = 0; column <= columns; column++) {
                    Times cell = at(times, column < columns ? ColdSetting.stepsAt(column) : WHOLE_JOB);
                    ours.append(' ')
                            .append(cell.beside(column < columns ? setting.targets.get(column) : 0))
                            .append(" |");
                    peers.append(' ')
                            .append(Results.timeText(cell.java))
                            .append(" / ")
                            .append(Results.timeText(cell.c))
                            .append(" |");
                }
                table.append(ours).append('\n').append(peers).append('\n');
            }
        }
        return table.toString();
    }

    private String sweepTable() throws IOException, InterruptedException {
        Map<Integer, Times> times = race(ColdSetting.SM, 2, SWEEP);
        StringBuilder table = new StringBuilder(header("Ping-pong through the sizes, shared memory", SWEEP_TARGET));
        Times total = new Times(0, 0, 0);
        for (int bytes = 1; bytes <= LARGEST; bytes *= 2) {
            Times size = at(times, bytes);
            table.append(row(String.format(Locale.ROOT, "%,d B", bytes), size, SWEEP_TARGET));
            total = new Times(total.ours + size.ours, total.java + size.java, total.c + size.c);
        }
        return table + row("one of each size (target 1.0)", total, 1) + row("whole job", at(times, WHOLE_JOB), 0);
    }

    private String nothingTable() throws IOException, InterruptedException {
        StringBuilder table = new StringBuilder(header("A whole job that does nothing", NOTHING_TARGET));
        for (int ranks : new int[] {2, 16, 64}) {
            table.append(row(ranks + " ranks", at(race(ColdSetting.SM, ranks, NOTHING), WHOLE_JOB), NOTHING_TARGET));
        }
        return table.toString();
    }

    private static String header(String title, double target) {
        return "| " + title + " | Verbena (target " + target
                + ") | Open MPI, Java | Open MPI, C |\n|---|--:|--:|--:|\n";
    }

    private static String row(String label, Times times, double target) {
        return "| " + label + " | " + times.beside(target) + " | " + Results.timeText(times.java) + " | "
                + Results.timeText(times.c) + " |\n";
    }

    private static Times at(Map<Integer, Times> times, int key) {
        Times found = times.get(key);
        if (found == null) {
            throw new IllegalStateException("a cold program gave no time for " + key);
        }
        return found;
    }

    /** Runs the contestants in turn, and returns the times by the keys that they print. */
    private Map<Integer, Times> race(ColdSetting setting, int ranks, String... arguments)
            throws IOException, InterruptedException {
        String jar = root + "/bench/target/bench.jar";
        String openMpi = "mpirun.openmpi --allow-run-as-root --mca oob_tcp_if_include lo " + setting.openMpiFlags;
        List<String> ours = command(
                List.of(root + "/bin/mpirun"),
                setting.ourFlags,
                ranks,
                List.of("java", "-cp", jar, ColdJob.class.getName()),
                arguments);
        List<String> java = command(
                List.of(),
                openMpi,
                ranks,
                List.of(
                        System.getProperty("java.home") + "/bin/java",
                        "--enable-native-access=ALL-UNNAMED",
                        "-Djava.library.path=" + System.getProperty("java.library.path")
                                + ":/usr/lib/x86_64-linux-gnu:/usr/lib/aarch64-linux-gnu",
                        "-cp",
                        peerJar + ":" + jar,
                        ColdJob.class.getName()),
                arguments);
        List<String> c = Jobs.has("openmpi")
                ? command(List.of(), openMpi, ranks, jobs.twin(NAME, "c/cold.c", "openmpi"), arguments)
                : null;
        Samples ourSamples = new Samples();
        Samples javaSamples = new Samples();
        Samples cSamples = new Samples();
        for (int round = 0; round < rounds; round++) {
            ourSamples.add(ours);
            if (peerJar != null) {
                javaSamples.add(java);
            }
            if (c != null) {
                cSamples.add(c);
            }
        }
        Map<Integer, Times> times = new HashMap<>();
        for (int key : ourSamples.byKey.keySet()) {
            times.put(key, new Times(ourSamples.median(key), javaSamples.median(key), cSamples.median(key)));
        }
        return times;
    }

    private static List<String> command(
            List<String> start, String flags, int ranks, List<String> program, String[] arguments) {
        return Stream.of(
                        start,
                        List.of((flags + " --oversubscribe -np " + ranks)
                                .strip()
                                .split(" ")),
                        program,
                        List.of(arguments))
                .flatMap(List::stream)
                .toList();
    }

    private static final class Samples {
        final Map<Integer, List<Double>> byKey = new HashMap<>();

        void add(List<String> command) throws IOException, InterruptedException {
            long start = System.nanoTime();
            String output = Jobs.run(command);
            add(WHOLE_JOB, (System.nanoTime() - start) / 1e9);
            output.lines()
                    .filter(line -> line.startsWith("cold "))
                    .map(line -> line.split(" ", -1))
                    .forEach(words -> add(Integer.parseInt(words[1]), Double.parseDouble(words[2])));
        }

        private void add(int key, double seconds) {
            byKey.computeIfAbsent(key, _ -> new ArrayList<>()).add(seconds);
        }

        double median(int key) {
            List<Double> sorted = byKey.getOrDefault(key, List.of(Double.NaN)).stream()
                    .sorted()
                    .toList();
            return sorted.get((sorted.size() - 1) / 2);
        }
    }
}
