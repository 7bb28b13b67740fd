package io.verbena.launcher.placement;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/**
 * mpirun's placement flags, as a picocli mixin. Parse one for each part of an MPMD command line: hosts and counts per
 * host apply to that part, and every other flag to the job, whichever part it stands in.
 */
public final class PlacementOptions {
    @Option(
            names = {"-H", "-host", "--host"},
            paramLabel = "HOST[:SLOTS],...",
            description = "Run on these hosts. Each mention is one slot; :N is N slots, and :* one for each core.")
    List<String> hosts = new ArrayList<>();

    @Option(
            names = {"-hostfile", "--hostfile", "-machinefile", "--machinefile"},
            paramLabel = "FILE",
            description = "Run on the hosts in this file: [user@]host [slots=N] [max_slots=M] [port=P].")
    @Nullable
    String hostfile;

    @Option(
            names = {"-default-hostfile", "--default-hostfile"},
            paramLabel = "FILE",
            description = "The hostfile for parts of the job that name none.")
    @Nullable
    String defaultHostfile;

    @Option(
            names = {"-rf", "-rankfile", "--rankfile"},
            paramLabel = "FILE",
            description = "Place each rank as this file says: rank N=host slot=[socket:]cores.")
    @Nullable
    String rankfile;

    @Option(
            names = {"-N", "-npernode", "--npernode"},
            paramLabel = "N",
            description = "Run N ranks on each host.")
    @Nullable
    String perNode;

    @Option(
            names = {"-pernode", "--pernode"},
            description = "Run one rank on each host.")
    boolean onePerNode;

    @Option(
            names = {"-npersocket", "--npersocket"},
            paramLabel = "N",
            description = "Run N ranks on each socket.")
    @Nullable
    String perSocket;

    @Option(
            names = {"-map-by", "--map-by"},
            paramLabel = "POLICY",
            description = "slot, node, seq, a hardware object or ppr:N:OBJECT; then :PE=n, :SPAN, :OVERSUBSCRIBE or"
                    + " :NOOVERSUBSCRIBE. The objects are hwthread, core, l1cache to l3cache, numa, socket and board.")
    @Nullable
    String mapBy;

    @Option(
            names = {"-bynode", "--bynode"},
            description = "The same as --map-by node.")
    boolean byNode;

    @Option(
            names = {"-rank-by", "--rank-by"},
            paramLabel = "POLICY",
            description = "Number the placed ranks by slot, node or a hardware object; then :span or :fill.")
    @Nullable
    String rankBy;

    @Option(
            names = {"-bind-to", "--bind-to"},
            paramLabel = "POLICY",
            description = "none (the default), a hardware object or cpu-list; then :overload-allowed, :if-supported"
                    + " or :ordered.")
    @Nullable
    String bindTo;

    @Option(
            names = {"-cpu-set", "--cpu-set", "-cpu-list", "--cpu-list"},
            paramLabel = "LIST",
            description = "Confine the job to these logical CPUs of each host, such as 0-3,8.")
    @Nullable
    String cpuSet;

    @Option(
            names = {"-use-hwthread-cpus", "--use-hwthread-cpus"},
            description = "Count hardware threads as CPUs, in place of cores.")
    boolean hardwareThreads;

    @Option(
            names = {"-oversubscribe", "--oversubscribe"},
            description = "Allow more ranks than slots, up to max_slots.")
    boolean oversubscribe;

    @Option(
            names = {"-nooversubscribe", "--nooversubscribe"},
            description = "Refuse more ranks than slots, even with no host list.")
    boolean noOversubscribe;

    @Option(
            names = {"-nolocal", "--nolocal"},
            description = "Run no rank on mpirun's own host.")
    boolean noLocal;

    @Option(
            names = {"-report-bindings", "--report-bindings"},
            description = "Show each rank's CPUs on standard error.")
    boolean reportBindings;

    @Option(
            names = {"-display-map", "--display-map"},
            description = "Show which rank runs where.")
    boolean displayMap;

    @Option(
            names = {"-display-allocation", "--display-allocation"},
            description = "Show the job's hosts and slots.")
    boolean displayAllocation;

    /** With no flag given. */
    public PlacementOptions() {}
}
