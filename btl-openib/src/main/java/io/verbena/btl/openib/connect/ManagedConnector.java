package io.verbena.btl.openib.connect;

import io.verbena.btl.openib.select.LocalPort;
import io.verbena.btl.openib.select.Pairing;
import io.verbena.btl.openib.verbs.ConnectionManager;
import io.verbena.btl.openib.verbs.QueuePair;
import io.verbena.btl.openib.verbs.VerbsException;
import io.verbena.spi.job.PeerTable;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.BitSet;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * rdmacm: connects each queue pair of a path through the kernel's connection manager.
 *
 * <p>Only the rank that {@link Pairing#precedes} makes the requests, so they never cross. The other, if it is the first
 * to want the path, knocks: it makes a request with a spare queue pair, which is always rejected.
 */
public final class ManagedConnector implements Connector, ConnectionManager.Listener {
    private static final String FIX =
            "If the peer is alive, check that the two ports' IP addresses can reach each other.";

    private final PeerTable peers;
    private final Terms terms;
    private final Connectable.Directory paths;
    private final ConnectionManager manager;
    private final Set<Connectable> requested = Collections.newSetFromMap(new IdentityHashMap<>());

    /** For each path, the queues whose queue pairs have been accepted, here or there. */
    private final IdentityHashMap<Connectable, BitSet> accepted = new IdentityHashMap<>();

    public ManagedConnector(PeerTable peers, Terms terms, Connectable.Directory paths, ConnectionManager manager) {
        this.peers = peers;
        this.terms = terms;
        this.paths = paths;
        this.manager = manager;
    }

    /** Starts to take requests at a port's address. */
    public InetSocketAddress listen(InetAddress address) {
        return new InetSocketAddress(address, manager.listen(address, this));
    }

    @Override
    public void request(Connectable path) {
        if (path.isJoined() || !requested.add(path)) {
            return;
        }
        Span span = path.span();
        if (Pairing.precedes(peers.self(), span.peer())) {
            for (int queue = 0; queue < path.queuePairs().size(); queue++) {
                connect(Greeting.REQUEST, path, queue, new Leg(path, queue).end());
            }
        } else {
            LocalPort port = span.local();
            QueuePair spare = port.device()
                    .createQueuePair(new QueuePair.Shape(
                            port.info().number(),
                            port.pkeyIndex(),
                            port.device().createCompletionQueue(1),
                            null,
                            1,
                            1,
                            0));
            connect(
                    Greeting.KNOCK,
                    path,
                    0,
                    new ConnectionManager.End(spare, terms.reliability(span, 0), -1, new Knock(path)));
        }
    }

    private void connect(byte kind, Connectable path, int queue, ConnectionManager.End end) {
        manager.connect(
                Objects.requireNonNull(path.span().own().listener()).getAddress(),
                Objects.requireNonNull(path.span().remote().listener()),
                end,
                Greeting.encode(kind, peers.self(), path, queue, List.of()));
    }

    @Override
    public int poll() {
        return manager.poll();
    }

    @Override
    public ConnectionManager.@Nullable Reply onRequest(byte[] received) {
        Greeting greeting = Greeting.decode(received, peers);
        Connectable path = greeting == null ? null : paths.find(greeting.from(), greeting.path());
        if (greeting == null || path == null) {
            return null;
        }
        if (greeting.kind() == Greeting.KNOCK) {
            path.want();
            return null;
        }
        try {
            Leg leg = new Leg(path, greeting.queue());
            return leg.count(greeting) ? leg : null;
        } catch (VerbsException e) {
            path.lose(e);
            return null;
        }
    }

    public void close() {
        manager.close();
    }

    /** One queue pair of a path. */
    private final class Leg implements ConnectionManager.Observer, ConnectionManager.Reply {
        private final Connectable path;
        private final int queue;

        Leg(Connectable path, int queue) {
            this.path = path;
            this.queue = queue;
        }

        @Override
        public ConnectionManager.End end() {
            return new ConnectionManager.End(
                    path.queuePairs().get(queue),
                    terms.reliability(path.span(), queue),
                    terms.chosenServiceLevel(path.span()),
                    this);
        }

        @Override
        public byte[] greeting() {
            return Greeting.encode(Greeting.REPLY, peers.self(), path, queue, List.of());
        }

        /** Notes the peer's greeting; false if it is a repeat. */
        boolean count(Greeting greeting) {
            BitSet queues = accepted.computeIfAbsent(path, _ -> new BitSet());
            if (queues.get(queue)) {
                return false;
            }
            queues.set(queue);
            if (path.queuePairs().size() == queues.cardinality()) {
                path.onJoined(greeting.mailbox(), greeting.key());
            }
            return true;
        }

        @Override
        public void onAccepted(byte[] reply) {
            Greeting greeting = Greeting.decode(reply, peers);
            if (greeting == null) {
                path.lose(
                        new VerbsException("what answered at the peer's address does not know the job's secret", FIX));
            } else if (count(greeting) && path.isJoined()) {
                path.onPeerReady();
            }
        }

        @Override
        public void onEnded(String event) {
            path.onHangUp(new VerbsException(event, FIX));
        }
    }

    /** Devices report a rejection in different ways, so how a knock ends says nothing. One that is lost times out. */
    private static final class Knock implements ConnectionManager.Observer {
        private final Connectable path;

        Knock(Connectable path) {
            this.path = path;
        }

        @Override
        public void onAccepted(byte[] reply) {
            path.lose(new VerbsException("what answered at the peer's address is not the peer", FIX));
        }

        @Override
        public void onEnded(String event) {}
    }
}
