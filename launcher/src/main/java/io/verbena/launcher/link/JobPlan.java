package io.verbena.launcher.link;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * All that the daemons need to start a job.
 *
 * @param number tells the jobs of one mpirun apart; the first is 1
 * @param ranks in order
 * @param inputRank who reads mpirun's standard input: a rank, {@link #ALL} or {@link #NONE}
 */
public record JobPlan(int number, List<AppContext> programs, List<Proc> ranks, int universeSize, int inputRank)
        implements Serializable {
    public static final int ALL = -1;
    public static final int NONE = -2;

    /**
     * Where one rank runs.
     *
     * @param program an index into the job's programs
     * @param cpus those that it is bound to, as a list for {@code taskset}; empty if it is not
     */
    public record Proc(int daemon, int program, String cpus) implements Serializable {
        /** A record's own equals takes milliseconds to link. */
        private boolean isLike(Proc other) {
            return daemon == other.daemon && program == other.program && cpus.equals(other.cpus);
        }
    }

    /** How a plan travels: equal ranks in a row go once, with their number. */
    private record Runs(
            int number,
            List<AppContext> programs,
            List<Proc> distinct,
            List<Integer> counts,
            int universeSize,
            int inputRank)
            implements Serializable {
        private Object readResolve() {
            List<Proc> all = new ArrayList<>();
            for (int i = 0; i < counts.size(); i++) {
                all.addAll(Collections.nCopies(counts.get(i), distinct.get(i)));
            }
            return new JobPlan(number, programs, all, universeSize, inputRank);
        }
    }

    private Object writeReplace() {
        List<Proc> distinct = new ArrayList<>();
        List<Integer> counts = new ArrayList<>();
        for (int start = 0, end = 0; start < ranks.size(); start = end) {
            Proc first = ranks.get(start);
            while (end < ranks.size() && first.isLike(ranks.get(end))) {
                end++;
            }
            distinct.add(first);
            counts.add(end - start);
        }
        return new Runs(number, programs, distinct, counts, universeSize, inputRank);
    }

    public boolean readsInput(int rank) {
        return inputRank == ALL || inputRank == rank;
    }

    /** The value of {@code PMI_process_mapping}: blocks of (first host, hosts, ranks on each). */
    public String processMapping() {
        Map<Integer, Integer> hosts = new HashMap<>();
        List<int[]> blocks = new ArrayList<>();
        for (int start = 0, end = 0; start < ranks.size(); start = end) {
            int daemon = ranks.get(start).daemon();
            while (end < ranks.size() && ranks.get(end).daemon() == daemon) {
                end++;
            }
            hosts.putIfAbsent(daemon, hosts.size());
            int host = hosts.getOrDefault(daemon, 0);
            int[] last = blocks.isEmpty() ? null : blocks.getLast();
            if (last != null && last[0] + last[1] == host && last[2] == end - start) {
                last[1]++;
            } else {
                blocks.add(new int[] {host, 1, end - start});
            }
        }
        StringBuilder text = new StringBuilder("(vector");
        for (int[] block : blocks) {
            text.append(",(" + block[0] + "," + block[1] + "," + block[2] + ")");
        }
        return text + ")";
    }
}
