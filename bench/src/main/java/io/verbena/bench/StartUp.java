package io.verbena.bench;

import io.verbena.bench.launch.Census;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** Times whole jobs of two ranks, from command to exit, and weighs an idle rank. */
final class StartUp {
    static final String NAME = "startup";

    private static final int TURNS_A_ROUND = 3;
    private static final double TIME_TARGET = 1.25;
    private static final double MEGABYTES_TARGET = 80;
    private static final String IDLE_MILLIS = "2000";

    /** The target is for default settings on both sides. Told which components to use, Open MPI starts sooner. */
    private static final Contestant DEFAULTS = Contestant.openMpi("defaults", "--mca btl_tcp_if_include lo");

    private StartUp() {}

    /** The table, in Markdown. */
    static String table(Path root, Jobs jobs, int rounds) throws IOException, InterruptedException {
        String mpirun = root.resolve("bin/mpirun").toString();
        List<String> java =
                List.of(mpirun, "-np", "2", "java", "-cp", root + "/bench/target/bench.jar", Census.class.getName());
        List<String> twin = jobs.twin("census", "c/census.c", "openmpi");
        List<String> c = openMpi(DEFAULTS, twin);
        List<String> vader = openMpi(Suites.VADER, twin);
        List<List<String>> commands = List.of(
                c,
                java,
                join(List.of("env", "VERBENA_NO_CACHE=1"), java),
                List.of(mpirun, "-np", "2", root + "/examples/Hello.java"),
                vader);
        double[][] times = new double[commands.size()][rounds * TURNS_A_ROUND];
        for (int turn = 0; turn < rounds * TURNS_A_ROUND; turn++) {
            for (int i = 0; i < times.length; i++) {
                long start = System.nanoTime();
                Jobs.run(commands.get(i));
                times[i][turn] = (System.nanoTime() - start) / 1e9;
            }
        }
        double[] median = Stream.of(times)
                .mapToDouble(turns -> Arrays.stream(turns).sorted().toArray()[turns.length / 2])
                .toArray();
        double resident = idleMegabytes(java);
        return "| Start-up, two ranks | Verbena | Open MPI |\n|---|--:|--:|\n"
                + timeRow(
                        "a whole job, default settings",
                        median[1],
                        median[0],
                        verdict(median[1] / median[0], TIME_TARGET))
                + timeRow("the same, with Open MPI told to use ob1 and vader", median[1], median[4], "")
                + timeRow("without the AOT cache", median[2], median[0], "")
                + timeRow("Hello.java, which mpirun compiles first", median[3], median[0], "")
                + String.format(
                        Locale.ROOT,
                        "| an idle rank, resident | **%.0f MB**%s | %.0f MB |%n",
                        resident,
                        verdict(resident, MEGABYTES_TARGET),
                        idleMegabytes(c));
    }

    private static List<String> openMpi(Contestant settings, List<String> program) {
        return join(List.of(("mpirun.openmpi " + settings.flags() + " -np 2").split(" ")), program);
    }

    /** Of the larger rank. */
    private static double idleMegabytes(List<String> command) throws IOException, InterruptedException {
        return Jobs.run(join(command, List.of(IDLE_MILLIS)))
                .lines()
                .filter(line -> line.startsWith("census "))
                .mapToDouble(line -> Long.parseLong(line.split(" ", -1)[2]) / 1e6)
                .max()
                .orElseThrow();
    }

    private static String timeRow(String label, double ours, double theirs, String verdict) {
        return String.format(
                Locale.ROOT,
                "| %s | %s, **%.2f×**%s | %s |%n",
                label,
                Results.timeText(ours),
                ours / theirs,
                verdict,
                Results.timeText(theirs));
    }

    private static String verdict(double figure, double target) {
        return (figure <= target ? " (meets " : " (misses ") + target + ")";
    }

    private static List<String> join(List<String> first, List<String> second) {
        return Stream.concat(first.stream(), second.stream()).toList();
    }
}
