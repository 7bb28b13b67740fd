package io.verbena.pml.ucx;

import io.verbena.mca.VerbenaException;
import io.verbena.platform.jit.Hot;
import io.verbena.platform.memory.NativeCall;
import io.verbena.spi.job.ProcessContext;
import io.verbena.spi.pml.Pml;
import io.verbena.spi.progress.Outcome;
import java.lang.invoke.MethodHandles;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Pools the requests, and finds out when they end. Testing UCX's request is quicker than a call back from C, but takes
 * time at every poll. Most end in the order of starting, so a poll tests the oldest, and of a long list the others only
 * now and then. Beyond a limit UCX calls back. A callback only queues: operations complete outside UCX.
 */
final class UcxRequests {
    /** The report of a loss may itself use up the grace, and takes some more polls to come back as {@link Pml#failPeer}. */
    private static final int SWEEPS_TO_HEAR = 4;

    /** About how many requests a poll tests in vain, on average. */
    private static final int TESTS_A_POLL = 4;

    private final ProcessContext process;
    private final long worker;
    private final UcpRequestParam param = new UcpRequestParam();
    private final UcpTagRecvInfo info = new UcpTagRecvInfo();
    private final List<UcxRequest> all = new ArrayList<>();
    private final ArrayDeque<UcxRequest> free = new ArrayDeque<>();
    private final ArrayDeque<UcxRequest> ended = new ArrayDeque<>();
    private final ArrayDeque<UcxRequest> endedInBackground = new ArrayDeque<>();
    private final ArrayDeque<UcxRequest> broken = new ArrayDeque<>();
    private final ArrayDeque<UcxRequest> tested = new ArrayDeque<>();
    private final int mostTested;
    private final long sendCallback;
    private final long receiveCallback;
    /** Tests that polls have saved up for a look at every request. */
    private int testsDue;

    private int queued;
    private boolean anyPeerFailed;
    private int overdueSweeps;
    private long brokenAt;
    private long brokenStatus;
    private @Nullable UcxGenericDatatype generic;
    private @Nullable UcxSuspects suspects;
    private int events;

    UcxRequests(ProcessContext process, long worker) {
        NativeCall.prepare(NativeCall.Kind.CALL);
        this.process = process;
        this.worker = worker;
        mostTested = process.settings().get(UcxParams.POLLED_REQUESTS);
        sendCallback = NativeCall.callback(
                MethodHandles.lookup(), this, "onSent", void.class, long.class, byte.class, long.class);
        receiveCallback = NativeCall.callback(
                MethodHandles.lookup(), this, "onReceived", void.class, long.class, byte.class, long.class, long.class);
    }

    long worker() {
        return worker;
    }

    /** How many sends are {@link UcxRequest.Background#QUEUED}. */
    int queued() {
        return queued;
    }

    @Hot
    UcxRequest take() {
        UcxRequest request = free.pollLast();
        if (request == null) {
            request = new UcxRequest(this, all.size() + 1);
            all.add(request);
        }
        return request;
    }

    void recycle(UcxRequest request) {
        free.addLast(request);
    }

    UcxRequest byId(long id) {
        return all.get((int) id - 1);
    }

    /** The parameters to start a request with. {@link #track} must follow. */
    @Hot
    UcpRequestParam paramFor(UcxRequest request) {
        param.reset();
        return willTest(request)
                ? param
                : param.callback(request.to == null ? receiveCallback : sendCallback, request.id);
    }

    long genericDatatype() {
        if (generic == null) {
            generic = new UcxGenericDatatype(this);
        }
        return generic.datatype();
    }

    private boolean willTest(UcxRequest request) {
        return tested.size() < mostTested && request.background == UcxRequest.Background.NO;
    }

    /** Follows a request for which UCX has returned a handle. */
    @Hot
    void track(UcxRequest request, long handle) {
        request.started(handle);
        if (!willTest(request)) {
            queued += request.background == UcxRequest.Background.QUEUED ? 1 : 0;
        } else if (request.hasEnded()) {
            request.collect(info);
        } else {
            tested.addLast(request);
        }
    }

    void onSent(long handle, byte status, long id) {
        try {
            UcxRequest request = byId(id);
            (request.background == UcxRequest.Background.NO ? ended : endedInBackground).add(request);
        } catch (RuntimeException | Error e) {
            throw failInCallback(e);
        }
    }

    void onReceived(long handle, byte status, long info, long id) {
        onSent(handle, status, id);
    }

    /** Drives UCX, and completes only what has no listener. */
    @Hot
    int pollBackground() {
        int work = Ucp.progress(worker);
        events += work;
        for (; !endedInBackground.isEmpty(); work++) {
            UcxRequest request = endedInBackground.remove();
            if (request.background == UcxRequest.Background.QUEUED) {
                queued--;
            } else {
                Objects.requireNonNull(request.to).flowControl.sampleReceived();
            }
            request.collect(info);
        }
        return work;
    }

    @Hot
    int poll() {
        int work = pollBackground();
        for (UcxRequest oldest; (oldest = tested.peekFirst()) != null && oldest.hasEnded(); work++) {
            tested.pollFirst();
            oldest.collect(info);
        }
        if (tested.size() > 1 && (testsDue += TESTS_A_POLL) >= tested.size()) {
            testAll();
        }
        for (; !ended.isEmpty(); work++) {
            ended.remove().collect(info);
        }
        return work;
    }

    /** Queues those that have ended, and keeps the order of the rest. */
    @Hot(apart = true)
    private void testAll() {
        testsDue = 0;
        for (int left = tested.size(); left > 0; left--) {
            UcxRequest request = tested.removeFirst();
            (request.hasEnded() ? ended : tested).addLast(request);
        }
    }

    /** Completes a request that UCX has ended, without waiting for the next poll. */
    void collectNow(UcxRequest request) {
        if (untrack(request)) {
            request.collect(info);
        }
    }

    private boolean untrack(UcxRequest request) {
        return tested.removeLastOccurrence(request) || ended.removeLastOccurrence(request);
    }

    /**
     * Keeps a receive that UCX has ended in an error. UCX does not name the sender, so what becomes of it is known only
     * once a peer is reported as lost.
     */
    void holdBroken(UcxRequest receive, long status) {
        if (anyPeerFailed) {
            receive.end(Outcome.PROC_FAILED);
            return;
        }
        if (broken.isEmpty()) {
            brokenAt = System.nanoTime();
            brokenStatus = status;
        }
        broken.add(receive);
    }

    /** Has the next poll test every request. Ends the job if receives are broken, and no peer is lost for too long. */
    void sweep() {
        testsDue = mostTested;
        if (!broken.isEmpty()
                && System.nanoTime() - brokenAt > process.settings().get(ProcessContext.PEER_LOSS_GRACE) * 1_000_000L
                && ++overdueSweeps > SWEEPS_TO_HEAR) {
            throw process.fail(new VerbenaException(
                    process.self() + " could not receive a message: UCX says \"" + Ucp.describe(brokenStatus) + "\".",
                    "See whether the sender has ended, and whether the network between the hosts is up."));
        }
    }

    /** Fails the sends to the peers that have been lost, and the broken receives. */
    void failOperations() {
        anyPeerFailed = true;
        while (!broken.isEmpty()) {
            broken.remove().end(Outcome.PROC_FAILED);
        }
        testsDue = mostTested;
        poll();
        for (UcxRequest request : List.copyOf(all)) {
            if (request.isWithUcx() && request.to != null && request.to.failed) {
                request.orphan();
            }
        }
    }

    /** See {@link Pml#failReceives}. */
    void failReceives(int context, int source, Outcome outcome, boolean wildcards) {
        // A listener may post a receive on a request that has just ended.
        Map<UcxRequest, Integer> uses = new LinkedHashMap<>();
        for (UcxRequest request : all) {
            if (request.couldMatch(context, source) && (wildcards || request.source == source)) {
                uses.put(request, request.uses());
            }
        }
        uses.forEach((request, use) -> {
            if (request.uses() == use) {
                request.withdraw(outcome);
            }
            if (request.uses() != use || !request.isWithUcx() || source == Pml.ANY || outcome != Outcome.PROC_FAILED) {
                return;
            }
            if (request.source == source) {
                request.orphan();
            } else {
                suspects().add(request);
            }
        });
    }

    /**
     * Finds the wildcard receives that may have matched a lost peer's message. Only cancelling tells whether a receive has
     * matched, so the caller must post those that have not again, in this order and before the next poll.
     */
    List<UcxRequest> takeBackUnmatched(int context) {
        List<UcxRequest> posted = all.stream()
                .filter(request -> request.couldMatch(context, Pml.ANY))
                .sorted(Comparator.comparingLong(request -> request.order))
                .toList();
        List<UcxRequest> unmatched = new ArrayList<>();
        for (UcxRequest request : posted) {
            if (request.takeBack()) {
                untrack(request);
                request.abandon();
                unmatched.add(request);
            } else if (request.source == Pml.ANY && !request.hasEnded()) {
                suspects().add(request);
            }
        }
        return unmatched;
    }

    private UcxSuspects suspects() {
        if (suspects == null) {
            suspects = new UcxSuspects(process, () -> events);
        }
        return suspects;
    }

    /** Ends the job, for a wildcard receive that has been failed although its sender was alive. */
    Error failMisjudged() {
        return process.fail(new VerbenaException(
                process.self()
                        + " has lost a message: its sender paused in the middle just as another peer was lost, and the receive was failed for that peer's.",
                "Raise " + UcxParams.WILDCARD_PATIENCE + ", or name the source in the receive."));
    }

    /** Nothing may be thrown into C, so the job ends here. */
    Error failInCallback(Throwable cause) {
        return process.fail(new VerbenaException(
                process.self() + " failed while UCX was moving a message: " + cause + ".",
                "If it ran out of memory or stack, give the JVM more (-Xmx, -Xss).",
                cause));
    }

    /** The endpoints to which sends have not ended. */
    Set<UcxEndpoint> endpointsWithSends() {
        Set<UcxEndpoint> endpoints = new HashSet<>();
        for (UcxRequest request : all) {
            if (request.to != null && request.isWithUcx() && !request.hasEnded()) {
                endpoints.add(request.to);
            }
        }
        return endpoints;
    }

    /** Gives up whatever the application left unfinished. */
    void abandonAll() {
        for (UcxRequest request : all) {
            if (request.isWithUcx()) {
                request.askToCancel(Outcome.CANCELLED);
                request.abandon();
            }
        }
    }

    /** Call once the worker is gone. */
    void close() {
        for (UcxRequest request : all) {
            request.dropMemory();
        }
        if (generic != null) {
            generic.close();
        }
    }
}
