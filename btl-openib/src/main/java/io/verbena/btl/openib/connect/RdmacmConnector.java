package io.verbena.btl.openib.connect;

import io.verbena.btl.openib.select.LocalPort;
import io.verbena.btl.openib.select.ModulePair;
import io.verbena.btl.openib.verbs.CompletionQueue;
import io.verbena.btl.openib.verbs.ConnectionManager;
import io.verbena.btl.openib.verbs.QueuePair;
import io.verbena.btl.openib.verbs.VerbsException;
import io.verbena.spi.job.PeerTable;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * rdmacm: connects each queue pair of a path through the kernel's connection manager.
 *
 * <p>Only the rank that {@link ModulePair#precedes} makes the requests, so they never cross. The other, if it is the first
 * to want the path, sends a reverse request, with a spare queue pair, which is always rejected.
 *
 * <p>A request that fails, as when a listener's backlog is full, ends the path's generation, and the next has new queue
 * pairs: iWARP cannot use the old ones again.
 */
public final class RdmacmConnector implements OpenibConnector, ConnectionManager.Listener {
    private static final String FIX =
            "If the peer is alive, check that the two ports' IP addresses can reach each other.";

    private final PeerTable peers;
    private final PathResolver resolver;
    private final ConnectableEndpoint.Directory paths;
    private final ConnectionManager manager;
    private final IdentityHashMap<ConnectableEndpoint, Attempt> attempts = new IdentityHashMap<>();
    private final IdentityHashMap<LocalPort, CompletionQueue> spareCompletions = new IdentityHashMap<>();

    /** How far one generation of a path has come. */
    private static final class Attempt {
        /** Those that rdmacm has been given. */
        final List<QueuePair> queuePairs = new ArrayList<>();

        /** The queues whose queue pairs have been accepted, here or there. */
        final BitSet accepted = new BitSet();

        /** That of the reverse request which is under way. */
        @Nullable
        QueuePair spare;
    }

    public RdmacmConnector(
            PeerTable peers, PathResolver resolver, ConnectableEndpoint.Directory paths, ConnectionManager manager) {
        this.peers = peers;
        this.resolver = resolver;
        this.paths = paths;
        this.manager = manager;
    }

    /** Starts to take requests at a port's address. */
    public InetSocketAddress listen(InetAddress address) {
        return new InetSocketAddress(address, manager.listen(address, this));
    }

    @Override
    public void request(ConnectableEndpoint path) {
        Attempt attempt = attempt(path);
        PortPair portPair = path.portPair();
        if (path.isJoined() || !attempt.queuePairs.isEmpty() || attempt.spare != null) {
            return;
        }
        if (ModulePair.precedes(peers.self(), portPair.peer())) {
            for (int queue = 0; queue < path.wiring().workQueues().size(); queue++) {
                connect(ConnectMessage.REQUEST, path, queue, new Leg(path, queue).end());
            }
        } else {
            QueuePair spare = portPair.local()
                    .createSpareQueuePair(spareCompletions.computeIfAbsent(
                            portPair.local(), port -> port.device().createCompletionQueue(1)));
            attempt.spare = spare;
            connect(
                    ConnectMessage.REVERSE_REQUEST,
                    path,
                    0,
                    new ConnectionManager.End(spare, resolver.reliability(portPair, 0), -1, new ReverseRequest(path)));
        }
    }

    private Attempt attempt(ConnectableEndpoint path) {
        return attempts.computeIfAbsent(path, _ -> new Attempt());
    }

    @Override
    public void forget(ConnectableEndpoint path) {
        Attempt attempt = attempts.remove(path);
        if (attempt != null) {
            attempt.queuePairs.forEach(manager::release);
            dropSpare(attempt);
        }
    }

    private void dropSpare(Attempt attempt) {
        if (attempt.spare != null) {
            manager.release(attempt.spare);
            attempt.spare.close();
            attempt.spare = null;
        }
    }

    private void connect(byte kind, ConnectableEndpoint path, int queue, ConnectionManager.End end) {
        manager.connect(
                Objects.requireNonNull(path.portPair().own().listener()).getAddress(),
                Objects.requireNonNull(path.portPair().remote().listener()),
                end,
                ConnectMessage.encode(kind, peers.self(), path, queue, List.of()));
    }

    @Override
    public int poll() {
        return manager.poll();
    }

    @Override
    public ConnectionManager.@Nullable Reply onRequest(byte[] received) {
        ConnectMessage message = ConnectMessage.decode(received, peers);
        ConnectableEndpoint path = message == null ? null : message.pathIn(paths);
        if (message == null || path == null) {
            return null;
        }
        if (message.kind() == ConnectMessage.REVERSE_REQUEST) {
            path.want();
            return null;
        }
        try {
            Leg leg = new Leg(path, message.queue());
            return leg.count(message) ? leg : null;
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
        private final ConnectableEndpoint path;
        private final int queue;

        Leg(ConnectableEndpoint path, int queue) {
            this.path = path;
            this.queue = queue;
        }

        @Override
        public ConnectionManager.End end() {
            // XRC is only for ports that use udcm.
            QueuePair queuePair = (QueuePair) path.wiring().workQueues().get(queue);
            attempt(path).queuePairs.add(queuePair);
            return new ConnectionManager.End(
                    queuePair,
                    resolver.reliability(path.portPair(), queue),
                    resolver.chosenServiceLevel(path.portPair()),
                    this);
        }

        @Override
        public byte[] privateData() {
            return ConnectMessage.encode(ConnectMessage.REPLY, peers.self(), path, queue, List.of());
        }

        /** Notes the peer's message; false if it is a repeat. */
        boolean count(ConnectMessage message) {
            BitSet queues = attempt(path).accepted;
            if (queues.get(queue)) {
                return false;
            }
            queues.set(queue);
            if (path.wiring().workQueues().size() == queues.cardinality()) {
                path.onJoined(message.creditBuffer(), message.key());
            }
            return true;
        }

        @Override
        public void onAccepted(byte[] reply) {
            ConnectMessage message = ConnectMessage.decode(reply, peers);
            if (message == null) {
                path.lose(
                        new VerbsException("what answered at the peer's address does not know the job's secret", FIX));
            } else if (path.catchUp(message.generation()) && count(message) && path.isJoined()) {
                path.onPeerReady();
            }
        }

        @Override
        public void onEnded(String event) {
            path.onDisconnect(new VerbsException(event, FIX));
        }
    }

    /** Devices report a rejection in different ways, so how a reverse request ends says nothing. It is repeated until the peer's requests come. */
    private final class ReverseRequest implements ConnectionManager.Observer {
        private final ConnectableEndpoint path;

        ReverseRequest(ConnectableEndpoint path) {
            this.path = path;
        }

        @Override
        public void onAccepted(byte[] reply) {
            path.lose(new VerbsException("what answered at the peer's address is not the peer", FIX));
        }

        @Override
        public void onEnded(String event) {
            dropSpare(attempt(path));
        }
    }
}
