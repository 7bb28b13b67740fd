package io.verbena.launcher.placement;

import io.verbena.mca.Param;
import io.verbena.mca.Settings;
import io.verbena.platform.topology.Topology;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Keeps the default heaps of a host's ranks within its memory. Left alone, each JVM would claim a quarter of it. */
public final class HeapShare {
    static final Param<Integer> PERCENT = Param.integer("rmaps_base_heap_percent")
            .defaultValue("50")
            .range("0", "100")
            .level(4)
            .help("The part of a host's or cgroup's memory that the default heaps of its ranks share. The rest is for"
                    + " direct buffers and the JVMs themselves. -Xmx overrides it; 0 leaves heaps to the JVM.");

    /** A JVM does not start with much less. */
    private static final long SMALLEST_HEAP = 8L << 20;

    private static final long WIDE_HEAP = (32L << 30) - (128 << 20);
    private static final String SIZE_OPTION =
            "(-Xm[xs]|-XX:MaxHeapSize=|-XX:MaxRAMPercentage=)(\\d+(?:\\.\\d+)?)([kmgtKMGT]?)";

    private HeapShare() {}

    /**
     * The options to put first on the {@code java} command line of a rank. Call it on the rank's host.
     *
     * @param ranksOnHost how many ranks of the job share the host
     * @param userOptions the JVM options that the user gave, on the command line or in the environment
     */
    public static List<String> jvmOptions(Settings settings, int ranksOnHost, List<String> userOptions) {
        return jvmOptions(Topology.memoryLimit(settings), settings.get(PERCENT), ranksOnHost, userOptions);
    }

    /** How many ranks share this host, by the word of mpirun, Hydra or srun. */
    public static int ranksOnHost(Map<String, String> environment) {
        for (String variable : List.of("OMPI_COMM_WORLD_LOCAL_SIZE", "MPI_LOCALNRANKS")) {
            String count = environment.get(variable);
            if (count != null) {
                return JobLimits.number(count, 1, JobLimits.RANKS, variable);
            }
        }
        String perNode = environment.get("SLURM_STEP_TASKS_PER_NODE");
        if (perNode == null) {
            return 1;
        }
        List<Integer> counts = SlurmNodes.expandCounts(perNode, "SLURM_STEP_TASKS_PER_NODE");
        int node =
                JobLimits.number(environment.getOrDefault("SLURM_NODEID", "0"), 0, counts.size() - 1, "SLURM_NODEID");
        return Math.max(1, counts.get(node));
    }

    /** Whether the user asks for a heap that is too large for references of 32 bits, or is nearly so. */
    public static boolean isWide(Settings settings, List<String> userOptions) {
        String options = String.join(" ", userOptions);
        if (!options.contains("-X")) {
            return false;
        }
        double largest = 0;
        for (Matcher size = Pattern.compile(SIZE_OPTION).matcher(options); size.find(); ) {
            double number = Double.parseDouble(size.group(2));
            largest = Math.max(
                    largest,
                    size.group(1).contains("Percentage")
                            ? number / 100 * Topology.memoryLimit(settings)
                            : Math.scalb(
                                    number,
                                    10
                                            * (size.group(3).isEmpty()
                                                    ? 0
                                                    : 1
                                                            + "kmgt"
                                                                    .indexOf(size.group(3)
                                                                            .toLowerCase(Locale.ROOT)))));
        }
        return options.contains("-XX:-UseCompressedOops")
                || (largest > WIDE_HEAP && !options.contains("-XX:+UseCompressedOops"));
    }

    static List<String> jvmOptions(long memory, int percent, int ranksOnHost, List<String> userOptions) {
        if (percent == 0) {
            return List.of();
        }
        for (String option : userOptions) {
            if (option.contains("-XX:MaxRAM")) {
                return List.of();
            }
        }
        // Unlike -Xmx, this only caps the JVM's own choice: the user's -Xmx or -Xms wins, wherever it is given.
        return List.of("-XX:ErgoHeapSizeLimit=" + Math.max(SMALLEST_HEAP, memory / 100 * percent / ranksOnHost));
    }
}
