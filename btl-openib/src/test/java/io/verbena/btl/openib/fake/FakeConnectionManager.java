package io.verbena.btl.openib.fake;

import static org.assertj.core.api.Assertions.assertThat;

import io.verbena.btl.openib.verbs.ConnectionManager;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;

/** One rank's rdmacm. */
final class FakeConnectionManager implements ConnectionManager {
    private final FakeFabric fabric;
    private final Map<InetSocketAddress, Listener> listeners = new HashMap<>();
    private final ArrayDeque<Runnable> events = new ArrayDeque<>();

    FakeConnectionManager(FakeFabric fabric) {
        this.fabric = fabric;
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
        FakeConnectionManager other = fabric.listeners.get(to);
        other.events.add(() -> {
            Reply reply = other.listeners.get(to).onRequest(padded(privateData));
            if (reply == null) {
                events.add(() -> end.observer().onEnded("rdmacm reported RDMA_CM_EVENT_REJECTED"));
                return;
            }
            End accepted = reply.end();
            FakeQueuePair theirs = (FakeQueuePair) accepted.queuePair();
            theirs.connect(null, end.queuePair().number(), 0, accepted.reliability());
            theirs.mustListenFirst = theirs.isIwarp();
            byte[] answer = padded(reply.privateData());
            events.add(() -> {
                end.queuePair().connect(null, theirs.number(), 0, end.reliability());
                end.observer().onAccepted(answer);
            });
        });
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
    }
}
