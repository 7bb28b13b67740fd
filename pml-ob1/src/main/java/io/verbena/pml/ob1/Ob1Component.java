package io.verbena.pml.ob1;

import io.verbena.mca.Param;
import io.verbena.mca.Settings;
import io.verbena.spi.btl.BtlComponent;
import io.verbena.spi.job.ProcessContext;
import io.verbena.spi.pml.Pml;
import io.verbena.spi.pml.PmlComponent;
import java.util.List;

/** Declares pml ob1. */
public final class Ob1Component implements PmlComponent {
    static final Param<Integer> PRIORITY = Param.integer("pml_ob1_priority")
            .defaultValue(20)
            .level(4)
            .help("Rank of ob1 among the PMLs; the highest that can run is used.");
    static final Param<Long> UNEXPECTED_LIMIT = Param.size("pml_ob1_unexpected_size")
            .defaultValue("0")
            .range("0", "1024g")
            .level(4)
            .help("Memory for messages that arrive before their receives. Past it, their senders wait for a matching"
                    + " receive. 0 means an eighth of the heap, and at most 64m.");
    static final Param<Long> UNEXPECTED_SHARE = Param.size("pml_ob1_unexpected_peer_size")
            .defaultValue("256k")
            .range("0", "1024g")
            .level(6)
            .help("Memory for early messages that any one sender may use, however much the others have taken.");
    static final Param<Integer> HELD_WARNING_SECONDS = Param.integer("pml_ob1_held_warning_s")
            .defaultValue(30)
            .range(1, 1_000_000)
            .level(6)
            .help(
                    "Seconds that a receiver may hold a sender back, receiving nothing from it, before a warning says so.");
    static final Param<Integer> PIPELINE_DEPTH = Param.integer("pml_ob1_recv_pipeline_depth")
            .defaultValue(4)
            .range(1, 1024)
            .level(5)
            .help("RDMA pieces of one long message that may be in flight on each BTL module.");
    static final Param<Long> POOL_LIMIT = Param.size("pml_ob1_message_cache_size")
            .defaultValue("8m")
            .level(9)
            .help("Memory kept for reuse after early messages have been received.");

    /** Called by {@link java.util.ServiceLoader}. */
    public Ob1Component() {}

    /** Opens ob1 over these transports in place of the selected ones, as a benchmark of one of them needs. */
    public static Pml openOver(ProcessContext context, List<BtlComponent> transports) {
        return Ob1Pml.open(context, transports);
    }

    @Override
    public String name() {
        return "ob1";
    }

    @Override
    public List<Param<?>> parameters() {
        return List.of(PRIORITY, UNEXPECTED_LIMIT, UNEXPECTED_SHARE, HELD_WARNING_SECONDS, PIPELINE_DEPTH, POOL_LIMIT);
    }

    @Override
    public int priority(Settings settings) {
        return settings.get(PRIORITY);
    }

    @Override
    public Pml open(ProcessContext context) {
        return Ob1Pml.open(context, BtlComponent.FRAMEWORK.select(context.settings()));
    }
}
