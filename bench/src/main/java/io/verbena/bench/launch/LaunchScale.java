package io.verbena.bench.launch;

import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.function.ToDoubleFunction;

/** The command {@code bench/launch-scale}: the cost per host of a job, beside that of one a tenth of its size. */
public final class LaunchScale {
    private static final int SIMULATED_PER_HOST = 32;
    private static final int REAL_HOSTS = 4;

    /** What a real job cost; the ranks' figures are means. */
    private record Real(int ranks, double seconds, double rankCpuSeconds, double rankBytes) {}

    private LaunchScale() {}

    public static void main(String[] arguments) throws IOException, InterruptedException {
        String kind = arguments.length == 0 ? "" : arguments[0];
        if (!List.of("simulated", "real").contains(kind)
                || arguments.length > 2
                || (arguments.length == 2 && !arguments[1].matches("[1-9][0-9]{1,5}"))) {
            System.err.println("Usage: bench/launch-scale simulated|real [RANKS, at least 10]");
            System.exit(2);
        }
        if (kind.equals("real")) {
            real(arguments.length > 1 ? Integer.parseInt(arguments[1]) : 64);
        } else {
            simulated(arguments.length > 1 ? Integer.parseInt(arguments[1]) : 16_384);
        }
    }

    private static void simulated(int ranks) throws InterruptedException {
        int tenth = Math.ceilDiv(ranks, 10);
        // Unmeasured, or the JIT's work would be charged to the small job and flatter the growth.
        for (int round = 0; round < 3; round++) {
            Simulation.run(tenth, SIMULATED_PER_HOST);
        }
        List<Simulation.Cost> jobs =
                List.of(Simulation.run(tenth, SIMULATED_PER_HOST), Simulation.run(ranks, SIMULATED_PER_HOST));
        heading("Simulated");
        row("ranks", jobs, Simulation.Cost::ranks);
        row("hosts", jobs, Simulation.Cost::hosts);
        row("kB on the links of the mean host", jobs, job -> job.linkBytes().getAverage() / 1e3);
        row("kB on the links of the busiest host", jobs, job -> job.linkBytes().getMax() / 1e3);
        row("CPU ms of the mean host, with its ranks", jobs, job -> job.cpuSeconds() * 1e3 / job.hosts());
        row("CPU µs for each rank, in all", jobs, job -> job.cpuSeconds() * 1e6 / job.ranks());
        row("kB that a rank allocates", jobs, job -> job.rankBytes() / 1e3);
    }

    private static void real(int ranks) throws IOException, InterruptedException {
        List<Real> jobs = List.of(onCluster(Math.ceilDiv(ranks, 10)), onCluster(ranks));
        heading("Real, on four hosts over ssh");
        row("ranks", jobs, Real::ranks);
        row("ms from command to exit", jobs, job -> job.seconds() * 1e3);
        row("CPU ms of a host's ranks", jobs, job -> job.rankCpuSeconds() * 1e3 * job.ranks() / REAL_HOSTS);
        row("CPU ms of a rank", jobs, job -> job.rankCpuSeconds() * 1e3);
        row("MB resident in a rank", jobs, job -> job.rankBytes() / 1e6);
    }

    private static Real onCluster(int ranks) throws IOException, InterruptedException {
        String root = System.getProperty("verbena.root");
        String script = """
                start=$(date +%s%N)
                "$1/bin/mpirun" --host n1,n2,n3,n4 --oversubscribe --map-by node -np $2 --timeout 600 \
                    java -cp "$1/bench/target/bench.jar" $3 0 || exit
                echo $(($(date +%s%N) - start))
                """;
        Process job = new ProcessBuilder(
                        root + "/testbed/cluster", "sh", "-c", script, "sh", root, "" + ranks, Census.class.getName())
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
        job.getOutputStream().close();
        List<String> lines = job.inputReader().readAllLines();
        if (job.waitFor() != 0 || lines.size() != ranks + 1) {
            throw new IOException("the job failed: " + lines);
        }
        List<String> census = lines.subList(0, ranks);
        return new Real(ranks, Long.parseLong(lines.getLast()) / 1e9, mean(census, 3), mean(census, 2));
    }

    private static double mean(List<String> lines, int column) {
        return lines.stream()
                .mapToDouble(line -> Double.parseDouble(line.split(" ", -1)[column]))
                .average()
                .orElseThrow();
    }

    private static void heading(String title) {
        System.out.println("| " + title + " | a tenth | the job | growth |\n|---|--:|--:|--:|");
    }

    private static <T> void row(String label, List<T> jobs, ToDoubleFunction<T> figure) {
        double small = figure.applyAsDouble(jobs.getFirst());
        double large = figure.applyAsDouble(jobs.getLast());
        System.out.printf(Locale.ROOT, "| %s | %,.0f | %,.0f | %.1f× |%n", label, small, large, large / small);
    }
}
