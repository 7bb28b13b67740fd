package io.verbena.btl.openib.transport;

import io.verbena.btl.openib.config.DataParams;
import io.verbena.btl.openib.config.PortParams;
import io.verbena.btl.openib.config.QueueSpec;
import io.verbena.btl.openib.config.ReceiveQueues;
import io.verbena.btl.openib.memory.LockedMemory;
import io.verbena.btl.openib.memory.RegisteredAllocator;
import io.verbena.btl.openib.memory.RegisteredBuffer;
import io.verbena.btl.openib.memory.RegisteredBufferPool;
import io.verbena.btl.openib.select.LocalPort;
import io.verbena.btl.openib.verbs.CompletionQueue;
import io.verbena.btl.openib.verbs.CompletionStatus;
import io.verbena.btl.openib.verbs.Device;
import io.verbena.btl.openib.verbs.QueuePair;
import io.verbena.btl.openib.verbs.VerbsException;
import io.verbena.mca.Settings;
import io.verbena.mca.VerbenaException;
import io.verbena.platform.jit.Hot;
import io.verbena.platform.jit.Inline;
import io.verbena.spi.rcache.RegistrationCache;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** What the modules of one device share: completion queues, shared receive queues, buffers and registrations. */
final class Hca implements Device.Events {
    /** Short fragments have buffers of their own, so that those awaiting a completion hold little memory. */
    private static final int SHORT_FRAGMENT = 256;

    /** A device with nothing to report for this many polls is then looked at in only some of them. */
    private static final int QUIET_POLLS = 4096;

    private static final int LEAST_INLINE = 16;

    final Device device;
    final RegisteredAllocator memory;
    final RegistrationCache cache;

    private final OpenibTransport transport;
    private final List<QueueSpec> specs;
    private final int eagerLimit;
    private final RegisteredBufferPool shortFrames;
    private final RegisteredBufferPool eagerFrames;
    private final RegisteredBufferPool longFrames;
    private final RegisteredBufferPool creditBuffers;
    private final List<RegisteredBufferPool> receivePools = new ArrayList<>();
    private final Map<Integer, SrqBuffers> sharedByQueue = new HashMap<>();
    private final QueuePairTable channels = new QueuePairTable();
    private CompletionQueue[] completionQueues = {};
    private int nextCompletionQueueSize;
    private int unreservedCompletions;
    private int maxInline;
    private int ringsLeft;
    private int idlePolls;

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
                memory, OpenibFrame.sizeInRing(SHORT_FRAGMENT), Device.Access.LOCAL_WRITE, growth);
        eagerFrames =
                new RegisteredBufferPool(memory, OpenibFrame.sizeInRing(eagerLimit), Device.Access.LOCAL_WRITE, growth);
        longFrames = new RegisteredBufferPool(
                memory, OpenibFrame.sizeInRing(transport.queues.maxSendSize()), Device.Access.LOCAL_WRITE, growth);
        creditBuffers = new RegisteredBufferPool(
                memory,
                OpenibConnection.creditBufferSize(specs.size()),
                Device.Access.ALL,
                new RegisteredBufferPool.Growth(growth.step(), growth.step(), Integer.MAX_VALUE));
        for (QueueSpec spec : specs) {
            receivePools.add(new RegisteredBufferPool(
                    memory, OpenibFrame.HEADER + spec.size(), Device.Access.LOCAL_WRITE, growth));
        }
        nextCompletionQueueSize = settings.get(DataParams.CQ_SIZE);
        maxInline = port.defaults().maxInline();
        ringsLeft = port.defaults().eagerRdma() ? settings.get(DataParams.MAX_EAGER_RDMA) : 0;
    }

    /** The registered bytes that a device needs to talk to one peer. */
    static long startingBytes(Settings settings, ReceiveQueues queues) {
        long bytes = settings.get(DataParams.FREE_LIST_NUM)
                * RegisteredAllocator.stride(
                        3L * OpenibFrame.sizeInRing(0) + SHORT_FRAGMENT + queues.eagerLimit() + queues.maxSendSize());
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

    /** What the latest queue pair was made with. */
    int maxInline() {
        return maxInline;
    }

    RegisteredBuffer takeCreditBuffer() {
        if (creditBuffers.peek() == null) {
            creditBuffers.reserve(1, 1);
        }
        return creditBuffers.take();
    }

    /**
     * A completion queue with room for a new connection's entries. Overflow is fatal and not every device can resize, so a
     * full one gets a successor. Each has room for all the shared buffers, which any of its queue pairs may take.
     */
    CompletionQueue reserveCompletions(int entries) {
        if (entries > unreservedCompletions) {
            int shared = 0;
            for (QueueSpec spec : specs) {
                shared += spec instanceof QueueSpec.Shared ? spec.buffers() : 0;
            }
            int most = device.info().maxCompletions();
            if (shared + entries > most) {
                throw new VerbenaException(
                        DataParams.RECEIVE_QUEUES + " needs " + (shared + entries) + " completions, but "
                                + device.info().name() + " holds at most " + most + ".",
                        "Ask for fewer buffers.");
            }
            int size = Math.clamp(nextCompletionQueueSize, shared + entries, most);
            CompletionQueue added = device.createCompletionQueue(size);
            completionQueues = Arrays.copyOf(completionQueues, completionQueues.length + 1);
            completionQueues[completionQueues.length - 1] = added;
            unreservedCompletions = size - shared;
            nextCompletionQueueSize = 4 * size;
        }
        unreservedCompletions -= entries;
        idlePolls = 0;
        return completionQueues[completionQueues.length - 1];
    }

    /** A device tells its inline limit only by refusing more. */
    QueuePair createQueuePair(LocalPort port, CompletionQueue completions, int queue, int sendDepth) {
        QueueSpec spec = specs.get(queue);
        if (spec instanceof QueueSpec.Shared shared && !sharedByQueue.containsKey(queue)) {
            sharedByQueue.put(queue, new SrqBuffers(device, shared, receivePools.get(queue)));
        }
        SrqBuffers shared = sharedByQueue.get(queue);
        for (int inline = maxInline; ; inline = inline <= LEAST_INLINE ? 0 : inline / 2) {
            try {
                QueuePair made = device.createQueuePair(new QueuePair.InitAttributes(
                        port.info().number(),
                        port.pkeyIndex(),
                        completions,
                        shared == null ? null : shared.queue,
                        sendDepth,
                        Math.min(spec.buffers(), maxQueueDepth()),
                        inline));
                maxInline = inline;
                return made;
            } catch (VerbsException e) {
                if (inline == 0) {
                    throw e;
                }
            }
        }
    }

    /** The buffers that a new queue pair receives into: the shared ones, or new ones of its own. */
    ReceiveBuffers receiveBuffers(int queue, QueuePair queuePair) {
        SrqBuffers shared = sharedByQueue.get(queue);
        if (shared != null) {
            return shared.buffers;
        }
        ReceiveBuffers own = new ReceiveBuffers(queuePair, specs.get(queue), receivePools.get(queue));
        own.growTo(Math.min(specs.get(queue).buffers(), maxQueueDepth()));
        return own;
    }

    void addChannel(int queuePair, SendReceiveChannel channel) {
        channels.put(queuePair, channel);
    }

    /** Gives a busy peer a ring, if this device has one left. */
    void offerRing(OpenibConnection connection) {
        if (ringsLeft == 0 || connection.path.isLost()) {
            return;
        }
        int slotSize = (int) RegisteredAllocator.stride(OpenibFrame.sizeInRing(eagerLimit));
        RegisteredBuffer slots = memory.allocate((long) transport.ringSlots * slotSize, Device.Access.ALL);
        if (slots != null) {
            ringsLeft--;
            transport.counters.rings++;
            connection.path.proc.post(
                    connection.ring.open(slots, transport.ringSlots, slotSize, connection.path.index));
            transport.watch(connection.ring);
        }
    }

    @Hot(apart = true)
    int poll(boolean evenIfQuiet) {
        if (idlePolls >= QUIET_POLLS && !evenIfQuiet) {
            return 0;
        }
        int work = 0;
        for (CompletionQueue queue : completionQueues) {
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
        SendReceiveChannel channel = Objects.requireNonNull(channels.get(queue.queuePair(index)));
        long id = queue.id(index);
        int status = queue.status(index);
        if (status != CompletionQueue.SUCCESS) {
            if (!SendQueue.isSend(id)) {
                channel.onReceiveFailed((int) id);
            }
            if (!channel.queue.isHalted()) {
                // If a port has gone down, that is the cause to give.
                device.pollEvents(this);
                channel.connection.path.lose(CompletionStatus.explain(status));
            }
        } else if (SendQueue.isSend(id)) {
            channel.queue.retire(id);
            channel.connection.onRoom(channel);
        } else {
            channel.onReceive((int) id, queue.length(index));
        }
    }

    @Override
    public void onPortDown(int port) {
        transport.onPortDown(device.info().name() + ":" + port);
    }

    @Override
    public void onQueuePairError(int queuePair, String event) {
        SendReceiveChannel channel = channels.get(queuePair);
        if (channel != null) {
            channel.connection.path.lose(new VerbenaException(
                    "the device reported \"" + event + "\"", "Look for the peer's own message, and in dmesg."));
        }
    }

    @Override
    public void onSharedQueueLow(Device.SharedQueue queue) {
        for (SrqBuffers shared : sharedByQueue.values()) {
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
