package io.verbena.btl.openib.binding;

import static io.verbena.btl.openib.binding.RdmaCore.ibv;
import static io.verbena.btl.openib.binding.VerbsStructs.allocate;
import static io.verbena.btl.openib.binding.VerbsStructs.i32;
import static io.verbena.btl.openib.binding.VerbsStructs.i64;
import static io.verbena.btl.openib.binding.VerbsStructs.put32;
import static io.verbena.btl.openib.binding.VerbsStructs.put64;

import io.verbena.btl.openib.verbs.AddressVector;
import io.verbena.btl.openib.verbs.CompletionQueue;
import io.verbena.btl.openib.verbs.DatagramQueue;
import io.verbena.btl.openib.verbs.Device;
import io.verbena.btl.openib.verbs.DeviceInfo;
import io.verbena.btl.openib.verbs.QueuePair;
import io.verbena.btl.openib.verbs.VerbsException;
import io.verbena.btl.openib.verbs.XrcDomain;
import io.verbena.platform.linux.PosixFile;
import io.verbena.platform.memory.NativeCall;
import java.lang.foreign.Arena;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A {@code struct ibv_context} with its protection domain, and everything that was made in them. */
final class NativeDevice implements Device {
    final long postSend;
    final long postReceive;
    final long sendRequest;
    final long receiveChain;
    final long context;
    final long domain;

    private final Arena arena = Arena.ofShared();

    private final long getEvent = ibv().address("ibv_get_async_event");
    private final long registerMemory = ibv().address("ibv_reg_mr");
    private final long deregisterMemory = ibv().address("ibv_dereg_mr");

    private final DeviceInfo info;
    private final long event;
    private final Set<Long> queuePairs = new HashSet<>();
    private final List<Long> addressHandles = new ArrayList<>();
    private final List<Long> completionQueues = new ArrayList<>();
    private final Map<Long, SharedQueue> sharedQueues = new HashMap<>();
    private final Set<Long> regions = new HashSet<>();
    private @Nullable NativeXrcDomain xrc;

    NativeDevice(String name, long device) {
        NativeCall.prepare(NativeCall.Kind.CALL);
        context = RdmaCore.create(ibv(), "ibv_open_device", device);
        try {
            info = DeviceQuery.of(name, device, context);
            domain = RdmaCore.create(ibv(), "ibv_alloc_pd", context);
        } catch (VerbsException e) {
            ibv().call("ibv_close_device", context);
            throw e;
        }
        RdmaCore.check("fcntl", PosixFile.makeNonBlocking(i32(context + VerbsAbi.IbvContext.ASYNC_FD)));
        postSend = i64(context + VerbsAbi.IbvContext.OPS__POST_SEND);
        postReceive = i64(context + VerbsAbi.IbvContext.OPS__POST_RECV);
        sendRequest = allocate(arena, NativeQueuePair.REQUEST_BYTES);
        receiveChain = allocate(arena, NativeReceiveQueue.CHAIN_BYTES);
        event = allocate(arena, VerbsAbi.IbvAsyncEvent.SIZE);
    }

    @Override
    public DeviceInfo info() {
        return info;
    }

    int remoteAccess() {
        return VerbsAbi.IBV_ACCESS_REMOTE_READ
                | VerbsAbi.IBV_ACCESS_REMOTE_WRITE
                | (info.atomics() ? VerbsAbi.IBV_ACCESS_REMOTE_ATOMIC : 0);
    }

    @Override
    public @Nullable Region register(long address, long length, Access access) {
        int flags = switch (access) {
            case LOCAL_WRITE -> VerbsAbi.IBV_ACCESS_LOCAL_WRITE;
            case REMOTE_READ -> VerbsAbi.IBV_ACCESS_REMOTE_READ;
            case ALL -> VerbsAbi.IBV_ACCESS_LOCAL_WRITE | remoteAccess();
        };
        long region = NativeCall.call(registerMemory, domain, address, length, flags, 0, 0);
        if (region == 0) {
            return null;
        }
        regions.add(region);
        return new NativeRegion(this, region, i32(region + VerbsAbi.IbvMr.LKEY), i32(region + VerbsAbi.IbvMr.RKEY));
    }

    private record NativeRegion(NativeDevice device, long pointer, int localKey, int remoteKey) implements Region {
        @Override
        public void close() {
            if (device.regions.remove(pointer)) {
                RdmaCore.check("ibv_dereg_mr", (int) NativeCall.call(device.deregisterMemory, pointer, 0, 0, 0, 0, 0));
            }
        }
    }

    @Override
    public CompletionQueue createCompletionQueue(int entries) {
        long queue = RdmaCore.create(ibv(), "ibv_create_cq", context, entries, 0, 0, 0);
        completionQueues.add(queue);
        return new NativeCompletionQueue(context, queue, arena);
    }

    @Override
    public SharedQueue createSharedQueue(int buffers) {
        try (Arena call = Arena.ofConfined()) {
            long attributes = allocate(call, VerbsAbi.IbvSrqInitAttr.SIZE);
            put32(attributes + VerbsAbi.IbvSrqInitAttr.ATTR__MAX_WR, buffers);
            put32(attributes + VerbsAbi.IbvSrqInitAttr.ATTR__MAX_SGE, 1);
            return adoptSharedQueue(RdmaCore.create(ibv(), "ibv_create_srq", domain, attributes), 0);
        }
    }

    XrcDomain.NumberedQueue adoptSharedQueue(long pointer, int number) {
        NativeSharedQueue queue = new NativeSharedQueue(
                pointer, i64(context + VerbsAbi.IbvContext.OPS__POST_SRQ_RECV), receiveChain, number);
        sharedQueues.put(pointer, queue);
        return queue;
    }

    private static final class NativeSharedQueue extends NativeReceiveQueue implements XrcDomain.NumberedQueue {
        private final int number;

        NativeSharedQueue(long pointer, long postReceive, long chain, int number) {
            super(pointer, postReceive, chain);
            this.number = number;
        }

        @Override
        public int number() {
            return number;
        }

        @Override
        public void armLimit(int buffers) {
            try (Arena call = Arena.ofConfined()) {
                long attributes = allocate(call, VerbsAbi.IbvSrqAttr.SIZE);
                put32(attributes + VerbsAbi.IbvSrqAttr.SRQ_LIMIT, buffers);
                RdmaCore.run(ibv(), "ibv_modify_srq", pointer, attributes, VerbsAbi.IBV_SRQ_LIMIT);
            }
        }
    }

    @Override
    public QueuePair createQueuePair(QueuePair.InitAttributes init) {
        return create(init, VerbsAbi.IBV_QPT_RC);
    }

    @Override
    public DatagramQueue createDatagramQueue(int port, int pkeyIndex, CompletionQueue completions, int depth) {
        return create(
                new QueuePair.InitAttributes(port, pkeyIndex, completions, null, depth, depth, 0), VerbsAbi.IBV_QPT_UD);
    }

    @Override
    public @Nullable XrcDomain openXrcDomain(int descriptor) {
        xrc = DeviceQuery.hasXrc(context) ? new NativeXrcDomain(this, descriptor) : null;
        return xrc;
    }

    NativeQueuePair create(QueuePair.InitAttributes init, int type) {
        try (Arena call = Arena.ofConfined()) {
            long attributes = allocate(call, VerbsAbi.IbvQpInitAttr.SIZE);
            long completions = ((NativeCompletionQueue) init.completions()).pointer;
            put64(attributes + VerbsAbi.IbvQpInitAttr.SEND_CQ, completions);
            put64(attributes + VerbsAbi.IbvQpInitAttr.RECV_CQ, completions);
            if (init.shared() instanceof NativeSharedQueue shared) {
                put64(attributes + VerbsAbi.IbvQpInitAttr.SRQ, shared.pointer);
            } else if (type != VerbsAbi.IBV_QPT_XRC_SEND) {
                put32(attributes + VerbsAbi.IbvQpInitAttr.CAP__MAX_RECV_WR, init.receiveDepth());
                put32(attributes + VerbsAbi.IbvQpInitAttr.CAP__MAX_RECV_SGE, 1);
            }
            put32(attributes + VerbsAbi.IbvQpInitAttr.CAP__MAX_SEND_WR, init.sendDepth());
            put32(attributes + VerbsAbi.IbvQpInitAttr.CAP__MAX_SEND_SGE, 1);
            put32(attributes + VerbsAbi.IbvQpInitAttr.CAP__MAX_INLINE_DATA, init.maxInline());
            put32(attributes + VerbsAbi.IbvQpInitAttr.QP_TYPE, type);
            NativeQueuePair queuePair =
                    adoptQueuePair(RdmaCore.create(ibv(), "ibv_create_qp", domain, attributes), type);
            queuePair.initialize(init.port(), init.pkeyIndex());
            return queuePair;
        }
    }

    NativeQueuePair adoptQueuePair(long pointer, int type) {
        queuePairs.add(pointer);
        return new NativeQueuePair(this, pointer, type);
    }

    void destroyQueuePair(long pointer) {
        if (queuePairs.remove(pointer)) {
            ibv().call("ibv_destroy_qp", pointer);
        }
    }

    long createAddressHandle(AddressVector route) {
        try (Arena call = Arena.ofConfined()) {
            long attributes = allocate(call, VerbsAbi.IbvAhAttr.SIZE);
            VerbsAttributes.putRoute(attributes, route);
            long handle = RdmaCore.create(ibv(), "ibv_create_ah", domain, attributes);
            addressHandles.add(handle);
            return handle;
        }
    }

    @Override
    public void pollEvents(Events events) {
        while ((int) NativeCall.call(getEvent, context, event, 0, 0, 0, 0) == 0) {
            int type = i32(event + VerbsAbi.IbvAsyncEvent.EVENT_TYPE);
            long element = event + VerbsAbi.IbvAsyncEvent.ELEMENT;
            ibv().call("ibv_ack_async_event", event);
            switch (type) {
                case VerbsAbi.IBV_EVENT_PORT_ERR -> events.onPortDown(i32(element));
                case VerbsAbi.IBV_EVENT_PORT_ACTIVE -> events.onPortUp(i32(element));
                case VerbsAbi.IBV_EVENT_QP_FATAL, VerbsAbi.IBV_EVENT_QP_REQ_ERR, VerbsAbi.IBV_EVENT_QP_ACCESS_ERR ->
                    events.onQueuePairError(
                            i32(i64(element) + VerbsAbi.IbvQp.QP_NUM), ibv().string("ibv_event_type_str", type));
                case VerbsAbi.IBV_EVENT_SRQ_LIMIT_REACHED ->
                    events.onSharedQueueLow(Objects.requireNonNull(sharedQueues.get(i64(element))));
                case VerbsAbi.IBV_EVENT_DEVICE_FATAL, VerbsAbi.IBV_EVENT_CQ_ERR, VerbsAbi.IBV_EVENT_SRQ_ERR ->
                    events.onFatal(ibv().string("ibv_event_type_str", type));
                default -> {}
            }
        }
    }

    // Each kind goes before those that it uses. The kernel frees whatever a failed call leaves, with the context.
    @Override
    public void close() {
        for (long queuePair : queuePairs) {
            ibv().call("ibv_destroy_qp", queuePair);
        }
        for (long handle : addressHandles) {
            ibv().call("ibv_destroy_ah", handle);
        }
        for (long queue : sharedQueues.keySet()) {
            ibv().call("ibv_destroy_srq", queue);
        }
        if (xrc != null) {
            xrc.close();
        }
        for (long queue : completionQueues) {
            ibv().call("ibv_destroy_cq", queue);
        }
        for (long region : regions) {
            ibv().call("ibv_dereg_mr", region);
        }
        regions.clear();
        ibv().call("ibv_dealloc_pd", domain);
        ibv().call("ibv_close_device", context);
        arena.close();
    }
}
