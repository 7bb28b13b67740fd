package io.verbena.bench.openib;

import io.verbena.btl.openib.verbs.CompletionQueue;
import io.verbena.btl.openib.verbs.ConnectionManager;
import io.verbena.btl.openib.verbs.DatagramQueue;
import io.verbena.btl.openib.verbs.Device;
import io.verbena.btl.openib.verbs.DeviceInfo;
import io.verbena.btl.openib.verbs.PathRecord;
import io.verbena.btl.openib.verbs.PortInfo;
import io.verbena.btl.openib.verbs.QueuePair;
import io.verbena.btl.openib.verbs.Verbs;
import io.verbena.btl.openib.verbs.XrcDomain;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A one-port adapter that pins nothing and whose queue pairs deliver during the call. Both ranks share it. */
final class IdleDevice implements Verbs, Device, Device.Region {
    private static final int DEPTH = 1 << 14;
    private static final int MELLANOX = 0x2c9;

    private final List<IdleQueuePair> queuePairs = new ArrayList<>();

    @Override
    public boolean enableForkSupport() {
        return true;
    }

    @Override
    public List<String> deviceNames() {
        return List.of("idle0");
    }

    @Override
    public Device open(String name) {
        return this;
    }

    @Override
    public ConnectionManager openConnectionManager() {
        throw new UnsupportedOperationException();
    }

    @Override
    public int queryServiceLevel(PortInfo port, int sourceLid, int destinationLid, int pkey, int timeoutMillis) {
        throw new UnsupportedOperationException();
    }

    @Override
    public boolean canQueryByLid(PortInfo port) {
        return false;
    }

    @Override
    public PathRecord queryPath(PortInfo.Gid source, PortInfo.Gid destination, int pkey, int timeoutMillis) {
        throw new UnsupportedOperationException();
    }

    @Override
    public @Nullable XrcDomain openXrcDomain(int descriptor) {
        return null;
    }

    @Override
    public DeviceInfo info() {
        PortInfo port = new PortInfo(
                "idle0",
                1,
                "ACTIVE",
                4096,
                100_000,
                1 << 30,
                false,
                new PortInfo.Lids(1, 0, 1, 0),
                List.of(new PortInfo.Gid(0, 1, 1, PortInfo.Protocol.INFINIBAND)),
                List.of(0xffff),
                List.of());
        return new DeviceInfo("idle0", MELLANOX, 0, DEPTH, DEPTH, DEPTH, DEPTH, 16, false, List.of(port));
    }

    @Override
    public Region register(long address, long length, Access access) {
        return this;
    }

    @Override
    public int localKey() {
        return 0;
    }

    @Override
    public int remoteKey() {
        return 0;
    }

    @Override
    public CompletionQueue createCompletionQueue(int entries) {
        return new IdleQueuePair.Completions();
    }

    @Override
    public SharedQueue createSharedQueue(int buffers) {
        return new IdleQueuePair.Receives();
    }

    @Override
    public QueuePair createQueuePair(QueuePair.InitAttributes shape) {
        return new IdleQueuePair(queuePairs, shape.completions(), shape.shared());
    }

    @Override
    public DatagramQueue createDatagramQueue(int port, int pkeyIndex, CompletionQueue completions, int depth) {
        return new IdleQueuePair(queuePairs, completions, null);
    }

    @Override
    public void pollEvents(Events events) {}

    @Override
    public void close() {}
}
