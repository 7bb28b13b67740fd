package io.verbena.btl.tcp;

import io.verbena.mca.Param;
import io.verbena.platform.net.InterfaceFilter;
import java.util.List;

/** The parameters of the TCP BTL. */
final class TcpParams {
    static final Param<Integer> PORT_MIN_V4 = portMin("v4");
    static final Param<Integer> PORT_RANGE_V4 = portRange("v4");
    static final Param<Integer> PORT_MIN_V6 = portMin("v6");
    static final Param<Integer> PORT_RANGE_V6 = portRange("v6");
    static final Param<Integer> EXCLUSIVITY = Param.integer("btl_tcp_exclusivity")
            .defaultValue(100)
            .level(7)
            .help("Rank among the BTLs: a peer is served by the highest that reach it.");
    static final Param<Long> EAGER_LIMIT = Param.size("btl_tcp_eager_limit")
            .defaultValue("64k")
            .range("64", "64m")
            .level(4)
            .help(
                    "Longest message sent before its receive is posted. A higher limit saves a round trip on longer messages, but receivers hold more memory for early arrivals.");
    static final Param<Long> MAX_SEND_SIZE = Param.size("btl_tcp_max_send_size")
            .defaultValue("128k")
            .range("64", "64m")
            .level(4)
            .help(
                    "Longest fragment of a long message, and the unit of striping. It is raised to the eager limit if that is higher.");
    static final Param<Long> DIRECT_MIN_SIZE = Param.size("btl_tcp_min_rdma_pipeline_size")
            .defaultValue("64k")
            .level(5)
            .help(
                    "Contiguous messages that are at least this long, and over the eager limit, go between the buffer and the socket with no copy.");
    static final Param<Long> DIRECT_ARRAYS = Param.size("btl_tcp_min_direct_array_size")
            .defaultValue("256k")
            .level(6)
            .help("The same for messages in arrays; 0 always copies them.");

    static final Param<Long> DIRECT_PIECE_SIZE = Param.size("btl_tcp_rdma_pipeline_frag_size")
            .defaultValue("4m")
            .range("1k", "1g")
            .level(5)
            .help("Most bytes of such a message that are sent before other messages to the same peer get their turn.");
    static final Param<Integer> LINKS = Param.integer("btl_tcp_links")
            .defaultValue(1)
            .range(1, 64)
            .level(4)
            .help(
                    "Connections for each pair of interfaces. Long messages are striped over them, which helps where one connection cannot fill the network.");
    static final Param<Integer> BANDWIDTH = Param.integer("btl_tcp_bandwidth")
            .defaultValue(0)
            .range(0, Integer.MAX_VALUE)
            .level(5)
            .family()
            .help(
                    "Mbit/s of an interface, its weight in striping; btl_tcp_bandwidth_eth0 sets that of one. 0 asks the kernel.");
    static final Param<Long> SNDBUF = Param.size("btl_tcp_sndbuf")
            .defaultValue(0)
            .range("0", "1g")
            .level(4)
            .help("Size of each socket's send buffer. 0 lets the kernel adapt it.");
    static final Param<Long> RCVBUF = Param.size("btl_tcp_rcvbuf")
            .defaultValue(0)
            .range("0", "1g")
            .level(4)
            .help("Size of each socket's receive buffer. 0 lets the kernel adapt it.");
    static final Param<Long> MERGE_SIZE = Param.size("btl_tcp_merge_size")
            .defaultValue("16k")
            .range("0", "1m")
            .level(5)
            .help(
                    "Most bytes of a burst of short messages that are gathered for one write. 0 writes every message at once.");
    static final Param<Integer> MERGE_AFTER = Param.integer("btl_tcp_merge_after")
            .defaultValue(4)
            .range(1, Integer.MAX_VALUE)
            .level(6)
            .help("Messages at the start of a burst that are written at once, before merging begins.");
    static final Param<Integer> MERGE_MICROS = Param.integer("btl_tcp_merge_us")
            .defaultValue(50)
            .range(1, 1_000_000)
            .level(6)
            .help(
                    "A pause of this many microseconds between sends ends a burst, and a rank that goes on sending holds no message back for longer.");
    static final Param<Integer> SPIN_SOCKETS = Param.integer("btl_tcp_spin_sockets")
            .defaultValue(2)
            .range(0, 1024)
            .level(6)
            .help(
                    "Up to this many sockets are polled by reading each; with more, one system call asks which have data.");
    static final Param<Integer> LISTEN_MICROS = Param.integer("btl_tcp_listen_interval_us")
            .defaultValue(100)
            .range(0, 1_000_000)
            .level(6)
            .help("Microseconds between a waiting rank's looks for new connections.");
    static final Param<Integer> CONNECT_TIMEOUT = Param.integer("btl_tcp_connect_timeout")
            .defaultValue(15)
            .range(1, 86_400)
            .level(3)
            .help(
                    "Seconds after which an address that does not answer is given up, and a caller that has not proved itself is dropped.");
    static final Param<Integer> HANDSHAKE_TIMEOUT = Param.integer("btl_tcp_handshake_timeout")
            .defaultValue(300)
            .range(1, 86_400)
            .level(3)
            .help(
                    "Seconds to wait for a rank whose host has taken the connection. It must cover the longest garbage collection.");
    static final Param<Integer> FALLBACK_MILLIS = Param.integer("btl_tcp_fallback_delay_ms")
            .defaultValue(1000)
            .range(0, 86_400_000)
            .level(6)
            .help(
                    "Milliseconds that the addresses on a shared subnet get, before a peer's other addresses are tried too.");
    static final Param<Integer> KEEPALIVE = Param.integer("btl_tcp_keepalive")
            .defaultValue(60)
            .range(0, 86_400)
            .level(3)
            .help(
                    "Seconds, roughly, after which an idle connection to a host that no longer answers ends the job. 0 never does.");

    static final List<Param<?>> ALL = List.of(
            InterfaceFilter.IF_INCLUDE,
            InterfaceFilter.IF_EXCLUDE,
            InterfaceFilter.DISABLE_FAMILY,
            PORT_MIN_V4,
            PORT_RANGE_V4,
            PORT_MIN_V6,
            PORT_RANGE_V6,
            EXCLUSIVITY,
            EAGER_LIMIT,
            MAX_SEND_SIZE,
            DIRECT_MIN_SIZE,
            DIRECT_ARRAYS,
            DIRECT_PIECE_SIZE,
            LINKS,
            BANDWIDTH,
            SNDBUF,
            RCVBUF,
            MERGE_SIZE,
            MERGE_AFTER,
            MERGE_MICROS,
            SPIN_SOCKETS,
            LISTEN_MICROS,
            CONNECT_TIMEOUT,
            HANDSHAKE_TIMEOUT,
            FALLBACK_MILLIS,
            KEEPALIVE);

    private TcpParams() {}

    private static Param<Integer> portMin(String family) {
        return Param.integer("btl_tcp_port_min_" + family)
                .defaultValue(1024)
                .range(1, 65_535)
                .level(2)
                .help("First IP" + family
                        + " port to listen on. Unless this or the range is set, the kernel picks a free port.");
    }

    private static Param<Integer> portRange(String family) {
        return Param.integer("btl_tcp_port_range_" + family)
                .defaultValue(64_511)
                .range(1, 65_535)
                .level(2)
                .help("How many IP" + family + " ports may be tried. A host needs one for each of its ranks.");
    }
}
