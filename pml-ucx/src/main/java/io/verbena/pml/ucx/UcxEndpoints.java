package io.verbena.pml.ucx;

import io.verbena.mca.VerbenaException;
import io.verbena.platform.jit.Hot;
import io.verbena.platform.memory.NativeCall;
import io.verbena.spi.job.Peer;
import io.verbena.spi.job.ProcessContext;
import java.lang.invoke.MethodHandles;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jspecify.annotations.Nullable;

/**
 * Makes each endpoint on first use, hears of its failure, and closes it.
 */
final class UcxEndpoints {
    static final String CARD_KEY = "pml_ucx";

    private static final long FINALIZE_GRACE_NANOS = 10_000_000_000L;

    private record Failure(int peerId, byte status) {}

    private final ProcessContext process;
    private final UcxWorker worker;
    private final boolean watchPeers;
    private final long unexpectedLimit;
    private final long errorHandler;
    private final UcpRequestParam param = new UcpRequestParam();
    private final UcxControlMessages control;
    private final List<UcxEndpoint> open = new ArrayList<>();
    private final Queue<Failure> failures = new ConcurrentLinkedQueue<>();
    private final Queue<UcxFarewell> farewells = new ArrayDeque<>();
    private volatile boolean anyFailure;
    private boolean finalizing;
    private @Nullable VerbenaException lostWhileFinalizing;
    private long lostAt;
    private @Nullable Peer lostFirst;

    UcxEndpoints(ProcessContext process, UcxWorker worker) {
        this.process = process;
        this.worker = worker;
        watchPeers = process.settings().get(UcxParams.PEER_FAILURE);
        unexpectedLimit = process.settings().get(UcxParams.UNEXPECTED_LIMIT);
        errorHandler = NativeCall.callback(
                MethodHandles.lookup(), this, "onError", void.class, long.class, long.class, byte.class);
        control = new UcxControlMessages(process, worker.handle());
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
        long result = worker.connect(address, isWatched(peer), errorHandler, peer.id());
        if (result < 0) {
            process.peerLost(
                    peer,
                    new VerbenaException(
                            process.self() + " cannot connect to " + peer + ": UCX says \"" + Ucp.describe(result)
                                    + "\".",
                            "Allow a transport that joins the two in UCX_TLS, UCX_NET_DEVICES and btl_tcp_if_include, or use --mca pml ob1. A job on one host needs -x UCX_NET_DEVICES=all to meet another host over TCP."));
        }
        return Math.max(result, 0);
    }

    /** UCX gives up its single copy within a host for a watched peer, so one that the launcher watches is not. */
    boolean isWatched(Peer peer) {
        boolean launcherWatches =
                peer.isLocal() && !peer.isOfOtherJob() && process.wireUp().endsJobWhenARankDies();
        return watchPeers && !peer.isSelf() && !launcherWatches;
    }

    /** The transports and devices that UCX has picked for a peer. */
    List<String> lanesTo(Peer peer) {
        if (to(peer).failed) {
            return List.of();
        }
        return UcxLane.of(to(peer).handle).stream().map(UcxLane::resource).toList();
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
            if (peer.pmlState() instanceof UcxEndpoint endpoint) {
                endpoint.hungUp = true;
            }
            return false;
        }
        VerbenaException cause = new VerbenaException(
                process.self() + " lost its connection to " + peer + ": UCX says \"" + Ucp.describe(status) + "\".",
                "See whether that process has ended, and whether the network between the hosts is up.");
        if (!finalizing || (peer.pmlState() instanceof UcxEndpoint known && known.failed)) {
            process.peerLost(peer, cause);
            return true;
        }
        // Either the job is over and we are about to close too, or the peer waits for a message that cannot come.
        if (lostWhileFinalizing == null) {
            lostWhileFinalizing = cause;
            lostFirst = peer;
            lostAt = System.nanoTime();
        }
        return false;
    }

    /** Shuts the endpoint to a peer that has been lost, so that no flush waits for it. */
    void fail(Peer peer) {
        if (peer.equals(lostFirst)) {
            lostWhileFinalizing = null;
        }
        if (!(peer.pmlState() instanceof UcxEndpoint)) {
            peer.setPmlState(new UcxEndpoint(this, peer, 0, new UcxFlowControl(unexpectedLimit)));
        }
        UcxEndpoint endpoint = to(peer);
        endpoint.fail();
        if (open.remove(endpoint)) {
            forceShut(endpoint, UcxWorker.closingDeadline());
        }
    }

    void startFlush(Set<UcxEndpoint> withBacklog) {
        sweep();
        finalizing = true;
        for (UcxEndpoint endpoint : open) {
            farewells.add(new UcxFarewell(endpoint, withBacklog.contains(endpoint), control, param));
        }
    }

    boolean isFlushed() {
        for (int left = farewells.size(); left > 0; left--) {
            UcxFarewell farewell = farewells.remove();
            if (!farewell.isOver()) {
                farewells.add(farewell);
            }
        }
        return farewells.isEmpty();
    }

    /** Everything has been flushed, and peers may be gone already, so this waits for none of them. */
    void close() {
        long deadline = UcxWorker.closingDeadline();
        for (UcxEndpoint endpoint : open) {
            forceShut(endpoint, deadline);
        }
    }

    /** UCX forces only a watched endpoint shut. The others go with the worker. */
    private void forceShut(UcxEndpoint endpoint, long deadline) {
        if (isWatched(endpoint.peer)) {
            worker.forceShut(endpoint.handle, deadline);
        }
    }
}
