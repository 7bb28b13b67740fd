package io.verbena.launcher.placement;

import io.verbena.mca.VerbenaException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The hosts and slots that a scheduler has granted, as it states them in the environment. */
record HostAllocation(Scheduler scheduler, HostList hosts) {
    /** The allocation that mpirun runs in, or null. */
    static @Nullable HostAllocation detect(Map<String, String> environment, boolean entireAllocation, HostNames names) {
        if (environment.containsKey("SLURM_JOBID") || environment.containsKey("SLURM_JOB_ID")) {
            return of(Scheduler.SLURM, SlurmNodes.read(environment, entireAllocation, names));
        }
        String pbsFile = environment.get("PBS_NODEFILE");
        if (pbsFile != null && environment.containsKey("PBS_JOBID")) {
            return of(Scheduler.PBS, nodeFile("the PBS allocation", pbsFile, false, names));
        }
        if (environment.containsKey("LSB_JOBID")) {
            return of(Scheduler.LSF, lsf(environment, names));
        }
        String gridEngineFile = environment.get("PE_HOSTFILE");
        if (gridEngineFile != null && environment.containsKey("JOB_ID")) {
            return of(Scheduler.GRID_ENGINE, nodeFile("the Grid Engine allocation", gridEngineFile, true, names));
        }
        return null;
    }

    private static HostAllocation of(Scheduler scheduler, HostList hosts) {
        if (hosts.isEmpty()) {
            throw new VerbenaException(
                    "mpirun runs in a batch job, but finds no host in " + hosts.source() + ".",
                    "Keep the scheduler's variables and node file as it set them.");
        }
        return new HostAllocation(scheduler, hosts);
    }

    /** Has a line for each slot or, if {@code counted}, lines of host, slots and further columns. */
    private static HostList nodeFile(String source, String file, boolean counted, HostNames names) {
        HostList hosts = new HostList(source + " (" + file + ")", names);
        for (HostfileLine line : HostfileLine.readAll(Path.of(file))) {
            List<String> words = line.words();
            String slots = !counted ? "1" : words.size() > 1 ? words.get(1) : "";
            int count = JobLimits.number(slots, 0, JobLimits.RANKS, line.where() + ": the slot count");
            hosts.add(names.parse(words.getFirst(), count, line.where()));
        }
        return hosts;
    }

    private static HostList lsf(Map<String, String> environment, HostNames names) {
        String source = "the LSF allocation";
        String file = environment.get("LSB_DJOB_HOSTFILE");
        if (file != null) {
            return nodeFile(source, file, false, names);
        }
        HostList hosts = new HostList(source, names);
        List<String> pairs = HostfileLine.split(environment.getOrDefault("LSB_MCPU_HOSTS", ""));
        for (int i = 0; i < pairs.size(); i += 2) {
            String slots = i + 1 < pairs.size() ? pairs.get(i + 1) : "";
            int count =
                    JobLimits.number(slots, 0, JobLimits.RANKS, "LSB_MCPU_HOSTS: the slot count of " + pairs.get(i));
            hosts.add(names.parse(pairs.get(i), count, "LSB_MCPU_HOSTS"));
        }
        return hosts;
    }
}
