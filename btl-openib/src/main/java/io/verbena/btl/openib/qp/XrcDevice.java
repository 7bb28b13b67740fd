package io.verbena.btl.openib.qp;

import io.verbena.btl.openib.connect.PathResolver;
import io.verbena.btl.openib.connect.PortPair;
import io.verbena.btl.openib.connect.Wiring;
import io.verbena.btl.openib.verbs.CompletionQueue;
import io.verbena.btl.openib.verbs.CompletionStatus;
import io.verbena.btl.openib.verbs.Device;
import io.verbena.btl.openib.verbs.WorkQueue;
import io.verbena.btl.openib.verbs.XrcDomain;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A device's XRC connections. To the transport each still has a queue pair for each receive queue, an {@link XrcLane}; this
 * is the completion queue of the lanes, into which it turns the device's completions.
 */
public final class XrcDevice implements CompletionQueue {
    /** A real queue pair's number has 24 bits. */
    private static final int FIRST_LANE = 1 << 24;

    final XrcDomain domain;
    final QueuePairFactory factory;
    final CompletionQueues completionQueues;
    final PathResolver resolver;
    final List<Integer> sharedQueueNumbers = new ArrayList<>();

    /** The senders that new connections join. */
    final Map<XrcSender.Destination, XrcSender> senders = new HashMap<>();

    final QueuePairTable<XrcSender> byInitiator = new QueuePairTable<>();
    final QueuePairTable<XrcWiring> byTarget = new QueuePairTable<>();
    private int nextLane = FIRST_LANE;

    /** The lanes' completions; the first {@link #batch} are those of the latest poll. */
    private Entry[] entries = {};

    private int size;
    private int batch;

    private static final class Entry {
        long id;
        int status;
        int lane;
        int length;
    }

    private XrcDevice(
            XrcDomain domain, QueuePairFactory factory, CompletionQueues completionQueues, PathResolver resolver) {
        this.domain = domain;
        this.factory = factory;
        this.completionQueues = completionQueues;
        this.resolver = resolver;
    }

    /** Returns null if the device has no XRC. The completion queues must serve nothing else. */
    public static @Nullable XrcDevice open(
            XrcDomainFile file, QueuePairFactory factory, CompletionQueues completionQueues, PathResolver resolver) {
        XrcDomain domain = factory.device.openXrcDomain(file.descriptor);
        return domain == null ? null : new XrcDevice(domain, factory, completionQueues, resolver);
    }

    /** Makes the next of the receive queues, which all come before any wiring. Its ids must start at {@link #firstId}. */
    public Device.SharedQueue addSharedQueue(int buffers) {
        XrcDomain.NumberedQueue queue = domain.createSharedQueue(buffers, completionQueues.reserve(1));
        sharedQueueNumbers.add(queue.number());
        return queue;
    }

    /** A completion does not say which shared queue it is from, so the upper half of its id does. */
    public static long firstId(int queue) {
        return (long) queue << Integer.SIZE;
    }

    public Wiring wire(PortPair portPair) {
        XrcSender.Destination destination = new XrcSender.Destination(
                resolver.route(portPair), portPair.remote().xrcDomain());
        XrcSender sender = senders.get(destination);
        return new XrcWiring(
                this, sender != null ? sender : new XrcSender(this, destination, portPair.local()), portPair);
    }

    int nextLaneNumber() {
        return nextLane++;
    }

    /** Takes the device's report of a queue pair that has failed, which may be none of these. */
    public void onQueuePairError(int number) {
        XrcSender sender = byInitiator.get(number);
        XrcWiring receiver = byTarget.get(number);
        if (sender != null) {
            sender.halt();
        } else if (receiver != null) {
            receiver.reportFailure(CompletionStatus.IBV_WC_WR_FLUSH_ERR.code());
        }
    }

    @Override
    public int poll() {
        for (int index = batch; index < size && batch > 0; index++) {
            Entry used = entries[index - batch];
            entries[index - batch] = entries[index];
            entries[index] = used;
        }
        size -= batch;
        for (CompletionQueue queue : completionQueues.all()) {
            for (int count = BATCH; count == BATCH && size < BATCH; ) {
                count = queue.poll();
                for (int index = 0; index < count; index++) {
                    translate(queue, index);
                }
            }
        }
        batch = Math.min(size, BATCH);
        return batch;
    }

    private void translate(CompletionQueue queue, int index) {
        long id = queue.id(index);
        if (id < 0) {
            Objects.requireNonNull(byInitiator.get(queue.queuePair(index))).onCompletion(id, queue.status(index));
        } else {
            XrcWiring from = Objects.requireNonNull(byTarget.get(queue.queuePair(index)));
            report(id, queue.status(index), from.workQueues().get((int) (id >>> Integer.SIZE)), queue.length(index));
        }
    }

    void report(long id, int status, WorkQueue lane, int length) {
        if (size == entries.length) {
            entries = Arrays.copyOf(entries, size + Math.max(size, BATCH));
            for (int index = size; index < entries.length; index++) {
                entries[index] = new Entry();
            }
        }
        Entry entry = entries[size++];
        entry.id = id;
        entry.status = status;
        entry.lane = lane.number();
        entry.length = length;
    }

    @Override
    public long id(int index) {
        return entries[index].id;
    }

    @Override
    public int status(int index) {
        return entries[index].status;
    }

    @Override
    public int queuePair(int index) {
        return entries[index].lane;
    }

    @Override
    public int length(int index) {
        return entries[index].length;
    }
}
