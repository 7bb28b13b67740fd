package io.verbena.pml.ucx;

import io.verbena.mca.Param;
import java.util.List;

/** The parameters of pml ucx. */
final class UcxParams {
    static final Param<Integer> PRIORITY = Param.integer("pml_ucx_priority")
            .defaultValue(51)
            .level(3)
            .help("Rank of ucx among the PMLs; the highest that every host can run is used.");
    static final Param<List<String>> TLS = Param.list("pml_ucx_tls")
            .defaultValue("rc_verbs,ud_verbs,rc_mlx5,dc_mlx5,ud_mlx5")
            .synonym("opal_common_ucx_tls")
            .level(3)
            .help(
                    "UCX is chosen only if it offers one of these transports. Takes any, and a leading ^ for all but these. UCX_TLS, not this list, says what UCX uses.");
    static final Param<List<String>> DEVICES = Param.list("pml_ucx_devices")
            .defaultValue("any")
            .synonym("opal_common_ucx_devices")
            .level(3)
            .help(
                    "UCX is preferred only if such a transport runs on a device whose driver or name fits one of these patterns, such as mlx*. Takes any. UCX_NET_DEVICES, not this list, says what UCX uses.");
    static final Param<String> LIBRARY_DIR = Param.string("pml_ucx_library_dir")
            .level(2)
            .help("The folder that holds libucp.so.0. If empty, the system's own search finds it.");
    static final Param<Long> COPY_LIMIT = Param.size("pml_ucx_copy_limit")
            .defaultValue("8k")
            .range("0", "1m")
            .level(5)
            .help(
                    "Sends up to this size are copied and finish at once, and receives into arrays or scattered data go through a buffer. Longer ones are packed piece by piece as UCX asks.");
    static final Param<Long> MIN_REGISTERED = Param.size("pml_ucx_min_registered_size")
            .defaultValue("32k")
            .level(5)
            .help("With mpi_leave_pinned, the buffers of shorter messages are copied, and not kept registered.");
    static final Param<Long> MIN_MEMLOCK = Param.size("pml_ucx_min_memlock")
            .defaultValue("128m")
            .range("0", "1024g")
            .level(5)
            .help(
                    "The locked memory that a UCX worker is taken to need on an RDMA device. Under a lower ulimit -l, UCX is passed over. Lower it only with UCX's own queue lengths.");
    static final Param<Boolean> GPU_DIRECT = Param.bool("pml_ucx_gpu_direct")
            .defaultValue(true)
            .level(5)
            .help(
                    "With mpi_cuda_support, pass long messages in GPU memory to a UCX that is built for CUDA. Turned off, they are staged through host memory.");
    static final Param<Integer> MAX_QUEUED = Param.integer("pml_ucx_max_queued_sends")
            .defaultValue(256)
            .range(0, 1_000_000)
            .level(6)
            .help("Copied sends that may wait inside UCX for room, before a sender waits too.");
    static final Param<Long> EAGER_LIMIT = Param.size("pml_ucx_eager_limit")
            .defaultValue("64k")
            .range("0", "64m")
            .level(5)
            .help(
                    "A longer send is not done until a receive has matched it. UCX_RNDV_THRESH decides for shorter ones.");
    static final Param<Long> UNEXPECTED_LIMIT = Param.size("pml_ucx_unexpected_peer_size")
            .defaultValue("32m")
            .range("0", "1024g")
            .level(4)
            .help(
                    "Memory, roughly, that one sender's unreceived messages may take at a receiver. Past it, sends wait for a matching receive. 0 sets no limit.");
    static final Param<Integer> HELD_WARNING = Param.integer("pml_ucx_held_warning_s")
            .defaultValue(30)
            .range(1, 1_000_000)
            .level(6)
            .help("Seconds that a sender may be held back by that limit before a warning says so.");
    static final Param<Integer> POLLED_REQUESTS = Param.integer("pml_ucx_polled_requests")
            .defaultValue(128)
            .range(0, 1024)
            .level(6)
            .help(
                    "Operations whose end is found by testing them, which is quicker than a call back from UCX. It calls back for the rest.");
    static final Param<Boolean> PEER_FAILURE = Param.bool("pml_ucx_detect_peer_failure")
            .defaultValue(true)
            .level(5)
            .help(
                    "Have UCX watch for dead peers, other than those on this host whose death the launcher reports. Turned off, it may use transports that cannot, and only the launcher notices a death. It must be the same in every rank.");
    static final Param<Integer> WILDCARD_PATIENCE = Param.integer("pml_ucx_wildcard_patience_ms")
            .defaultValue(3000)
            .range(0, 3_600_000)
            .level(8)
            .help(
                    "After a peer has been lost, how long UCX may move nothing before a half-received message from any source is taken to be that peer's, and fails.");

    static final List<Param<?>> ALL = List.of(
            PRIORITY,
            TLS,
            DEVICES,
            LIBRARY_DIR,
            COPY_LIMIT,
            MIN_REGISTERED,
            MIN_MEMLOCK,
            GPU_DIRECT,
            MAX_QUEUED,
            EAGER_LIMIT,
            UNEXPECTED_LIMIT,
            HELD_WARNING,
            POLLED_REQUESTS,
            PEER_FAILURE,
            WILDCARD_PATIENCE);

    private UcxParams() {}
}
