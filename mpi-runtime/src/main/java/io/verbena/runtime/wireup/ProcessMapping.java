package io.verbena.runtime.wireup;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads {@code PMI_process_mapping}, such as {@code (vector,(0,4,2))}: from host 0 on, 4 hosts take 2 ranks each. */
final class ProcessMapping {
    private static final String START = "(vector,";

    private ProcessMapping() {}

    /** Under {@code srun -m arbitrary}, Slurm gives a mapping that is not the step's. */
    static boolean isSlurmsRight() {
        return !System.getenv().getOrDefault("SLURM_DISTRIBUTION", "").startsWith("arbitrary");
    }

    /** Returns each rank's host, numbered by first appearance, or null if the text is no mapping. Blocks repeat. */
    static int @Nullable [] hosts(String text, int size) {
        if (!text.startsWith(START)) {
            return null;
        }
        String[] numbers =
                text.substring(START.length()).replace("(", "").replace(")", "").split(",", -1);
        Map<Integer, Integer> renumbered = new HashMap<>();
        int[] hosts = new int[size];
        int rank = 0;
        try {
            for (int at = 0; rank < size; at = (at + 3) % numbers.length) {
                int first = Integer.parseInt(numbers[at]);
                int count = Integer.parseInt(numbers[at + 1]);
                int each = Integer.parseInt(numbers[at + 2]);
                if (count <= 0 || each <= 0 || first > Integer.MAX_VALUE - count) {
                    return null;
                }
                for (int host = first; host < first + count && rank < size; host++) {
                    renumbered.putIfAbsent(host, renumbered.size());
                    int end = rank + Math.min(size - rank, each);
                    Arrays.fill(hosts, rank, end, renumbered.getOrDefault(host, 0));
                    rank = end;
                }
            }
        } catch (NumberFormatException | IndexOutOfBoundsException malformed) {
            return null;
        }
        return hosts;
    }
}
