package io.verbena.btl.openib.connect;

import io.verbena.btl.openib.select.LocalPort;
import io.verbena.btl.openib.select.ModulePair;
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
 * <p>Only the rank that {@link ModulePair#precedes} makes the requests, so they never cross. The other, if it is the first
 * to want the path, sends a reverse request, with a spare queue pair, which is always rejected.
 */
public final class RdmacmConnector implements OpenibConnector, ConnectionManager.Listener {
    private static final String FIX =
            "If the peer is alive, check that the two ports' IP addresses can reach each other.";

    private final PeerTable peers;
    private final PathResolver resolver;
    private final ConnectableEndpoint.Directory paths;
    private final ConnectionManager manager;
    private final Set<ConnectableEndpoint> requested = Collections.newSetFromMap(new IdentityHashMap<>());

    /** For each path, the queues whose queue pairs have been accepted, here or there. */
    private final IdentityHashMap<ConnectableEndpoint, BitSet> accepted = new IdentityHashMap<>();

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
        if (path.isJoined() || !requested.add(path)) {
            return;
        }
        PortPair portPair = path.portPair();
        if (ModulePair.precedes(peers.self(), portPair.peer())) {
            for (int queue = 0; queue < path.queuePairs().size(); queue++) {
                connect(ConnectMessage.REQUEST, path, queue, new Leg(path, queue).end());
            }
        } else {
            LocalPort port = portPair.local();
            QueuePair spare = port.device()
                    .createQueuePair(new QueuePair.InitAttributes(
                            port.info().number(),
                            port.pkeyIndex(),
                            port.device().createCompletionQueue(1),
                            null,
                            1,
                            1,
                            0));
            connect(
                    ConnectMessage.REVERSE_REQUEST,
                    path,
                    0,
                    new ConnectionManager.End(spare, resolver.reliability(portPair, 0), -1, new ReverseRequest(path)));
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
        ConnectableEndpoint path = message == null ? null : paths.find(message.from(), message.path());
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
            return new ConnectionManager.End(
                    path.queuePairs().get(queue),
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
            BitSet queues = accepted.computeIfAbsent(path, _ -> new BitSet());
            if (queues.get(queue)) {
                return false;
            }
            queues.set(queue);
            if (path.queuePairs().size() == queues.cardinality()) {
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
            } else if (count(message) && path.isJoined()) {
                path.onPeerReady();
            }
        }

        @Override
        public void onEnded(String event) {
            path.onDisconnect(new VerbsException(event, FIX));
        }
    }

    /** Devices report a rejection in different ways, so how a reverse request ends says nothing. One that is lost times out. */
    private static final class ReverseRequest implements ConnectionManager.Observer {
        private final ConnectableEndpoint path;

        ReverseRequest(ConnectableEndpoint path) {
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
