package io.verbena.btl.openib.config;

import io.verbena.mca.Enumerator;
import io.verbena.mca.Param;
import io.verbena.mca.Settings;
import io.verbena.mca.VerbenaException;
import java.util.List;

/** The parameters that choose ports and connect them. */
public final class PortParams {
    /** How HCAs are dealt to the ranks of a host. */
    public enum MapBy {
        NAME,
        NUMA,
        AUTO
    }

    /** The kinds of adapter. RoCE counts as InfiniBand. */
    public enum DeviceType {
        INFINIBAND,
        IWARP,
        ALL
    }

    /** The sizes of packets, spelled and numbered as in libibverbs. */
    public enum Mtu implements Enumerator {
        AUTO("auto", 0),
        BYTES_256("256B", 1),
        BYTES_512("512B", 2),
        BYTES_1K("1k", 3),
        BYTES_2K("2k", 4),
        BYTES_4K("4k", 5);

        private final String label;
        private final int number;

        Mtu(String label, int number) {
            this.label = label;
            this.number = number;
        }

        @Override
        public String label() {
            return label;
        }

        @Override
        public int number() {
            return number;
        }

        public int bytes() {
            return 128 << number;
        }
    }

    public static final Param<List<String>> IF_INCLUDE = Param.list("btl_openib_if_include")
            .level(1)
            .help(
                    "The only devices and ports to use, such as mlx5_0:1,mlx5_1. Cannot be set with btl_openib_if_exclude.");
    public static final Param<List<String>> IF_EXCLUDE =
            Param.list("btl_openib_if_exclude").level(1).help("Devices and ports not to use, such as mlx5_0:2,mlx5_1.");
    public static final Param<List<String>> IPADDR_INCLUDE = Param.list("btl_openib_ipaddr_include")
            .level(2)
            .help("Use only ports with an address in one of these IPv4 networks, such as 10.1.0.0/16. On RoCE this also"
                    + " picks the VLAN. Cannot be set with btl_openib_ipaddr_exclude.");
    public static final Param<List<String>> IPADDR_EXCLUDE = Param.list("btl_openib_ipaddr_exclude")
            .level(2)
            .help("Use no address in these IPv4 networks, and no port that has only such addresses.");
    public static final Param<Boolean> ALLOW_IB = Param.bool("btl_openib_allow_ib")
            .defaultValue(true)
            .level(3)
            .help("Use InfiniBand ports. If false, only RoCE and iWARP ports are used.");
    public static final Param<Integer> MAX_NUM_HCAS = Param.integer("btl_openib_max_num_hcas")
            .defaultValue(-1)
            .range(-1, 1 << 20)
            .level(2)
            .help(
                    "HCAs that one rank uses. Those with an active port form groups of this size, in name order; -1 makes one group of all.");
    public static final Param<Integer> PROCS_PER_HCA = Param.integer("btl_openib_map_num_procs_per_hca")
            .defaultValue(-1)
            .range(-1, 1 << 20)
            .level(2)
            .help(
                    "Consecutive ranks of a host that share a group of HCAs before the next group is used; -1 gives every rank the first.");
    public static final Param<MapBy> MAP_BY = Param.enumeration("btl_openib_map_by", MapBy.class)
            .defaultValue("auto")
            .level(2)
            .help(
                    "With numa, a bound rank keeps only the HCAs nearest its cores, before any grouping. With name, nearness plays no part."
                            + " auto keeps the nearest on each subnet, unless btl_openib_max_num_hcas or btl_openib_ignore_locality is set.");
    public static final Param<Boolean> IGNORE_LOCALITY = Param.bool("btl_openib_ignore_locality")
            .level(4)
            .help("Let a bound rank use the distant HCAs too, unless btl_openib_map_by says otherwise.");
    public static final Param<DeviceType> DEVICE_TYPE = Param.enumeration("btl_openib_device_type", DeviceType.class)
            .defaultValue("all")
            .level(4)
            .help("The only kind of adapter to use. infiniband includes RoCE.");
    public static final Param<Integer> MAX_BTLS = Param.integer("btl_openib_max_btls")
            .defaultValue(-1)
            .range(-1, 1 << 20)
            .level(3)
            .help("Most modules in one rank, taken in the order of the ports; -1 is no limit.");
    public static final Param<Integer> MAX_LMC = Param.integer("btl_openib_max_lmc")
            .defaultValue(1)
            .range(0, 128)
            .level(5)
            .help(
                    "LIDs to use of each InfiniBand port's 2^LMC, each of which may have its own path through the fabric; 0 means all.");
    public static final Param<Integer> APM_OVER_LMC = Param.integer("btl_openib_enable_apm_over_lmc")
            .range(-1, 127)
            .level(5)
            .help(
                    "LIDs of each InfiniBand port, beyond its first, to which traffic can move when a path fails; -1 means all. It raises btl_openib_max_lmc.");
    public static final Param<Integer> BTLS_PER_LID = Param.integer("btl_openib_btls_per_lid")
            .defaultValue(1)
            .range(1, 64)
            .level(5)
            .help("Modules for each LID, each with its own connections.");
    public static final Param<Long> BANDWIDTH = Param.size("btl_openib_bandwidth")
            .family()
            .level(5)
            .help(
                    "Mbit/s of a port, its weight when long messages are striped; 0 takes it from the link. Also per device, port"
                            + " and LID: btl_openib_bandwidth_mlx5_0, _mlx5_0:1 and _mlx5_0:1:12.");
    public static final Param<Boolean> ALLOW_DIFFERENT_SUBNETS = Param.bool("btl_openib_allow_different_subnets")
            .level(4)
            .help("When two ranks have no subnet in common, pair their ports all the same, as routers allow.");
    public static final Param<Boolean> RROCE_ENABLE = Param.bool("btl_openib_rroce_enable")
            .level(4)
            .help("Treat all RoCE ports as one subnet, for RoCE v2 that is routed between IP networks.");
    public static final Param<Boolean> WARN_DEFAULT_GID_PREFIX = Param.bool("btl_openib_warn_default_gid_prefix")
            .defaultValue(true)
            .level(3)
            .help(
                    "Warn when several ports have the factory-default subnet prefix, which hides whether they are on one fabric.");
    public static final Param<Boolean> WARN_NONEXISTENT_IF = Param.bool("btl_openib_warn_nonexistent_if")
            .defaultValue(true)
            .level(3)
            .help("Warn when btl_openib_if_include or btl_openib_if_exclude names a device or port that a host lacks.");
    public static final Param<String> DEVICE_PARAM_FILES = Param.string("btl_openib_device_param_files")
            .deprecatedSynonym("btl_openib_hca_param_files")
            .level(5)
            .help(
                    "Ini files of defaults by vendor and part, with colons between. They update the built-in defaults, the last file last.");
    public static final Param<List<String>> CPC_INCLUDE = Param.list("btl_openib_cpc_include")
            .level(4)
            .help(
                    "The only ways to connect: udcm, an exchange of datagrams, and rdmacm, which iWARP needs. Cannot be set with btl_openib_cpc_exclude.");
    public static final Param<List<String>> CPC_EXCLUDE =
            Param.list("btl_openib_cpc_exclude").level(4).help("Ways to connect that must not be used.");
    public static final Param<Integer> CONNECT_TIMEOUT = Param.integer("btl_openib_connect_timeout_ms")
            .defaultValue(60_000)
            .range(1, Integer.MAX_VALUE)
            .level(5)
            .help("How long a peer's port may leave a request to connect unanswered before that path is given up.");
    public static final Param<Integer> GID_INDEX = Param.integer("btl_openib_gid_index")
            .defaultValue("auto")
            .range(-1, 255)
            .named("auto", -1)
            .level(4)
            .help(
                    "The entry of each port's GID table to use, which on RoCE picks the version, address and VLAN. auto takes 0 on"
                            + " InfiniBand, and on RoCE prefers IPv4 to IPv6 and then v2 to v1.");
    public static final Param<Integer> PKEY = Param.integer("btl_openib_pkey")
            .range(0, 0xffff)
            .deprecatedSynonym("btl_openib_ib_pkey_val")
            .level(4)
            .help(
                    "The InfiniBand partition, whose top bit is ignored; ports outside it are skipped. 0 takes each port's first full membership.");
    public static final Param<Mtu> MTU = Param.enumeration("btl_openib_mtu", Mtu.class)
            .deprecatedSynonym("btl_openib_ib_mtu")
            .level(5)
            .help("Largest packet; auto takes it from the device defaults. The active MTU of the two ports caps it.");
    public static final Param<Integer> TIMEOUT = Param.integer("btl_openib_ib_timeout")
            .defaultValue(20)
            .range(0, 31)
            .level(5)
            .help("A packet is resent after 4.096 microseconds times two to this power; 0 waits for ever.");
    public static final Param<Integer> RETRY_COUNT = Param.integer("btl_openib_ib_retry_count")
            .defaultValue(7)
            .range(0, 7)
            .level(5)
            .help("How often an unacknowledged packet is resent before its path is given up.");
    public static final Param<Integer> RNR_RETRY = Param.integer("btl_openib_ib_rnr_retry")
            .defaultValue(7)
            .range(0, 7)
            .level(6)
            .help("How often a packet is resent to a shared queue that has no buffer; 7 is for ever.");
    public static final Param<Integer> MIN_RNR_TIMER = Param.integer("btl_openib_ib_min_rnr_timer")
            .defaultValue(12)
            .range(0, 31)
            .level(6)
            .help(
                    "InfiniBand's code for the pause before such a resend: 1 is 0.01 ms, 12 is 0.64 ms and 31 is 491 ms.");
    public static final Param<Integer> READ_DEPTH = Param.integer("btl_openib_ib_qp_ous_rd_atom")
            .defaultValue(16)
            .range(1, 255)
            .level(6)
            .help("RDMA reads and atomics in flight on a connection, if both devices allow that many.");
    public static final Param<Integer> RESPONDER_DEPTH = Param.integer("btl_openib_ib_max_rdma_dst_ops")
            .defaultValue(255)
            .range(1, 255)
            .level(6)
            .help(
                    "Most RDMA reads and atomics that a peer may have in flight to this rank. It caps btl_openib_ib_qp_ous_rd_atom.");
    public static final Param<Integer> SERVICE_LEVEL = Param.integer("btl_openib_ib_service_level")
            .range(0, 15)
            .level(4)
            .help("The InfiniBand service level; on RoCE, the VLAN priority.");
    public static final Param<Integer> PATH_RECORD_SERVICE_LEVEL = Param.integer(
                    "btl_openib_ib_path_record_service_level")
            .range(0, Integer.MAX_VALUE)
            .level(4)
            .help(
                    "If positive, ask the subnet administrator for each InfiniBand path's service level, as torus fabrics need.");
    public static final Param<Integer> PATH_RECORD_TIMEOUT = Param.integer("btl_openib_ib_path_record_timeout_ms")
            .defaultValue(10_000)
            .range(1, 3_600_000)
            .level(6)
            .help("How long to wait for the subnet administrator's answer.");

    public static final List<Param<?>> ALL = List.of(
            IF_INCLUDE,
            IF_EXCLUDE,
            IPADDR_INCLUDE,
            IPADDR_EXCLUDE,
            ALLOW_IB,
            MAX_NUM_HCAS,
            PROCS_PER_HCA,
            MAP_BY,
            IGNORE_LOCALITY,
            DEVICE_TYPE,
            MAX_BTLS,
            MAX_LMC,
            APM_OVER_LMC,
            BTLS_PER_LID,
            BANDWIDTH,
            ALLOW_DIFFERENT_SUBNETS,
            RROCE_ENABLE,
            WARN_DEFAULT_GID_PREFIX,
            WARN_NONEXISTENT_IF,
            DEVICE_PARAM_FILES,
            CPC_INCLUDE,
            CPC_EXCLUDE,
            CONNECT_TIMEOUT,
            GID_INDEX,
            PKEY,
            MTU,
            TIMEOUT,
            RETRY_COUNT,
            RNR_RETRY,
            MIN_RNR_TIMER,
            READ_DEPTH,
            RESPONDER_DEPTH,
            SERVICE_LEVEL,
            PATH_RECORD_SERVICE_LEVEL,
            PATH_RECORD_TIMEOUT);

    private PortParams() {}

    /** How long a device resends before it gives up, which is also how long a link may be down. */
    public static long retryMillis(Settings settings) {
        int timeout = settings.get(TIMEOUT);
        return timeout == 0
                ? settings.get(CONNECT_TIMEOUT)
                : Math.ceilDiv((4096L << timeout) * (settings.get(RETRY_COUNT) + 1), 1_000_000);
    }

    /** Refuses a list of what to include beside a list of what to exclude. */
    public static void checkNotBoth(Settings settings, Param<List<String>> include, Param<List<String>> exclude) {
        if (!settings.get(include).isEmpty() && !settings.get(exclude).isEmpty()) {
            throw new VerbenaException(
                    include + " and " + exclude + " are both set, but only one of them may be.\n  Where: "
                            + settings.setting(include).where() + ", and "
                            + settings.setting(exclude).where(),
                    "Remove one, or set it to nothing: --mca " + exclude + " \"\".");
        }
    }
}
