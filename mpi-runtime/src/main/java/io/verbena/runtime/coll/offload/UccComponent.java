package io.verbena.runtime.coll.offload;

import io.verbena.mca.Framework;
import io.verbena.mca.Param;
import io.verbena.mca.Selection;
import io.verbena.mca.Settings;
import io.verbena.platform.report.DiagnosisParams;
import io.verbena.runtime.coll.CollComponent;
import io.verbena.runtime.coll.CollDeclarations;
import io.verbena.spi.job.ProcessContext;
import java.util.List;
import java.util.Optional;

/** Declares coll ucc. It is off until asked for, and no other class of it is loaded until then. */
public final class UccComponent implements CollComponent {
    static final Param<Boolean> ENABLE = Param.bool("coll_ucc_enable")
            .level(2)
            .help("Hand collectives to UCC, which drives SHARP switches and adapters that offload them. Naming ucc in"
                    + " the coll list does the same. The job ends if UCC cannot be loaded.");
    static final Param<Boolean> HCOLL = Param.bool("coll_hcoll_enable")
            .level(4)
            .help("Use UCC, the successor of hcoll, if it can be loaded and coll_ucc_enable is not set.");
    static final Param<Boolean> FCA = Param.bool("coll_fca_enable")
            .level(4)
            .help("Use UCC, the successor of FCA, if it can be loaded and coll_ucc_enable is not set.");
    static final Param<Integer> PRIORITY = Param.integer("coll_ucc_priority")
            .defaultValue(100)
            .level(4)
            .help("Rank of UCC among the coll components, once it is on; 0 keeps it off.");
    static final Param<Integer> LEAST_RANKS = Param.integer("coll_ucc_np")
            .defaultValue(2)
            .range(0, Integer.MAX_VALUE)
            .level(4)
            .help("Fewest ranks of a communicator that uses UCC.");
    static final Param<Integer> VERBOSE = Param.integer("coll_ucc_verbose")
            .level(8)
            .help("1 logs UCC's version, 2 also each team, and 3 each call that UCC itself declines.");
    static final Param<List<String>> LAYERS = Param.list("coll_ucc_cls")
            .level(6)
            .help("UCC's collective layers, such as basic,hier. If empty, UCC_CLS or UCC's default decides.");
    static final Param<List<String>> KINDS = Param.list("coll_ucc_cts")
            .level(5)
            .help("Collectives that go to UCC, such as allreduce,iallreduce, where a leading i means the non-blocking"
                    + " form; or after a leading ^, those that do not. If empty, all that it can take.");
    static final Param<String> LIBRARY_DIR = Param.string("coll_ucc_library_dir")
            .level(2)
            .help("The folder that holds libucc.so.1. If empty, the system's own search finds it.");
    static final Param<Integer> INIT_TIMEOUT = Param.integer("coll_ucc_init_timeout_s")
            .defaultValue(120)
            .range(1, 1_000_000)
            .level(8)
            .help("Seconds that Init waits for the other ranks to load UCC, before it ends the job.");
    static final Param<Long> SLOWEST_RATE = Param.size("coll_ucc_slowest_rate")
            .defaultValue("4m")
            .range("1k", "1024g")
            .level(8)
            .help("Bytes a second. UCC does not say whether a call moves, so one counts as under way, and not as"
                    + " stuck, for as long as its data would take at this rate.");

    /** Called by {@link java.util.ServiceLoader}. */
    public UccComponent() {}

    /** Whether the user has asked for UCC under its own name. */
    static boolean isDemanded(Settings settings) {
        return settings.isSet(ENABLE)
                ? settings.get(ENABLE)
                : CollDeclarations.framework().isRequested(settings, "ucc");
    }

    /** Whether a predecessor is on, and has not been excluded under its own name. */
    private static boolean succeeds(Settings settings, Param<Boolean> enable, String name) {
        if (settings.isSet(ENABLE) || !settings.get(enable)) {
            return false;
        }
        Framework<CollComponent> coll = CollDeclarations.framework();
        return !Selection.read(settings, coll.selection(), coll.components())
                .names()
                .contains(name);
    }

    @Override
    public String name() {
        return "ucc";
    }

    @Override
    public List<Param<?>> parameters() {
        return List.of(
                ENABLE,
                HCOLL,
                FCA,
                PRIORITY,
                LEAST_RANKS,
                VERBOSE,
                LAYERS,
                KINDS,
                LIBRARY_DIR,
                INIT_TIMEOUT,
                SLOWEST_RATE);
    }

    @Override
    public int priority(Settings settings) {
        return settings.get(PRIORITY);
    }

    @Override
    public Optional<String> unavailable(Settings settings) {
        if (!isDemanded(settings) && !succeeds(settings, HCOLL, "hcoll") && !succeeds(settings, FCA, "fca")) {
            return Optional.of("it is off; set coll_ucc_enable to 1 for collectives on UCC");
        }
        if (settings.get(DiagnosisParams.FAULT_TOLERANT)) {
            return Optional.of("UCC cannot outlive a rank, and the job is fault-tolerant");
        }
        return priority(settings) > 0 ? Optional.empty() : Optional.of(PRIORITY.name() + " is not above 0");
    }

    @Override
    public void check(Settings settings) {
        if (settings.isSet(KINDS)) {
            var _ = new OffloadedKinds(settings);
        }
    }

    @Override
    public boolean joinsAtInit(Settings settings) {
        return unavailable(settings).isEmpty();
    }

    @Override
    public Provider open(ProcessContext context) {
        return new OffloadProvider(context);
    }
}
