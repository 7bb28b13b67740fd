package io.verbena.btl.self;

import io.verbena.mca.Param;
import io.verbena.mca.Settings;
import io.verbena.spi.btl.Btl;
import io.verbena.spi.btl.BtlComponent;
import io.verbena.spi.btl.FragmentHandler;
import io.verbena.spi.job.ProcessContext;
import java.util.List;

/** Declares btl self. */
public final class SelfComponent implements BtlComponent {
    static final Param<Integer> EXCLUSIVITY =
            Param.integer("btl_self_exclusivity").defaultValue(65536).level(7).help("Rank of self among the BTLs.");
    static final Param<Long> EAGER_LIMIT = Param.size("btl_self_eager_limit")
            .defaultValue("64k")
            .range("0", "256m")
            .level(4)
            .help("Largest message that a rank can send to itself before it posts the receive.");
    static final Param<Long> MAX_SEND_SIZE = Param.size("btl_self_max_send_size")
            .defaultValue("64k")
            .range("64", "256m")
            .level(4)
            .help("Size of the pieces in which a longer message is copied. It is raised to the eager limit.");

    /** Called by {@link java.util.ServiceLoader}. */
    public SelfComponent() {}

    @Override
    public String name() {
        return "self";
    }

    @Override
    public List<Param<?>> parameters() {
        return List.of(EXCLUSIVITY, EAGER_LIMIT, MAX_SEND_SIZE);
    }

    @Override
    public int priority(Settings settings) {
        return settings.get(EXCLUSIVITY);
    }

    @Override
    public Reach reach() {
        return Reach.SELF;
    }

    @Override
    public List<? extends Btl> open(ProcessContext context, FragmentHandler handler) {
        return List.of(new SelfBtl(context, handler));
    }
}
