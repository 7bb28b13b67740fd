package io.verbena.btl.openib.fake;

import static org.assertj.core.api.Assertions.assertThat;

import io.verbena.btl.openib.verbs.ConnectionManager;
import io.verbena.btl.openib.verbs.QueuePair;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** One rank's rdmacm. */
final class FakeConnectionManager implements ConnectionManager {
    private final FakeFabric fabric;
    private final FakeHost host;
    private final Map<InetSocketAddress, Listener> listeners = new HashMap<>();
    private final ArrayDeque<Runnable> events = new ArrayDeque<>();

    /** One end of a connection, or of an attempt at one. */
    final class Link {
        private final End end;
        private Link other;

        Link(End end) {
            this.end = end;
            assertThat(fabric.links.put(end.queuePair(), this))
                    .as("the queue pair's earlier connection")
                    .isNull();
        }

        private FakeQueuePair queuePair() {
            return (FakeQueuePair) end.queuePair();
        }

        private FakeConnectionManager owner() {
            return FakeConnectionManager.this;
        }

        private boolean isOpen() {
            return fabric.links.get(end.queuePair()) == this;
        }

        /** On iWARP the queue pair does not outlive its connection, or the attempt. */
        void end(String event) {
            events.add(() -> {
                if (isOpen()) {
                    fabric.links.remove(end.queuePair());
                    if (queuePair().isIwarp()) {
                        queuePair().halt();
                    }
                    end.observer().onEnded("rdmacm reported RDMA_CM_EVENT_" + event);
                }
            });
        }
    }

    FakeConnectionManager(FakeHost host) {
        this.host = host;
        fabric = host.fabric;
    }

    @Override
    public int listen(InetAddress address, Listener listener) {
        InetSocketAddress place = new InetSocketAddress(address, fabric.nextNumber());
        listeners.put(place, listener);
        fabric.listeners.put(place, this);
        return place.getPort();
    }

    @Override
    public void connect(InetAddress from, InetSocketAddress to, End end, byte[] privateData) {
        Link own = new Link(end);
        assertThat(own.queuePair().isHalted()).as("halted").isFalse();
        FakeConnectionManager other = fabric.listeners.get(to);
        if (other == null || fabric.rejections-- > 0) {
            own.end("REJECTED");
        } else if (own.queuePair().isCut() || other.host.isCut(to.getAddress())) {
            own.end("UNREACHABLE");
        } else {
            other.events.add(() -> other.answer(own, other.listeners.get(to).onRequest(padded(privateData))));
        }
    }

    private void answer(Link asker, Reply reply) {
        if (reply == null) {
            asker.end("REJECTED");
            return;
        }
        Link own = new Link(reply.end());
        own.other = asker;
        asker.other = own;
        own.queuePair().connect(null, asker.queuePair().number(), 0, own.end.reliability());
        own.queuePair().mustListenFirst = own.queuePair().isIwarp();
        byte[] answer = padded(reply.privateData());
        asker.owner().events.add(() -> {
            if (asker.isOpen()) {
                asker.queuePair().connect(null, own.queuePair().number(), 0, asker.end.reliability());
                asker.end.observer().onAccepted(answer);
            } else {
                own.end("REJECTED");
            }
        });
    }

    @Override
    public void release(QueuePair queuePair) {
        Link link = fabric.links.remove(queuePair);
        if (link != null
                && link.other != null
                && !link.queuePair().isCut()
                && !link.other.queuePair().isCut()) {
            link.other.end("DISCONNECTED");
        }
    }

    private static byte[] padded(byte[] privateData) {
        assertThat(privateData.length).isLessThanOrEqualTo(PRIVATE_DATA_BYTES);
        return Arrays.copyOf(privateData, PRIVATE_DATA_BYTES);
    }

    @Override
    public int poll() {
        if (events.isEmpty()) {
            return 0;
        }
        events.remove().run();
        return 1;
    }

    @Override
    public void close() {
        events.clear();
        fabric.listeners.keySet().removeAll(listeners.keySet());
        for (Link link : List.copyOf(fabric.links.values())) {
            if (link.owner() == this) {
                release(link.queuePair());
            }
        }
    }
}
