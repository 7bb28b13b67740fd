package io.verbena.btl.openib.config;

import io.verbena.mca.Enumerator;
import io.verbena.mca.Param;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** The parameters that say how bytes move. */
public final class DataParams {
    /** What a module may do, with Open MPI's names and bits. Only put, get and the atomics change anything. */
    public enum Flag implements Enumerator {
        SEND(1),
        PUT(2),
        GET(4),
        INPLACE(8),
        NEED_ACK(16),
        NEED_CSUM(32),
        HETERO_RDMA(256),
        ATOMICS(32768),
        FETCHING_ATOMICS(65536);

        private final int bit;

        Flag(int bit) {
            this.bit = bit;
        }

        @Override
        public String label() {
            return name().toLowerCase(Locale.ROOT).replace('_', '-');
        }

        @Override
        public int number() {
            return bit;
        }
    }

    public static final Param<Long> EAGER_LIMIT = Param.size("btl_openib_eager_limit")
            .defaultValue("12k")
            .range("0", "64m")
            .level(4)
            .help(
                    "Longest message sent before its receive is posted. A higher limit saves longer messages a round trip, and takes more registered memory.");
    public static final Param<Long> MAX_SEND_SIZE = Param.size("btl_openib_max_send_size")
            .defaultValue("64k")
            .range("64", "64m")
            .level(4)
            .help("Largest piece of a long message that is copied through registered buffers.");
    public static final Param<String> RECEIVE_QUEUES = Param.string("btl_openib_receive_queues")
            .defaultValue(ReceiveQueues.standard(12_288, 65_536))
            .level(4)
            .help("Receive queues with colons between: P,size,num[,low[,window[,reserve]]] for each peer, or"
                    + " S,size,num[,low[,sends[,init[,limit]]]] shared by all; X for S uses XRC. Unless set, they come from the device defaults or"
                    + " follow the eager limit and the send size. All ranks must have the same.");
    public static final Param<Set<Flag>> FLAGS = Param.flags("btl_openib_flags", Flag.class)
            .defaultValue(65847)
            .level(5)
            .help(
                    "The transfers to use beside send. Without put, long messages are copied; windows also use get and the atomics.");
    public static final Param<Long> PIPELINE_SEND_LENGTH = Param.size("btl_openib_rdma_pipeline_send_length")
            .defaultValue("1m")
            .range("0", "1024g")
            .level(5)
            .help(
                    "The part of a pipelined message that is copied while the first piece of the rest is being registered.");
    public static final Param<Long> PIPELINE_FRAG_SIZE = Param.size("btl_openib_rdma_pipeline_frag_size")
            .defaultValue("1m")
            .range("1k", "1024g")
            .level(5)
            .help("Bytes of a pipelined message that are registered and written at a time.");
    public static final Param<Long> MIN_PIPELINE_SIZE = Param.size("btl_openib_min_rdma_pipeline_size")
            .defaultValue(1_060_864)
            .level(5)
            .help(
                    "Without mpi_leave_pinned, shorter messages are copied. It is raised to the eager limit plus the pipeline's send length.");
    public static final Param<Long> MIN_DIRECT_SIZE = Param.size("btl_openib_min_rdma_size")
            .defaultValue("32k")
            .level(5)
            .help("With mpi_leave_pinned, shorter messages are copied.");
    public static final Param<Long> MAX_HW_MSG_SIZE = Param.size("btl_openib_max_hw_msg_size")
            .range("0", "1g")
            .level(8)
            .help("Longest single RDMA operation, into which longer transfers are cut; 0 takes the port's limit.");
    public static final Param<Integer> MAX_INLINE_DATA = Param.integer("btl_openib_max_inline_data")
            .defaultValue(-1)
            .range(-1, 65_536)
            .deprecatedSynonym("btl_openib_ib_max_inline_data")
            .level(6)
            .help(
                    "Longest fragment that is written into the work request itself; -1 takes it from the device defaults. It is halved until the device agrees.");
    public static final Param<Integer> USE_EAGER_RDMA = Param.threeWay("btl_openib_use_eager_rdma")
            .level(5)
            .help(
                    "Write short messages straight into a ring that the receiver polls; auto takes it from the device defaults.");
    public static final Param<Integer> EAGER_RDMA_THRESHOLD = Param.integer("btl_openib_eager_rdma_threshold")
            .defaultValue(16)
            .range(0, Integer.MAX_VALUE)
            .level(6)
            .help("Short messages from a peer before it is given a ring.");
    public static final Param<Integer> EAGER_RDMA_NUM = Param.integer("btl_openib_eager_rdma_num")
            .defaultValue(16)
            .range(1, 4096)
            .level(6)
            .help("Messages that a ring holds, each of up to the eager limit.");
    public static final Param<Integer> MAX_EAGER_RDMA = Param.integer("btl_openib_max_eager_rdma")
            .defaultValue(16)
            .range(0, 1 << 20)
            .level(6)
            .help("Most rings on one device. Every poll looks at each.");
    public static final Param<Boolean> COALESCE = Param.bool("btl_openib_use_message_coalescing")
            .level(6)
            .help("Gather the short messages for which a peer has no room, and send them as one.");
    public static final Param<Boolean> RESIZE_SRQ = Param.bool("btl_openib_enable_srq_resize")
            .defaultValue(true)
            .level(6)
            .help(
                    "Start each shared receive queue small, and let it grow. If false, it has all its buffers from the start.");
    public static final Param<Integer> FREE_LIST_NUM = Param.integer("btl_openib_free_list_num")
            .defaultValue(8)
            .range(1, 1 << 20)
            .level(6)
            .help("Buffers that a pool starts with, at its first use.");
    public static final Param<Integer> FREE_LIST_INC = Param.integer("btl_openib_free_list_inc")
            .defaultValue(32)
            .range(1, 1 << 20)
            .level(6)
            .help("Buffers by which a pool grows.");
    public static final Param<Integer> FREE_LIST_MAX = Param.integer("btl_openib_free_list_max")
            .defaultValue(-1)
            .range(-1, Integer.MAX_VALUE)
            .level(5)
            .help("Most buffers in each pool of a device, which caps registered memory; 0 or -1 is no limit.");
    public static final Param<Integer> SIGNAL_INTERVAL = Param.integer("btl_openib_signal_interval")
            .defaultValue(16)
            .range(1, 1024)
            .level(8)
            .help("Short sends for which the device reports one completion.");
    public static final Param<Integer> CQ_SIZE = Param.integer("btl_openib_cq_size")
            .defaultValue(8192)
            .range(1, 1 << 24)
            .deprecatedSynonym("btl_openib_ib_cq_size")
            .level(8)
            .help("Entries in a device's first completion queue. Larger ones are added as connections need them.");

    public static final List<Param<?>> ALL = List.of(
            EAGER_LIMIT,
            MAX_SEND_SIZE,
            RECEIVE_QUEUES,
            FLAGS,
            PIPELINE_SEND_LENGTH,
            PIPELINE_FRAG_SIZE,
            MIN_PIPELINE_SIZE,
            MIN_DIRECT_SIZE,
            MAX_HW_MSG_SIZE,
            MAX_INLINE_DATA,
            USE_EAGER_RDMA,
            EAGER_RDMA_THRESHOLD,
            EAGER_RDMA_NUM,
            MAX_EAGER_RDMA,
            COALESCE,
            RESIZE_SRQ,
            FREE_LIST_NUM,
            FREE_LIST_INC,
            FREE_LIST_MAX,
            SIGNAL_INTERVAL,
            CQ_SIZE);

    private DataParams() {}
}
