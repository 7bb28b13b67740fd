package io.verbena.btl.sm;

import io.verbena.mca.Param;
import io.verbena.mca.Settings;
import io.verbena.spi.btl.Btl;
import io.verbena.spi.btl.BtlComponent;
import io.verbena.spi.btl.FragmentHandler;
import io.verbena.spi.job.ProcessContext;
import java.util.List;

/** Declares btl sm, which Open MPI calls vader. */
public final class SmComponent implements BtlComponent {
    static final Param<Integer> EXCLUSIVITY = Param.integer("btl_sm_exclusivity")
            .defaultValue(65536)
            .level(7)
            .synonym("btl_vader_exclusivity")
            .help("Rank of sm among the BTLs; a peer is served by the highest that reaches it.");
    static final Param<Long> EAGER_LIMIT = Param.size("btl_sm_eager_limit")
            .defaultValue("32k")
            .range("0", "2m")
            .level(4)
            .synonym("btl_vader_eager_limit")
            .help("Largest message sent before its receive is posted. A higher limit saves a round trip on larger"
                    + " messages, but receivers hold more memory for early arrivals.");
    static final Param<Long> MAX_SEND_SIZE = Param.size("btl_sm_max_send_size")
            .defaultValue("32k")
            .range("64", "2m")
            .level(4)
            .synonym("btl_vader_max_send_size")
            .help("Size of the pieces in which a longer message is pipelined. It is raised to the eager limit.");
    static final Param<Long> SEGMENT_SIZE = Param.size("btl_sm_segment_size")
            .defaultValue("1m")
            .range("4k", "1g")
            .level(5)
            .synonym("btl_vader_segment_size")
            .help(
                    "Shared memory in which a rank keeps the long fragments that it has sent, to all its peers together.");
    static final Param<Long> RING_SIZE = Param.size("btl_sm_ring_size")
            .defaultValue("0")
            .range("0", "16m")
            .level(5)
            .help("Shared memory for the short fragments from a rank to one peer, rounded down to a power of two of at"
                    + " least 4k. 0 means 64k, or less where a rank's rings would come to more than 2m.");
    static final Param<Integer> MAX_OTHER_PEERS = Param.integer("btl_sm_max_dynamic_peers")
            .defaultValue(1024)
            .range(0, 1_000_000)
            .level(6)
            .help("How many processes of other jobs, met by spawn or connect, may send to one rank in its lifetime.");

    /** Open MPI's choices. */
    enum Mechanism {
        XPMEM,
        CMA,
        KNEM,
        NONE,
        EMULATED
    }

    static final Param<Mechanism> SINGLE_COPY = Param.enumeration("btl_sm_single_copy_mechanism", Mechanism.class)
            .defaultValue("cma")
            .level(3)
            .synonym("btl_vader_single_copy_mechanism")
            .help("With cma, for which xpmem and knem stand too, the kernel copies long messages between native buffers"
                    + " where it allows that. With none or emulated, all go through shared memory.");
    static final Param<Long> SINGLE_COPY_SIZE = Param.size("btl_sm_single_copy_min_size")
            .defaultValue("1m")
            .range("8k", "1024g")
            .level(5)
            .help(
                    "Shortest message that the kernel copies, if it is also above the eager limit. Unless this is set, it decides only for the first few messages of each size; later ones go by whichever way has lately been timed as the quicker.");

    /** Called by {@link java.util.ServiceLoader}. */
    public SmComponent() {}

    @Override
    public String name() {
        return "sm";
    }

    @Override
    public List<String> synonyms() {
        return List.of("vader");
    }

    @Override
    public List<Param<?>> parameters() {
        return List.of(
                EXCLUSIVITY,
                EAGER_LIMIT,
                MAX_SEND_SIZE,
                SEGMENT_SIZE,
                RING_SIZE,
                MAX_OTHER_PEERS,
                SINGLE_COPY,
                SINGLE_COPY_SIZE);
    }

    @Override
    public int priority(Settings settings) {
        return settings.get(EXCLUSIVITY);
    }

    @Override
    public Reach reach() {
        return Reach.HOST;
    }

    @Override
    public List<? extends Btl> open(ProcessContext context, FragmentHandler handler) {
        return List.of(new SmBtl(context, handler));
    }

    static boolean usesSingleCopy(Settings settings) {
        Mechanism mechanism = settings.get(SINGLE_COPY);
        return mechanism != Mechanism.NONE && mechanism != Mechanism.EMULATED;
    }
}
