package io.verbena.launcher.placement;

import io.verbena.mca.VerbenaException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;

/** Reads Slurm's compressed lists of nodes and of task counts. */
public final class SlurmNodes {
    private static final String FIX = "Keep Slurm's variables as it set them, or unset SLURM_JOBID and SLURM_JOB_ID"
            + " to run outside the allocation.";

    private static final String HET_GROUP = "_HET_GROUP_";

    private SlurmNodes() {}

    static HostList read(Map<String, String> environment, boolean entireAllocation, HostNames names) {
        HostList hosts = new HostList("the Slurm allocation", names);
        if (hetGroups(environment) == 0) {
            addGroup(environment, "", entireAllocation, names, hosts);
        }
        for (int group = 0; group < hetGroups(environment); group++) {
            addGroup(environment, HET_GROUP + group, entireAllocation, names, hosts);
        }
        return hosts;
    }

    /** Which component of a heterogeneous job has a host; -1 in any other job. */
    public static int hetGroupOf(String host, Map<String, String> environment) {
        for (int group = 0; group < hetGroups(environment); group++) {
            if (nodesOf(environment, HET_GROUP + group).contains(host)) {
                return group;
            }
        }
        return -1;
    }

    private static int hetGroups(Map<String, String> environment) {
        return JobLimits.number(environment.getOrDefault("SLURM_HET_SIZE", "0"), 0, JobLimits.HOSTS, "SLURM_HET_SIZE");
    }

    private static List<String> nodesOf(Map<String, String> environment, String suffix) {
        String variable = nodeVariable(environment, suffix);
        return expandNodes(required(environment, variable), variable);
    }

    private static String nodeVariable(Map<String, String> environment, String suffix) {
        return (environment.containsKey("SLURM_NODELIST" + suffix) && !isInStep(environment)
                        ? "SLURM_NODELIST"
                        : "SLURM_JOB_NODELIST")
                + suffix;
    }

    /** There the counts of tasks are the step's. The step of salloc's own shell has a number of ten digits, and keeps the job's. */
    private static boolean isInStep(Map<String, String> environment) {
        return environment.getOrDefault("SLURM_STEP_ID", "").matches("\\d{1,9}");
    }

    private static void addGroup(
            Map<String, String> environment, String suffix, boolean entireAllocation, HostNames names, HostList hosts) {
        boolean inStep = isInStep(environment);
        String slotVariable = (entireAllocation || inStep || !environment.containsKey("SLURM_TASKS_PER_NODE" + suffix)
                        ? "SLURM_JOB_CPUS_PER_NODE"
                        : "SLURM_TASKS_PER_NODE")
                + suffix;
        String nodeVariable = nodeVariable(environment, suffix);
        List<String> nodes = nodesOf(environment, suffix);
        List<Integer> slots = expandCounts(required(environment, slotVariable), slotVariable);
        if (slots.size() != nodes.size()) {
            throw new VerbenaException(
                    nodeVariable + " names " + nodes.size() + " hosts, but " + slotVariable + " has counts for "
                            + slots.size() + ".",
                    FIX);
        }
        String perTask = "SLURM_CPUS_PER_TASK" + suffix;
        int cpusPerTask = JobLimits.number(environment.getOrDefault(perTask, "1"), 1, JobLimits.RANKS, perTask);
        for (int i = 0; i < nodes.size(); i++) {
            hosts.add(names.parseExact(
                    nodes.get(i),
                    inStep && !entireAllocation ? Math.max(1, slots.get(i) / cpusPerTask) : slots.get(i),
                    nodeVariable));
        }
    }

    private static String required(Map<String, String> environment, String variable) {
        String value = environment.getOrDefault(variable, "");
        if (value.isBlank()) {
            throw new VerbenaException("mpirun runs in a Slurm job, but " + variable + " is not set.", FIX);
        }
        return value.strip();
    }

    /** Expands {@code n[01-03,07],rack[1-2]gpu[0-1],login}. */
    static List<String> expandNodes(String list, String variable) {
        List<String> nodes = new ArrayList<>();
        List<String> prefixes = List.of("");
        int start = 0;
        for (int i = 0; i <= list.length(); i++) {
            char c = i < list.length() ? list.charAt(i) : ',';
            if (c == ',') {
                nodes.addAll(product(prefixes, list.substring(start, i), List.of(""), nodes.size(), variable));
                prefixes = List.of("");
                start = i + 1;
            } else if (c == '[') {
                int close = list.indexOf(']', i);
                if (close < 0) {
                    throw new VerbenaException(variable + " has a [ without a ]: \"" + list + "\".", FIX);
                }
                List<String> numbers = expandRanges(list.substring(i + 1, close), variable);
                prefixes = product(prefixes, list.substring(start, i), numbers, nodes.size(), variable);
                i = close;
                start = close + 1;
            }
        }
        return nodes;
    }

    private static List<String> product(
            List<String> prefixes, String middle, List<String> suffixes, int soFar, String variable) {
        checkSize(soFar + (long) prefixes.size() * suffixes.size(), variable);
        List<String> names = new ArrayList<>();
        for (String prefix : prefixes) {
            for (String suffix : suffixes) {
                names.add(HostNames.checked(prefix + middle + suffix, "host", "._-", variable));
            }
        }
        return names;
    }

    private static List<String> expandRanges(String ranges, String variable) {
        List<String> numbers = new ArrayList<>();
        for (String range : ranges.split(",", -1)) {
            String[] ends = range.split("-", 2);
            int most = Integer.MAX_VALUE - 1;
            int first = JobLimits.number(ends[0], 0, most, variable + ": the start of the range " + range);
            int last =
                    JobLimits.number(ends[ends.length - 1], first, most, variable + ": the end of the range " + range);
            checkSize(numbers.size() + 1L + last - first, variable);
            for (int number = first; number <= last; number++) {
                String digits = Integer.toString(number);
                numbers.add("0".repeat(Math.clamp(ends[0].length() - digits.length(), 0, 255)) + digits);
            }
        }
        return numbers;
    }

    /** Expands {@code 8(x3),4}. */
    static List<Integer> expandCounts(String list, String variable) {
        List<Integer> counts = new ArrayList<>();
        for (String item : list.split(",", -1)) {
            int open = item.endsWith(")") ? item.indexOf("(x") : -1;
            int count = JobLimits.number(
                    open < 0 ? item : item.substring(0, open), 0, JobLimits.RANKS, variable + ": a count");
            String times = open < 0 ? "1" : item.substring(open + 2, item.length() - 1);
            counts.addAll(
                    Collections.nCopies(JobLimits.number(times, 1, JobLimits.HOSTS, variable + ": a repeat"), count));
            checkSize(counts.size(), variable);
        }
        return counts;
    }

    private static void checkSize(long hosts, String variable) {
        if (hosts > JobLimits.HOSTS) {
            throw new VerbenaException(variable + " stands for more than " + JobLimits.HOSTS + " hosts.", FIX);
        }
    }
}
