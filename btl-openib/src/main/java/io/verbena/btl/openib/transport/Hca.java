package io.verbena.btl.openib.transport;

import io.verbena.btl.openib.config.DataParams;
import io.verbena.btl.openib.config.PortParams;
import io.verbena.btl.openib.config.QueueSpec;
import io.verbena.btl.openib.config.ReceiveQueues;
import io.verbena.btl.openib.connect.PortPair;
import io.verbena.btl.openib.connect.Wiring;
import io.verbena.btl.openib.memory.LockedMemory;
import io.verbena.btl.openib.memory.RegisteredAllocator;
import io.verbena.btl.openib.memory.RegisteredBuffer;
import io.verbena.btl.openib.memory.RegisteredBufferPool;
import io.verbena.btl.openib.qp.CompletionQueues;
import io.verbena.btl.openib.qp.QueuePairFactory;
import io.verbena.btl.openib.qp.QueuePairTable;
import io.verbena.btl.openib.qp.RcWiring;
import io.verbena.btl.openib.qp.XrcDevice;
import io.verbena.btl.openib.qp.XrcDomainFile;
import io.verbena.btl.openib.select.LocalPort;
import io.verbena.btl.openib.verbs.CompletionQueue;
import io.verbena.btl.openib.verbs.CompletionStatus;
import io.verbena.btl.openib.verbs.Device;
import io.verbena.btl.openib.verbs.QueuePair;
import io.verbena.btl.openib.verbs.WorkQueue;
import io.verbena.mca.Settings;
import io.verbena.mca.VerbenaException;
import io.verbena.platform.jit.Cold;
import io.verbena.platform.jit.Hot;
import io.verbena.platform.jit.Inline;
import io.verbena.platform.memory.RawMemory;
import io.verbena.spi.rcache.RegistrationCache;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What the modules of one device share: completion queues, shared receive queues, buffers and registrations. */
final class Hca implements Device.Events {
    /** Short fragments have buffers of their own, so that those awaiting a completion hold little memory. */
    private static final int SHORT_FRAGMENT = 256;

    /** A device with nothing to report for this many polls is then looked at in only some of them. */
    private static final int QUIET_POLLS = 4096;

    /** Beyond this, a checksum would cost more than a ring saves. */
    private static final int LONGEST_CHECKED_FRAGMENT = 1024;

    /** Time enough for a device to report all that a halted queue pair had done. */
    private static final long SETTLE_NANOS = 50_000_000;

    final Device device;
    final RegisteredAllocator memory;
    final RegistrationCache cache;

    final QueuePairFactory queuePairs;
    final QueuePairTable<SendReceiveChannel> channels = new QueuePairTable<>();
    private final OpenibTransport transport;
    private final List<QueueSpec> specs;
    private final int eagerLimit;
    private final RegisteredBufferPool shortFrames;
    private final RegisteredBufferPool eagerFrames;
    private final RegisteredBufferPool longFrames;
    private final RegisteredBufferPool creditBuffers;
    private final RegisteredBufferPool plainRings;
    private final RegisteredBufferPool checkedRings;
    private final List<RegisteredBufferPool> receivePools = new ArrayList<>();
    private final Map<Integer, SrqBuffers> sharedByQueue = new HashMap<>();

    /** A queue pair cannot draw on these, nor XRC on the others. */
    private final List<SrqBuffers> xrcQueues = new ArrayList<>();

    private final CompletionQueues completionQueues;
    private final ArrayDeque<Halted> halted = new ArrayDeque<>();
    private @Nullable XrcDevice xrc;
    private CompletionQueue[] polled = {};
    private int ringsLeft;
    private int idlePolls;

    private record Halted(OpenibConnection connection, long since) {}

    Hca(OpenibTransport transport, LocalPort port, LockedMemory pinned, long registrationLimit) {
        this.transport = transport;
        device = port.device();
        memory = new RegisteredAllocator(pinned, device);
        cache = pinned.cacheFor(device, registrationLimit);
        Settings settings = transport.context.settings();
        specs = transport.queues.queues();
        eagerLimit = transport.queues.eagerLimit();
        RegisteredBufferPool.Growth growth = RegisteredBufferPool.Growth.of(settings);
        shortFrames = new RegisteredBufferPool(
                memory, OpenibFrame.mostBytes(SHORT_FRAGMENT), Device.Access.LOCAL_WRITE, growth);
        eagerFrames =
                new RegisteredBufferPool(memory, OpenibFrame.mostBytes(eagerLimit), Device.Access.LOCAL_WRITE, growth);
        longFrames = new RegisteredBufferPool(
                memory, OpenibFrame.mostBytes(transport.queues.maxSendSize()), Device.Access.LOCAL_WRITE, growth);
        creditBuffers = new RegisteredBufferPool(
                memory,
                OpenibConnection.creditBufferSize(specs.size()),
                Device.Access.ALL,
                new RegisteredBufferPool.Growth(growth.step(), growth.step(), Integer.MAX_VALUE));
        for (QueueSpec spec : specs) {
            receivePools.add(new RegisteredBufferPool(
                    memory, OpenibFrame.HEADER + spec.size(), Device.Access.LOCAL_WRITE, growth));
        }
        RegisteredBufferPool.Growth singly = new RegisteredBufferPool.Growth(1, 1, Integer.MAX_VALUE);
        plainRings = new RegisteredBufferPool(
                memory, (long) transport.ringSlots * slotSize(false), Device.Access.ALL, singly);
        checkedRings = new RegisteredBufferPool(
                memory, (long) transport.ringSlots * slotSize(true), Device.Access.ALL, singly);
        queuePairs = new QueuePairFactory(transport.context, port);
        completionQueues = new CompletionQueues(device, specs, settings.get(DataParams.CQ_SIZE));
        ringsLeft = port.defaults().eagerRdma() ? settings.get(DataParams.MAX_EAGER_RDMA) : 0;
    }

    /** The registered bytes that a device needs to talk to one peer. */
    static long startingBytes(Settings settings, ReceiveQueues queues) {
        long bytes = settings.get(DataParams.FREE_LIST_NUM)
                * RegisteredAllocator.stride(
                        3L * OpenibFrame.mostBytes(0) + SHORT_FRAGMENT + queues.eagerLimit() + queues.maxSendSize());
        for (QueueSpec spec : queues.queues()) {
            bytes += RegisteredAllocator.stride(OpenibFrame.HEADER + spec.size())
                    * (spec instanceof QueueSpec.Shared shared ? shared.initial() : spec.buffers());
        }
        return bytes;
    }

    @Hot
    RegisteredBufferPool sendPool(int length) {
        return length <= SHORT_FRAGMENT ? shortFrames : length <= eagerLimit ? eagerFrames : longFrames;
    }

    int maxQueueDepth() {
        return device.info().maxQueueDepth();
    }

    /** Joins the host's XRC domain; false if the device has none. */
    boolean openXrc(XrcDomainFile file) {
        if (xrc == null) {
            int size = transport.context.settings().get(DataParams.CQ_SIZE);
            xrc = XrcDevice.open(file, queuePairs, new CompletionQueues(device, specs, size), transport.resolver);
        }
        return xrc != null;
    }

    RegisteredBuffer takeCreditBuffer() {
        if (creditBuffers.peek() == null) {
            creditBuffers.reserve(1, 1);
        }
        RegisteredBuffer buffer = creditBuffers.take();
        RawMemory.ALL
                .asSlice(buffer.address, OpenibConnection.creditBufferSize(specs.size()))
                .fill((byte) 0);
        return buffer;
    }

    /** Makes the queue pairs of a connection, whose send queues have these depths. */
    Wiring wire(PortPair portPair, int[] depths) {
        Wiring wiring = portPair.usesXrc() ? wireXrc(Objects.requireNonNull(xrc), portPair) : wireRc(portPair, depths);
        polled = completionQueues.all();
        if (!xrcQueues.isEmpty()) {
            polled = Arrays.copyOf(polled, polled.length + 1);
            polled[polled.length - 1] = Objects.requireNonNull(xrc);
        }
        idlePolls = 0;
        return wiring;
    }

    private Wiring wireRc(PortPair portPair, int[] depths) {
        List<RcWiring.Shape> shapes = new ArrayList<>();
        for (int queue = 0; queue < specs.size(); queue++) {
            if (specs.get(queue) instanceof QueueSpec.Shared spec && !sharedByQueue.containsKey(queue)) {
                int most = sharedDepth(spec);
                sharedByQueue.put(
                        queue, new SrqBuffers(device.createSharedQueue(most), most, spec, receivePools.get(queue), 0));
            }
            SrqBuffers shared = sharedByQueue.get(queue);
            shapes.add(
                    shared == null
                            ? new RcWiring.Shape(depths[queue], ownDepth(queue), null)
                            : new RcWiring.Shape(depths[queue], 0, shared.queue));
        }
        return new RcWiring(queuePairs, completionQueues, transport.resolver, portPair, shapes);
    }

    private Wiring wireXrc(XrcDevice domain, PortPair portPair) {
        for (int queue = xrcQueues.size(); queue < specs.size(); queue++) {
            QueueSpec.Shared spec = (QueueSpec.Shared) specs.get(queue);
            int most = sharedDepth(spec);
            xrcQueues.add(new SrqBuffers(
                    domain.addSharedQueue(most), most, spec, receivePools.get(queue), XrcDevice.firstId(queue)));
        }
        return domain.wire(portPair);
    }

    private int sharedDepth(QueueSpec spec) {
        return Math.min(spec.buffers(), device.info().maxSharedDepth());
    }

    private int ownDepth(int queue) {
        return Math.min(specs.get(queue).buffers(), maxQueueDepth());
    }

    /** The buffers that a new queue pair receives into: the shared ones, or new ones of its own. */
    ReceiveBuffers receiveBuffers(PortPair portPair, int queue, WorkQueue queuePair) {
        SrqBuffers shared = portPair.usesXrc() ? xrcQueues.get(queue) : sharedByQueue.get(queue);
        if (shared != null) {
            return shared.buffers;
        }
        ReceiveBuffers own = new ReceiveBuffers((QueuePair) queuePair, specs.get(queue), receivePools.get(queue), 0);
        own.growTo(ownDepth(queue));
        return own;
    }

    private int slotSize(boolean checked) {
        return (int) RegisteredAllocator.stride(
                checked
                        ? OpenibFrame.mostBytes(Math.min(eagerLimit, LONGEST_CHECKED_FRAGMENT))
                        : OpenibFrame.sizeInRing(eagerLimit));
    }

    /** Gives a busy peer a ring, if this device has one left. */
    void offerRing(OpenibConnection connection) {
        if (ringsLeft == 0 || connection.isHalted()) {
            return;
        }
        boolean checked = !connection.ring.queue.queuePair.storesWritesInOrder();
        RegisteredBufferPool pool = checked ? checkedRings : plainRings;
        if (pool.reserve(1, 0) > 0) {
            ringsLeft--;
            transport.counters.rings++;
            connection.path.proc.post(
                    connection.ring.open(pool.take(), transport.ringSlots, slotSize(checked), checked));
            transport.watch(connection.ring);
        }
    }

    void onRingClosed(EagerRdmaChannel ring) {
        ringsLeft++;
        transport.forget(ring);
    }

    void retire(OpenibConnection connection) {
        halted.add(new Halted(connection, System.nanoTime()));
    }

    /** Frees the connections that have halted. That destroys their completions, among them frames that the peer knows to have arrived. */
    int closeRetired(long now) {
        int work = 0;
        if (!halted.isEmpty() && now - halted.element().since > SETTLE_NANOS) {
            work = poll(true);
            while (work < CompletionQueue.BATCH && !halted.isEmpty() && now - halted.element().since > SETTLE_NANOS) {
                halted.remove().connection.close();
            }
        }
        return work;
    }

    @Hot(apart = true)
    int poll(boolean evenIfQuiet) {
        if (idlePolls >= QUIET_POLLS && !evenIfQuiet) {
            return 0;
        }
        int work = 0;
        for (CompletionQueue queue : polled) {
            int count = queue.poll();
            for (int index = 0; index < count; index++) {
                dispatch(queue, index);
            }
            work += count;
        }
        idlePolls = work > 0 ? 0 : Math.min(idlePolls + 1, QUIET_POLLS);
        return work;
    }

    @Inline
    private void dispatch(CompletionQueue queue, int index) {
        SendReceiveChannel channel = channels.get(queue.queuePair(index));
        long id = queue.id(index);
        int status = queue.status(index);
        if (status != CompletionQueue.SUCCESS) {
            onFailure(channel, id, status);
        } else if (SendQueue.isSend(id)) {
            Objects.requireNonNull(channel).queue.retire(id);
            channel.connection.onRoom(channel);
        } else {
            Objects.requireNonNull(channel).onReceive((int) id, queue.length(index));
        }
    }

    /** XRC may report on a connection that has just been closed. */
    @Cold
    private void onFailure(@Nullable SendReceiveChannel channel, long id, int status) {
        if (channel != null && !SendQueue.isSend(id)) {
            channel.onReceiveFailed((int) id);
        }
        if (channel != null && !channel.queue.isHalted()) {
            // If a port has gone down, that is the cause to give.
            device.pollEvents(this);
        }
        if (channel != null && !channel.queue.isHalted()) {
            OpenibEndpoint path = channel.connection.path;
            path.proc.lose(path, CompletionStatus.explain(status), CompletionStatus.mayPass(status));
        }
    }

    @Override
    public void onPortDown(int port) {
        transport.onPortDown(device.info().name() + ":" + port);
    }

    @Override
    public void onPortUp(int port) {
        transport.onPortUp(device.info().name() + ":" + port);
    }

    @Override
    public void onQueuePairError(int queuePair, String event) {
        if (xrc != null) {
            xrc.onQueuePairError(queuePair);
        }
        SendReceiveChannel channel = channels.get(queuePair);
        if (channel != null && !channel.queue.isHalted()) {
            channel.connection.path.lose(new VerbenaException(
                    "the device reported \"" + event + "\"", "Look for the peer's own message, and in dmesg."));
        }
    }

    @Override
    public void onSharedQueueLow(Device.SharedQueue queue) {
        List<SrqBuffers> all = new ArrayList<>(xrcQueues);
        all.addAll(sharedByQueue.values());
        for (SrqBuffers shared : all) {
            if (shared.queue.equals(queue)) {
                transport.counters.sharedQueueGrowths++;
                shared.grow();
            }
        }
    }

    // The device may have acknowledged fragments that it will never report, so no other path could make up for it.
    @Override
    public void onFatal(String event) {
        throw new VerbenaException(
                "The device " + device.info().name() + " of " + transport.context.self() + " reported \"" + event
                        + "\", and messages may have been lost.",
                "Look in dmesg for the driver's reason, and leave the device out with " + PortParams.IF_EXCLUDE + ".");
    }

    void close() {
        device.close();
        memory.free();
    }
}
