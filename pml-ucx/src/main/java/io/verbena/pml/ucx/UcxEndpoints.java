package io.verbena.pml.ucx;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.verbena.mca.VerbenaException;
import io.verbena.platform.jit.Hot;
import io.verbena.platform.linux.Libc;
import io.verbena.platform.memory.NativeCall;
import io.verbena.spi.job.Peer;
import io.verbena.spi.job.ProcessContext;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandles;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Makes each endpoint on first use, hears of its failure, and closes it.
 *
 * <p>This does without jucx, whose error handler looks its classes up by the calling frame, and so cannot run inside our
 * call of {@code ucp_worker_progress}.
 */
final class UcxEndpoints {
    static final String CARD_KEY = "pml_ucx";

    /** The first fields of {@code ucp_ep_params_t}: address, error mode and error handler. */
    private static final long PARAMETER_FIELDS = 0b111;

    private static final int PARAMETER_WORDS = 64;
    private static final int FORCE = 1;
    private static final long CLOSE_NANOS = 2_000_000_000L;
    private static final long FINALIZE_GRACE_NANOS = 10_000_000_000L;
    private static final Pattern LANE = Pattern.compile("lane\\[\\d+]: +\\d+:(\\S+/\\S+)\\.\\d+ ");

    private record Failure(int peerId, byte status) {}

    private final ProcessContext process;
    private final long worker;
    private final boolean watchPeers;
    private final long unexpectedLimit;
    private final long errorHandler;
    private final UcpRequestParam param = new UcpRequestParam();
    private final UcxControlMessages control;
    private final List<UcxEndpoint> open = new ArrayList<>();
    private final Queue<Failure> failures = new ConcurrentLinkedQueue<>();
    private volatile boolean anyFailure;
    private boolean finalizing;
    private long flush;
    private @Nullable VerbenaException lostWhileFinalizing;
    private long lostAt;

    UcxEndpoints(ProcessContext process, long worker) {
        this.process = process;
        this.worker = worker;
        watchPeers = process.settings().get(UcxParams.PEER_FAILURE);
        unexpectedLimit = process.settings().get(UcxParams.UNEXPECTED_LIMIT);
        errorHandler = NativeCall.callback(
                MethodHandles.lookup(), this, "onError", void.class, long.class, long.class, byte.class);
        control = new UcxControlMessages(process, worker);
    }

    int count() {
        return open.size();
    }

    UcxEndpoint to(Peer peer) {
        return peer.pmlState() instanceof UcxEndpoint endpoint ? endpoint : connect(peer);
    }

    private UcxEndpoint connect(Peer peer) {
        byte[] address = peer.card().get(CARD_KEY);
        if (address == null) {
            throw process.fail(new VerbenaException(
                    process.self() + " uses pml ucx, but " + peer + " does not.",
                    "Give every job that takes part the same --mca pml."));
        }
        UcxEndpoint endpoint =
                new UcxEndpoint(this, peer, createEndpoint(peer, address), new UcxFlowControl(unexpectedLimit));
        peer.setPmlState(endpoint);
        if (endpoint.handle == 0) {
            endpoint.fail();
            return endpoint;
        }
        open.add(endpoint);
        if (peer.isOfOtherJob()) {
            control.sendConnect(endpoint);
        }
        return endpoint;
    }

    /** Returns 0 if UCX cannot reach the peer. */
    private long createEndpoint(Peer peer, byte[] address) {
        try (Arena arena = Arena.ofConfined()) {
            long[] fields = {
                PARAMETER_FIELDS,
                arena.allocateFrom(JAVA_BYTE, address).address(),
                isWatched(peer) ? 1 : 0,
                errorHandler,
                peer.id()
            };
            MemorySegment handle = arena.allocate(JAVA_LONG);
            long status = (byte) UcxLibrary.symbols()
                    .call(
                            "ucp_ep_create",
                            worker,
                            arena.allocateFrom(JAVA_LONG, Arrays.copyOf(fields, PARAMETER_WORDS)),
                            handle);
            if (status != Ucp.OK) {
                process.peerLost(
                        peer,
                        new VerbenaException(
                                process.self() + " cannot connect to " + peer + ": UCX says \"" + Ucp.describe(status)
                                        + "\".",
                                "Allow a transport that joins the two in UCX_TLS, UCX_NET_DEVICES and btl_tcp_if_include, or use --mca pml ob1. A job on one host needs -x UCX_NET_DEVICES=all to meet another host over TCP."));
                return 0;
            }
            return handle.get(JAVA_LONG, 0);
        }
    }

    /** UCX gives up its single copy within a host for a watched peer, so one that the launcher watches is not. */
    private boolean isWatched(Peer peer) {
        boolean launcherWatches =
                peer.isLocal() && !peer.isOfOtherJob() && process.wireUp().endsJobWhenARankDies();
        return watchPeers && !peer.isSelf() && !launcherWatches;
    }

    /** The transports and devices that UCX has picked for a peer. */
    List<String> lanesTo(Peer peer) {
        if (to(peer).failed) {
            return List.of();
        }
        return LANE.matcher(Libc.printout(UcxLibrary.symbols(), "ucp_ep_print_info", to(peer).handle))
                .results()
                .map(lane -> lane.group(1))
                .toList();
    }

    /** A {@code ucp_err_handler_cb_t}. UCX may call it from a thread of its own. */
    void onError(long peerId, long handle, byte status) {
        failures.add(new Failure((int) peerId, status));
        anyFailure = true;
    }

    @Hot
    void poll() {
        if (anyFailure) {
            anyFailure = false;
            for (Failure failure = failures.poll(); failure != null; failure = failures.poll()) {
                lose(process.peers().get(failure.peerId), failure.status);
            }
        }
    }

    void sweep() {
        if (!finalizing) {
            for (Peer peer : control.takeConnected()) {
                to(peer);
            }
        } else if (lostWhileFinalizing != null && System.nanoTime() - lostAt > FINALIZE_GRACE_NANOS) {
            throw process.fail(lostWhileFinalizing);
        }
    }

    /** Reports a peer as lost and returns true, unless it had a right to go. */
    boolean lose(Peer peer, long status) {
        if (peer.isOfOtherJob() && (finalizing || !peer.job().isInUse() || control.hasDisconnected(peer))) {
            return false;
        }
        VerbenaException cause = new VerbenaException(
                process.self() + " lost its connection to " + peer + ": UCX says \"" + Ucp.describe(status) + "\".",
                "See whether that process has ended, and whether the network between the hosts is up.");
        if (!finalizing) {
            process.peerLost(peer, cause);
            return true;
        }
        // Either the job is over and we are about to close too, or the peer waits for a message that cannot come.
        if (lostWhileFinalizing == null) {
            lostWhileFinalizing = cause;
            lostAt = System.nanoTime();
        }
        return false;
    }

    /** Shuts the endpoint to a peer that has been lost, so that no flush waits for it. */
    void fail(Peer peer) {
        if (!(peer.pmlState() instanceof UcxEndpoint)) {
            peer.setPmlState(new UcxEndpoint(this, peer, 0, new UcxFlowControl(unexpectedLimit)));
        }
        UcxEndpoint endpoint = to(peer);
        endpoint.fail();
        if (open.remove(endpoint)) {
            forceShut(endpoint, System.nanoTime() + CLOSE_NANOS);
        }
    }

    void startFlush() {
        sweep();
        finalizing = true;
        for (UcxEndpoint endpoint : open) {
            if (endpoint.peer.isOfOtherJob() && !control.hasDisconnected(endpoint.peer)) {
                control.sendDisconnect(endpoint);
            }
        }
        flush = UcxLibrary.symbols()
                .call("ucp_worker_flush_nbx", worker, param.reset().address());
    }

    boolean isFlushed() {
        flush = freeIfEnded(flush);
        return flush == Ucp.DONE;
    }

    private static long freeIfEnded(long request) {
        if (request > 0 && Ucp.status(request) == Ucp.IN_PROGRESS) {
            return request;
        }
        if (request > 0) {
            Ucp.free(request);
        }
        return Ucp.DONE;
    }

    /** Everything has been flushed, and peers may be gone already, so this waits for none of them. */
    void close() {
        long deadline = System.nanoTime() + CLOSE_NANOS;
        for (UcxEndpoint endpoint : open) {
            forceShut(endpoint, deadline);
        }
    }

    /** UCX forces only a watched endpoint shut. The others go with the worker. */
    private void forceShut(UcxEndpoint endpoint, long deadline) {
        if (isWatched(endpoint.peer)) {
            long request = UcxLibrary.symbols()
                    .call(
                            "ucp_ep_close_nbx",
                            endpoint.handle,
                            param.reset().flags(FORCE).address());
            while (freeIfEnded(request) != Ucp.DONE && deadline - System.nanoTime() > 0) {
                Ucp.progress(worker);
            }
        }
    }
}
