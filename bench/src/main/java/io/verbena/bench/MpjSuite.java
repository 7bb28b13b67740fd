package io.verbena.bench;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Our API for MPJ Express, beside MPJ Express itself and beside our other API, on one program. */
final class MpjSuite {
    static final String NAME = "mpj";

    private static final String WHOLE_JOB = "job";
    private static final double BESIDE_OTHER_API = 1.1;

    /** A target of 0 is none. */
    private record Line(String key, String label, double target, boolean inBothApis) {}

    private static final List<Line> LINES = List.of(
            new Line("8B", "ping-pong 8 B", 0.5, true),
            new Line("1MiB", "ping-pong 1 MiB", 0.5, true),
            new Line("allreduce", "allreduce of one double", 0.5, true),
            new Line("objects", "ping-pong of 100 small objects", 1, false),
            new Line("1000", "cold, first 1,000 steps", 0, true),
            new Line("10000", "cold, first 10,000", 0, true),
            new Line("100000", "cold, first 100,000", 0, true),
            new Line(WHOLE_JOB, "a whole job of 1,000 steps", 1, true));

    private MpjSuite() {}

    /** Without MPJ Express's folder it compares our two APIs alone. */
    static String table(Path root, int rounds, @Nullable Path mpjHome) throws IOException, InterruptedException {
        // MPJ Express finds no class in a jar on its -cp.
        String classes = root + "/bench/mpj/target/classes";
        String program = "io.verbena.bench.mpj.MpjArrayJob";
        List<List<String>> commands = new ArrayList<>(List.of(
                List.of(root + "/bin/mpjrun.sh", "-np", "2", "-cp", classes, program),
                List.of(
                        root + "/bin/mpirun",
                        "-np",
                        "2",
                        "java",
                        "-cp",
                        root + "/bench/target/bench.jar:" + classes,
                        "io.verbena.bench.kernel.OpenMpiArrayJob")));
        if (mpjHome != null) {
            String bin = System.getProperty("java.home") + "/bin";
            commands.add(List.of(
                    "env",
                    "MPJ_HOME=" + mpjHome,
                    "PATH=" + bin + ":" + System.getenv("PATH"),
                    bin + "/java",
                    "-jar",
                    mpjHome + "/lib/starter.jar",
                    "-np",
                    "2",
                    "-dev",
                    "multicore",
                    "-cp",
                    classes,
                    program));
        }
        List<Map<String, List<Double>>> times = List.of(new HashMap<>(), new HashMap<>(), new HashMap<>());
        for (int round = 0; round < rounds; round++) {
            for (String mode : List.of("warm", "cold", "short")) {
                for (int i = 0; i < commands.size(); i++) {
                    time(commands.get(i), mode, times.get(i));
                }
            }
        }
        StringBuilder table = new StringBuilder(
                "| Two ranks on one host | Verbena | MPJ Express, multicore | Verbena, Open MPI's API |\n|---|--:|--:|--:|\n");
        for (Line line : LINES) {
            double ours = figure(times.get(0), line.key());
            table.append(String.format(
                    "| %s | %s | %s | %s |%n",
                    line.label(),
                    Results.timeText(ours),
                    mpjHome == null ? "" : beside(ours, figure(times.get(2), line.key()), line.target()),
                    line.inBothApis()
                            ? beside(
                                    ours,
                                    figure(times.get(1), line.key()),
                                    line.key().equals(WHOLE_JOB) ? 0 : BESIDE_OTHER_API)
                            : ""));
        }
        return table.toString();
    }

    private static void time(List<String> command, String mode, Map<String, List<Double>> times)
            throws IOException, InterruptedException {
        long start = System.nanoTime();
        String output =
                Jobs.run(Stream.concat(command.stream(), Stream.of(mode)).toList());
        double seconds = (System.nanoTime() - start) / 1e9;
        // MPJ Express exits with 0 after a rank's exception.
        if (output.contains("Exception") || !TimeLines.areIn(output)) {
            throw new IOException(String.join(" ", command) + " failed:\n" + output);
        }
        if (mode.equals("short")) {
            times.computeIfAbsent(WHOLE_JOB, _ -> new ArrayList<>()).add(seconds);
            return;
        }
        TimeLines.collect(output, times);
    }

    /** The median round. */
    private static double figure(Map<String, List<Double>> times, String key) {
        List<Double> sorted =
                Objects.requireNonNull(times.get(key), key).stream().sorted().toList();
        return sorted.get((sorted.size() - 1) / 2);
    }

    private static String beside(double ours, double theirs, double target) {
        return String.format(
                Locale.ROOT,
                ours < theirs / 20 ? "%s, **%.3f×**%s" : "%s, **%.2f×**%s",
                Results.timeText(theirs),
                ours / theirs,
                target == 0 ? "" : " (" + (ours / theirs > target ? "misses " : "meets ") + target + ")");
    }
}
