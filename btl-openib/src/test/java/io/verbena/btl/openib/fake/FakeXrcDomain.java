package io.verbena.btl.openib.fake;

import static org.assertj.core.api.Assertions.assertThat;

import io.verbena.btl.openib.verbs.AddressVector;
import io.verbena.btl.openib.verbs.CompletionQueue;
import io.verbena.btl.openib.verbs.QueuePair;
import io.verbena.btl.openib.verbs.VerbsException;
import io.verbena.btl.openib.verbs.XrcDomain;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** One rank's handle on an XRC domain. */
final class FakeXrcDomain implements XrcDomain {
    private final FakeDevice device;
    private final Map<Integer, FakeReceives> sharedQueues;
    private final List<Handle> handles = new ArrayList<>();

    FakeXrcDomain(FakeDevice device, int descriptor) {
        this.device = device;
        try {
            Object inode = Files.getAttribute(Path.of("/proc/self/fd/" + descriptor), "fileKey");
            sharedQueues =
                    device.host.xrcDomains.computeIfAbsent(List.of(device.info().name(), inode), _ -> new HashMap<>());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private final class Handle implements Target {
        private final FakeQueuePair target;

        Handle(FakeQueuePair target) {
            this.target = target;
            target.handles++;
            handles.add(this);
        }

        @Override
        public int number() {
            return target.number();
        }

        @Override
        public void halt() {
            target.halt();
        }

        @Override
        public void close() {
            assertThat(handles.remove(this))
                    .as("a handle that is closed was open")
                    .isTrue();
            if (--target.handles == 0) {
                target.close();
            }
        }
    }

    @Override
    public NumberedQueue createSharedQueue(int buffers, CompletionQueue completions) {
        FakeReceives queue = new FakeReceives(device, buffers);
        queue.completions = (FakeCompletions) completions;
        sharedQueues.put(queue.number(), queue);
        return queue;
    }

    @Override
    public Initiator createInitiator(QueuePair.InitAttributes init) {
        return device.create(true, FakeQueuePair.Type.XRC_SEND, init);
    }

    @Override
    public Target createTarget(
            int pkeyIndex, AddressVector route, int initiator, int firstPacket, QueuePair.Reliability reliability) {
        FakeQueuePair target = device.create(
                true,
                FakeQueuePair.Type.XRC_RECV,
                new QueuePair.InitAttributes(route.port(), pkeyIndex, null, null, 0, 0, 0));
        target.domain = sharedQueues;
        target.connect(route, initiator, firstPacket, reliability);
        return new Handle(target);
    }

    @Override
    public Target openTarget(int number) {
        FakeQueuePair target = device.host.fabric.queuePairs.get(number);
        if (target == null) {
            throw new VerbsException("ibv_open_qp failed: Invalid argument", "");
        }
        assertThat(target.domain).as("the target's domain").isSameAs(sharedQueues);
        return new Handle(target);
    }

    void close() {
        List.copyOf(handles).forEach(Handle::close);
        sharedQueues.values().removeIf(queue -> queue.device == device);
    }
}
