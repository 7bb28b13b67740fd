package io.verbena.bench;

import io.verbena.bench.typed.FirstSteps;
import io.verbena.bench.typed.RecordsAndTasks;
import io.verbena.bench.typed.WarmCalls;
import io.verbena.launcher.program.ShellWords;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Package {@code io.verbena} beside package {@code mpi}, and beside mpi4py on Open MPI, for two ranks on one host. */
final class TypedSuite {
    static final String NAME = "typed";

    /** Debian's, for which its python3-mpi4py is built. */
    private static final String PYTHON = "/usr/bin/python3";

    /** A cold job is short and its time varies widely. */
    private static final int COLD_JOBS_A_ROUND = 3;

    private record Line(String key, String label) {}

    private static final List<Line> WARM = List.of(
            new Line("scalar:1", "round trip of a `double`"),
            new Line("into:1", "round trip with `receiveInto`, 8 B"),
            new Line("into:128", "the same, 1 KiB"),
            new Line("into:1024", "the same, 8 KiB"),
            new Line("into:131072", "the same, 1 MiB"),
            new Line("new:128", "round trip with `receive`, beside `probe` and `recv`, 1 KiB"),
            new Line("new:131072", "the same, 1 MiB"),
            new Line("exchange:64", "`exchangeInto`, 512 B"),
            new Line("sum:1", "`allReduce` of a `double`"),
            new Line("allreduce:1024", "`allReduceInto`, 8 KiB"),
            new Line("broadcast:8", "`broadcastInto` from each rank, 64 B"),
            new Line("broadcast:131072", "the same, 1 MiB"));

    private static final List<Line> COLD = List.of(
            new Line("1000", "a solver's step, over the first 1,000"),
            new Line("10000", "the same, first 10,000"),
            new Line("100000", "the same, first 100,000"),
            new Line("1000000", "the same, first million"));

    private static final List<Line> OBJECTS = List.of(
            new Line("record", "round trip of a record of four numbers"),
            new Line("list", "round trip of a list of 10,000 such records"),
            new Line("tasks", "each of a pool's 100,000 empty tasks"));

    private final Path root;
    private final Map<String, List<Double>> figures = new HashMap<>();

    private TypedSuite(Path root) {
        this.root = root;
    }

    static String table(Path root, int rounds, Pattern rows) throws IOException, InterruptedException {
        TypedSuite suite = new TypedSuite(root);
        List<Line> warm = chosen(WARM, rows);
        List<Line> cold = chosen(COLD, rows);
        List<Line> objects = chosen(OBJECTS, rows);
        for (int round = 0; round < rounds; round++) {
            if (!warm.isEmpty()) {
                suite.runOurs(WarmCalls.class, warm.stream().map(Line::key).toArray(String[]::new));
            }
            for (int job = 0; !cold.isEmpty() && job < COLD_JOBS_A_ROUND; job++) {
                suite.runOurs(FirstSteps.class, "typed");
                suite.runOurs(FirstSteps.class, "peer");
            }
            for (String part : objects.stream()
                    .map(line -> line.key().equals("tasks") ? "tasks" : "records")
                    .distinct()
                    .toList()) {
                suite.runOurs(RecordsAndTasks.class, part);
                suite.runPython(part);
            }
        }
        StringBuilder table = new StringBuilder();
        if (!warm.isEmpty() || !cold.isEmpty()) {
            table.append(
                    "| Two ranks on one host | `io.verbena` | `mpi` | Ratio (worst) | Garbage a call |\n|---|--:|--:|--:|--:|\n");
            warm.forEach(line -> table.append(suite.cells(line)
                    + String.format(Locale.ROOT, " %,.0f B |%n", median(suite.all(line, "garbage")))));
            cold.forEach(line -> table.append(suite.cells(line) + " |\n"));
        }
        if (!objects.isEmpty()) {
            table.append("\n| Two ranks on one host | `io.verbena` | mpi4py | Ratio (worst) |\n|---|--:|--:|--:|\n");
            objects.forEach(line -> table.append(suite.cells(line) + "\n"));
        }
        return table.toString();
    }

    private static List<Line> chosen(List<Line> lines, Pattern rows) {
        return lines.stream().filter(line -> rows.matcher(line.key()).find()).toList();
    }

    private void runOurs(Class<?> main, String... arguments) throws IOException, InterruptedException {
        run(List.of(root + "/bin/mpirun", "-np", "2"), Jobs.java(root, main), List.of(arguments));
    }

    private void runPython(String part) throws IOException, InterruptedException {
        try {
            run(
                    List.of("mpirun.openmpi", "-np", "2"),
                    ShellWords.split(
                            Contestant.openMpi("", "--mca pml ob1 --mca btl self,vader")
                                    .flags(),
                            "options"),
                    List.of(PYTHON, root + "/bench/python/records_and_tasks.py", part));
        } catch (IOException e) {
            throw new IOException(e.getMessage() + "\nThis suite also needs Debian's python3-mpi4py.", e);
        }
    }

    private void run(List<String> launcher, List<String> middle, List<String> rest)
            throws IOException, InterruptedException {
        TimeLines.collect(
                Jobs.run(Stream.of(launcher, middle, rest).flatMap(List::stream).toList()), figures);
    }

    /** Each round has a ratio of its own, since the machine's speed changes between rounds. */
    private String cells(Line line) {
        List<Double> ours = all(line, "typed");
        List<Double> theirs = all(line, "peer");
        List<Double> ratios = IntStream.range(0, ours.size())
                .mapToObj(round -> ours.get(round) / theirs.get(round))
                .sorted()
                .toList();
        return String.format(
                Locale.ROOT,
                "| %s | %s | %s | **%.2f** (%.2f) |",
                line.label(),
                Results.timeText(median(ours)),
                Results.timeText(median(theirs)),
                median(ratios),
                ratios.getLast());
    }

    private List<Double> all(Line line, String what) {
        return Objects.requireNonNull(figures.get(line.key() + "/" + what), line.key());
    }

    private static double median(List<Double> values) {
        return values.stream().sorted().toList().get(values.size() / 2);
    }
}
