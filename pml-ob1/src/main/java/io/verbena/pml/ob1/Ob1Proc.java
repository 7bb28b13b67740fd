package io.verbena.pml.ob1;

import io.verbena.platform.jit.Inline;
import io.verbena.platform.memory.Memory;
import io.verbena.spi.btl.Endpoint;
import io.verbena.spi.btl.Rdma;
import io.verbena.spi.job.Peer;
import io.verbena.spi.memory.Payload;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What ob1 keeps for one peer: the BTL endpoints that reach it (Open MPI's BML endpoint), and the state of the traffic both ways. */
final class Ob1Proc {
    final Peer peer;
    /** The name of the BTL that carries the traffic. */
    final String transport;

    final Endpoint[] endpoints;
    final int eagerLimit;

    /** Sends whose first fragment has not been accepted, oldest first. */
    final ArrayDeque<Ob1SendRequest> pendingSends = new ArrayDeque<>(0);

    final ArrayDeque<ControlFragment> pendingControls = new ArrayDeque<>(0);
    final ArrayDeque<SendRange> pendingRanges = new ArrayDeque<>(0);
    boolean backlogged;

    /** Whether the peer has been lost. Nothing is sent to it then, and no rendezvous with it goes on. */
    boolean failed;

    /** Receive buffers that the peer had been shown when it was lost, and that must therefore stay allocated. */
    final List<Memory> lentForGood = new ArrayList<>(0);

    int sendSequence;

    /** The first sequence number that must wait for the peer to read on. */
    int windowEnd = Ob1FlowControl.WINDOW;

    /** The longest message that may go eagerly now: {@link #eagerLimit}, or -1 while the peer throttles us. */
    int eagerAllowance;

    long throttleGeneration;

    int expectedSequence;
    /** Fragments that overtook an earlier one, by sequence number. */
    @Nullable
    Map<Integer, RecvFragment> outOfOrder;

    long unexpectedBytes;
    boolean throttled;

    long messagesSent;
    long bytesSent;
    long messagesReceived;
    long bytesReceived;

    private final double[] busySeconds;
    private Endpoint primary;
    private @Nullable SingleCopyTuner @Nullable [] tuners;

    Ob1Proc(Peer peer, String transport, List<Endpoint> reaching) {
        this.peer = peer;
        this.transport = transport;
        endpoints = reaching.toArray(new Endpoint[0]);
        busySeconds = new double[endpoints.length];
        Endpoint fastest = endpoints[0];
        int limit = Integer.MAX_VALUE;
        for (Endpoint endpoint : endpoints) {
            limit = Math.min(limit, endpoint.btl().eagerLimit());
            fastest = endpoint.btl().bandwidth() > fastest.btl().bandwidth() ? endpoint : fastest;
        }
        primary = fastest;
        eagerLimit = limit;
        eagerAllowance = limit;
    }

    /** Sends a fragment that starts a message. They all take one endpoint, so that they seldom overtake. */
    @Inline
    boolean sendOrdered(int type, int context, long header1, Payload payload, long messageSize) {
        if (sendSequence - windowEnd >= 0 || !send(Ob1Header.ordered(type, context, sendSequence), header1, payload)) {
            return false;
        }
        sendSequence++;
        messagesSent++;
        bytesSent += messageSize;
        return true;
    }

    @Inline
    boolean send(long header0, long header1, Payload payload) {
        if (primary.send(header0, header1, payload, 0, (int) payload.size())) {
            return true;
        }
        if (!primary.isUsable()) {
            primary = endpoints[leastBusy()];
        }
        return false;
    }

    /** For incoming messages of this size, to a power of two. */
    SingleCopyTuner tuner(long bytes, boolean singleAtFirst) {
        if (tuners == null) {
            tuners = new SingleCopyTuner[Long.SIZE];
        }
        int sizeClass = Long.numberOfLeadingZeros(bytes);
        SingleCopyTuner tuner = tuners[sizeClass];
        if (tuner == null) {
            tuner = new SingleCopyTuner(singleAtFirst);
            tuners[sizeClass] = tuner;
        }
        return tuner;
    }

    /** The index of the usable endpoint whose turn it is in a stripe. */
    int leastBusy() {
        int best = 0;
        for (int index = 1; index < endpoints.length; index++) {
            if (endpoints[index].isUsable()
                    && (!endpoints[best].isUsable() || busySeconds[index] < busySeconds[best])) {
                best = index;
            }
        }
        return best;
    }

    void charge(int index, long bytes) {
        busySeconds[index] += bytes * 8e-6 / Math.max(1, endpoints[index].btl().bandwidth());
    }

    /** The endpoint's transfers, if a long message may be put from or into this payload. */
    static @Nullable Rdma rdmaFor(Endpoint endpoint, Payload payload) {
        Rdma rdma = endpoint.btl().rdma();
        return rdma != null
                        && endpoint.isUsable()
                        && payload.isContiguous()
                        && rdma.has(Rdma.Capability.PUT)
                        && rdma.accepts(payload.memory())
                ? rdma
                : null;
    }
}
