package io.verbena.launcher.placement;

import io.verbena.mca.Declarations;
import io.verbena.mca.Param;
import java.util.List;

/** The parameters behind mpirun's placement flags. A flag beats its parameter. */
public final class PlacementDeclarations implements Declarations {
    static final Param<String> MAPPING = Param.string("rmaps_base_mapping_policy")
            .synonym("rmaps_default_mapping_policy")
            .level(3)
            .help("How ranks are spread over hosts and their hardware, as for --map-by. If empty: by core for up to"
                    + " two ranks, and by NUMA node for more.");
    static final Param<String> RANKING = Param.string("rmaps_base_ranking_policy")
            .synonym("rmaps_default_ranking_policy")
            .level(3)
            .help("How placed ranks are numbered, as for --rank-by. If empty: by node when mapped by node, else by"
                    + " slot.");
    static final Param<String> BINDING = Param.string("hwloc_base_binding_policy")
            .synonym("hwloc_default_binding_policy")
            .level(3)
            .help("What each rank is bound to, as for --bind-to. If empty, only PE=n, a CPU list or a rankfile binds.");
    static final Param<String> CPU_LIST = Param.string("hwloc_base_cpu_list")
            .synonym("hwloc_base_cpu_set")
            .synonym("hwloc_base_slot_list")
            .synonym("hwloc_default_cpu_list")
            .level(3)
            .help("Logical CPUs of each host that the job is confined to, such as 0-3,8.");
    static final Param<Boolean> HARDWARE_THREADS = flag("hwloc_base_use_hwthreads_as_cpus")
            .help("Count hardware threads as CPUs, in place of cores: for slots, PE=n, CPU lists and rankfiles.");
    static final Param<Boolean> OVERSUBSCRIBE =
            flag("rmaps_base_oversubscribe").help("Allow more ranks than slots on a host, up to its max_slots.");
    static final Param<Boolean> NO_OVERSUBSCRIBE =
            flag("rmaps_base_no_oversubscribe").help("Refuse more ranks than slots, even with no host list.");
    static final Param<Boolean> NO_LOCAL =
            flag("rmaps_base_no_schedule_local").help("Run no rank on the host that mpirun runs on.");
    static final Param<String> RANKFILE = Param.string("rmaps_rank_file_path")
            .synonym("orte_rankfile")
            .level(3)
            .help("A file that gives the host and CPUs of each rank, as for --rankfile.");
    static final Param<String> DEFAULT_HOSTFILE = Param.string("orte_default_hostfile")
            .synonym("prte_default_hostfile")
            .level(3)
            .help("The hostfile to use when the command line names none and no scheduler has given hosts.");
    static final Param<Boolean> NAMES_AS_WRITTEN = flag("orte_keep_fqdn_hostnames")
            .synonym("prte_keep_fqdn_hostnames")
            .synonym("prte_do_not_resolve")
            .help("Take host names as written, and never ask a name server whether n1 means n1.example.org.");
    static final Param<Boolean> ENTIRE_ALLOCATION = flag("ras_slurm_use_entire_allocation")
            .help("Give each host a slot for each CPU that Slurm allocated, in place of one for each task.");
    static final Param<Boolean> REPORT_BINDINGS =
            flag("hwloc_base_report_bindings").help("Show each rank's CPUs on standard error.");
    static final Param<Boolean> DISPLAY_MAP = flag("rmaps_base_display_map").help("Show which rank runs where.");
    static final Param<Boolean> DISPLAY_ALLOCATION =
            flag("orte_display_alloc").synonym("ras_base_display_alloc").help("Show the job's hosts and slots.");

    /** Called by {@link java.util.ServiceLoader}. */
    public PlacementDeclarations() {}

    private static Param.Builder<Boolean> flag(String name) {
        return Param.bool(name).defaultValue(false).level(3);
    }

    @Override
    public List<Param<?>> parameters() {
        return List.of(
                MAPPING,
                RANKING,
                BINDING,
                CPU_LIST,
                HARDWARE_THREADS,
                OVERSUBSCRIBE,
                NO_OVERSUBSCRIBE,
                NO_LOCAL,
                RANKFILE,
                DEFAULT_HOSTFILE,
                NAMES_AS_WRITTEN,
                ENTIRE_ALLOCATION,
                REPORT_BINDINGS,
                DISPLAY_MAP,
                DISPLAY_ALLOCATION,
                HeapShare.PERCENT);
    }
}
