package io.verbena.launcher.placement;

import io.verbena.launcher.flag.Flag;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * mpirun's placement flags. Parse one for each part of an MPMD command line: hosts and counts per
 * host apply to that part, and every other flag to the job, whichever part it stands in.
 */
public final class PlacementOptions {
    final List<String> hosts = new ArrayList<>();

    /** Whether several parts have {@link #hosts} from one mention, and so share its slots. */
    boolean sharesHosts;

    @Nullable
    String hostfile;

    @Nullable
    String defaultHostfile;

    @Nullable
    String rankfile;

    @Nullable
    String perNode;

    boolean onePerNode;

    @Nullable
    String perSocket;

    @Nullable
    String mapBy;

    boolean byNode;

    @Nullable
    String rankBy;

    @Nullable
    String bindTo;

    @Nullable
    String cpuSet;

    boolean hardwareThreads;
    boolean oversubscribe;
    boolean noOversubscribe;
    boolean noLocal;
    boolean reportBindings;
    boolean displayMap;
    boolean displayAllocation;
    /** With no flag given. */
    public PlacementOptions() {}

    /** For a part that was read after the flags of {@code common}: a {@code --host} of its own replaces theirs. */
    public void inheritHosts(PlacementOptions common) {
        sharesHosts = hosts.size() == common.hosts.size();
        if (!sharesHosts) {
            hosts.subList(0, common.hosts.size()).clear();
        }
    }

    /** The flags that fill in this object, in the order of the help. */
    public List<Flag> flags() {
        return List.of(
                Flag.value(
                        "-H -host --host",
                        "HOST[:SLOTS],...",
                        hosts::add,
                        "Run on these hosts. Each mention is one slot; :N is N slots, and :* one for each core."),
                Flag.value(
                        "-hostfile --hostfile -machinefile --machinefile",
                        "FILE",
                        value -> hostfile = value,
                        "Run on the hosts in this file: [user@]host [slots=N] [max_slots=M] [port=P]."),
                Flag.value(
                        "-default-hostfile --default-hostfile",
                        "FILE",
                        value -> defaultHostfile = value,
                        "The hostfile for parts of the job that name none."),
                Flag.value(
                        "-rf -rankfile --rankfile",
                        "FILE",
                        value -> rankfile = value,
                        "Place each rank as this file says: rank N=host slot=[socket:]cores."),
                Flag.value("-N -npernode --npernode", "N", value -> perNode = value, "Run N ranks on each host."),
                Flag.toggle("-pernode --pernode", () -> onePerNode = true, "Run one rank on each host."),
                Flag.value("-npersocket --npersocket", "N", value -> perSocket = value, "Run N ranks on each socket."),
                Flag.value(
                        "-map-by --map-by",
                        "POLICY",
                        value -> mapBy = value,
                        "slot, node, seq, a hardware object or ppr:N:OBJECT; then :PE=n, :SPAN, :OVERSUBSCRIBE or"
                                + " :NOOVERSUBSCRIBE. The objects are hwthread, core, l1cache to l3cache, numa, socket and board."),
                Flag.toggle("-bynode --bynode", () -> byNode = true, "The same as --map-by node."),
                Flag.value(
                        "-rank-by --rank-by",
                        "POLICY",
                        value -> rankBy = value,
                        "Number the placed ranks by slot, node or a hardware object; then :span or :fill."),
                Flag.value(
                        "-bind-to --bind-to",
                        "POLICY",
                        value -> bindTo = value,
                        "none (the default), a hardware object or cpu-list; then :overload-allowed, :if-supported"
                                + " or :ordered."),
                Flag.value(
                        "-cpu-set --cpu-set -cpu-list --cpu-list",
                        "LIST",
                        value -> cpuSet = value,
                        "Confine the job to these logical CPUs of each host, such as 0-3,8."),
                Flag.toggle(
                        "-use-hwthread-cpus --use-hwthread-cpus",
                        () -> hardwareThreads = true,
                        "Count hardware threads as CPUs, in place of cores."),
                Flag.toggle(
                        "-oversubscribe --oversubscribe",
                        () -> oversubscribe = true,
                        "Allow more ranks than slots, up to max_slots."),
                Flag.toggle(
                        "-nooversubscribe --nooversubscribe",
                        () -> noOversubscribe = true,
                        "Refuse more ranks than slots, even with no host list."),
                Flag.toggle("-nolocal --nolocal", () -> noLocal = true, "Run no rank on mpirun's own host."),
                Flag.toggle(
                        "-report-bindings --report-bindings",
                        () -> reportBindings = true,
                        "Show each rank's CPUs on standard error."),
                Flag.toggle("-display-map --display-map", () -> displayMap = true, "Show which rank runs where."),
                Flag.toggle(
                        "-display-allocation --display-allocation",
                        () -> displayAllocation = true,
                        "Show the job's hosts and slots."));
    }
}
