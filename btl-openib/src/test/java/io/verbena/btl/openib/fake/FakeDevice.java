package io.verbena.btl.openib.fake;

import static org.assertj.core.api.Assertions.assertThat;

import io.verbena.btl.openib.verbs.CompletionQueue;
import io.verbena.btl.openib.verbs.DatagramQueue;
import io.verbena.btl.openib.verbs.Device;
import io.verbena.btl.openib.verbs.DeviceInfo;
import io.verbena.btl.openib.verbs.QueuePair;
import io.verbena.btl.openib.verbs.VerbsException;
import io.verbena.btl.openib.verbs.XrcDomain;
import io.verbena.platform.memory.RawMemory;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** An adapter as one rank has it open. */
public final class FakeDevice implements Device {
    static final int MAX_INLINE = 128;

    public int registrations;
    public long pinnedBytes;

    final FakeHost host;
    final ArrayDeque<Consumer<Events>> events = new ArrayDeque<>();
    private final DeviceInfo info;
    private FakeXrcDomain xrc;
    private final Map<Integer, FakeRegion> regions = new HashMap<>();

    FakeDevice(FakeHost host, DeviceInfo info) {
        this.host = host;
        this.info = info;
    }

    private record FakeRegion(FakeDevice device, int localKey, long address, long length, Access access)
            implements Region {
        @Override
        public int remoteKey() {
            return -localKey;
        }

        @Override
        public void close() {
            assertThat(device.regions.remove(localKey))
                    .as("a region that is closed")
                    .isNotNull();
            device.pinnedBytes -= length;
        }
    }

    /** The bytes of a range, which must lie in the region of this local key, and have one of these kinds of access. */
    MemorySegment range(int key, long address, long length, Access... anyOf) {
        FakeRegion region = regions.get(key);
        if (region == null
                || address < region.address
                || address + length > region.address + region.length
                || !List.of(anyOf).contains(region.access)) {
            throw new AssertionError(
                    length + " bytes at " + address + " need " + List.of(anyOf) + " but have " + region);
        }
        return RawMemory.ALL.asSlice(address, length);
    }

    @Override
    public DeviceInfo info() {
        return info;
    }

    @Override
    public Region register(long address, long length, Access access) {
        if (pinnedBytes + length > host.pinLimit) {
            return null;
        }
        registrations++;
        pinnedBytes += length;
        FakeRegion region = new FakeRegion(this, host.fabric.nextNumber(), address, length, access);
        regions.put(region.localKey, region);
        return region;
    }

    @Override
    public CompletionQueue createCompletionQueue(int entries) {
        return new FakeCompletions(entries);
    }

    @Override
    public SharedQueue createSharedQueue(int buffers) {
        return new FakeReceives(this, buffers);
    }

    @Override
    public QueuePair createQueuePair(QueuePair.InitAttributes init) {
        return create(host.reliableConnections, FakeQueuePair.Type.RC, init);
    }

    FakeQueuePair create(boolean supported, FakeQueuePair.Type type, QueuePair.InitAttributes init) {
        if (!supported) {
            throw new VerbsException("ibv_create_qp failed: Operation not supported", "");
        }
        if (init.maxInline() > MAX_INLINE) {
            throw new VerbsException("ibv_create_qp failed: Invalid argument", "");
        }
        if (info.maxQueuePairs() < host.fabric.queuePairs.size()
                && host.fabric.queuePairsOf(host) >= info.maxQueuePairs()) {
            throw new VerbsException("ibv_create_qp failed: Cannot allocate memory", "");
        }
        return new FakeQueuePair(this, type, init);
    }

    @Override
    public DatagramQueue createDatagramQueue(int port, int pkeyIndex, CompletionQueue completions, int depth) {
        return create(
                host.datagrams,
                FakeQueuePair.Type.UD,
                new QueuePair.InitAttributes(port, pkeyIndex, completions, null, depth, depth, 0));
    }

    @Override
    public XrcDomain openXrcDomain(int descriptor) {
        xrc = host.xrc ? new FakeXrcDomain(this, descriptor) : null;
        return xrc;
    }

    @Override
    public void pollEvents(Events listener) {
        while (!events.isEmpty()) {
            events.remove().accept(listener);
        }
    }

    @Override
    public void close() {
        if (xrc != null) {
            xrc.close();
        }
        for (FakeQueuePair queuePair : List.copyOf(host.fabric.queuePairs.values())) {
            if (queuePair.device == this && queuePair.type != FakeQueuePair.Type.XRC_RECV) {
                // The device takes microseconds for what is posted, and the kernel far longer to destroy a queue pair.
                queuePair.sendNext();
                queuePair.close();
            }
        }
        assertThat(host.opened.remove(this))
                .as("a device that is closed was open")
                .isTrue();
    }
}
