package io.verbena.btl.openib.binding;

import static io.verbena.btl.openib.binding.RdmaCore.ibv;
import static io.verbena.btl.openib.binding.VerbsStructs.allocate;
import static io.verbena.btl.openib.binding.VerbsStructs.bigEndian;
import static io.verbena.btl.openib.binding.VerbsStructs.i32;
import static io.verbena.btl.openib.binding.VerbsStructs.i64;
import static io.verbena.btl.openib.binding.VerbsStructs.put32;
import static io.verbena.btl.openib.binding.VerbsStructs.put64;
import static io.verbena.btl.openib.binding.VerbsStructs.put8;
import static io.verbena.btl.openib.binding.VerbsStructs.u8;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import io.verbena.btl.openib.verbs.ConnectionManager;
import io.verbena.btl.openib.verbs.QueuePair;
import io.verbena.btl.openib.verbs.VerbsException;
import io.verbena.platform.linux.NativeLibrary;
import io.verbena.platform.linux.NativeSocket;
import io.verbena.platform.linux.PosixFile;
import io.verbena.platform.memory.NativeCall;
import java.lang.foreign.Arena;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One rdmacm event channel. The queue pairs are our own and not librdmacm's, so that they share protection domains and
 * registrations with the other connection method; rdmacm supplies the attributes that move them from state to state.
 */
final class NativeConnectionManager implements ConnectionManager {
    private static final int RESOLVE_MILLIS = 30_000;
    private static final int BACKLOG = 4096;

    private final NativeLibrary cm = RdmaCore.rdmacm();
    private final long channel = RdmaCore.create(cm, "rdma_create_event_channel");
    private final long getEvent = cm.address("rdma_get_cm_event");
    private final Arena arena = Arena.ofShared();
    private final long result = allocate(arena, Long.BYTES);
    private final Map<Long, Listener> listeners = new HashMap<>();
    private final Map<Long, End> ends = new HashMap<>();
    private final IdentityHashMap<QueuePair, Long> ids = new IdentityHashMap<>();

    /** What each of our requests will say, until it has been accepted. */
    private final Map<Long, byte[]> requests = new HashMap<>();

    NativeConnectionManager() {
        RdmaCore.check("fcntl", PosixFile.makeNonBlocking(i32(channel + VerbsAbi.RdmaEventChannel.FD)));
    }

    @Override
    public int listen(InetAddress address, Listener listener) {
        long id = createId();
        listeners.put(id, listener);
        RdmaCore.run(cm, "rdma_bind_addr", id, NativeSocket.sockaddr(address, 0));
        RdmaCore.run(cm, "rdma_listen", id, BACKLOG);
        return ByteBuffer.allocate(2)
                .order(ByteOrder.nativeOrder())
                .putShort((short) cm.call("rdma_get_src_port", id))
                .order(ByteOrder.BIG_ENDIAN)
                .getChar(0);
    }

    @Override
    public void connect(InetAddress from, InetSocketAddress to, End end, byte[] privateData) {
        long id = createId();
        ends.put(id, end);
        ids.put(end.queuePair(), id);
        requests.put(id, privateData);
        RdmaCore.run(
                cm,
                "rdma_resolve_addr",
                id,
                NativeSocket.sockaddr(from, 0),
                NativeSocket.sockaddr(to.getAddress(), to.getPort()),
                RESOLVE_MILLIS);
    }

    @Override
    public void release(QueuePair queuePair) {
        Long id = ids.get(queuePair);
        if (id != null) {
            destroy(id);
        }
    }

    private long createId() {
        RdmaCore.run(cm, "rdma_create_id", channel, result, 0, VerbsAbi.RDMA_PS_TCP);
        return i64(result);
    }

    @Override
    public int poll() {
        int handled = 0;
        for (; (int) NativeCall.call(getEvent, channel, result, 0, 0, 0, 0) == 0; handled++) {
            long event = i64(result);
            long id = i64(event + VerbsAbi.RdmaCmEvent.ID);
            long listenId = i64(event + VerbsAbi.RdmaCmEvent.LISTEN_ID);
            int type = i32(event + VerbsAbi.RdmaCmEvent.EVENT);
            int status = i32(event + VerbsAbi.RdmaCmEvent.STATUS);
            long data = i64(event + VerbsAbi.RdmaCmEvent.PARAM__CONN__PRIVATE_DATA);
            byte[] privateData =
                    new byte[data == 0 ? 0 : u8(event + VerbsAbi.RdmaCmEvent.PARAM__CONN__PRIVATE_DATA_LEN)];
            bigEndian(data, privateData.length).get(privateData);
            // An id cannot be destroyed while one of its events is unacknowledged.
            cm.call("rdma_ack_cm_event", event);
            try {
                if (type == VerbsAbi.RDMA_CM_EVENT_CONNECT_REQUEST) {
                    answer(id, Objects.requireNonNull(listeners.get(listenId)).onRequest(privateData));
                } else if (ends.containsKey(id)) {
                    advance(id, ends.get(id), type, status, privateData);
                }
            } catch (VerbsException e) {
                end(id, e.what());
            }
        }
        return handled;
    }

    private void answer(long id, @Nullable Reply reply) {
        if (reply == null) {
            cm.call("rdma_reject", id, 0, 0);
            cm.call("rdma_destroy_id", id);
            return;
        }
        ends.put(id, reply.end());
        ids.put(reply.end().queuePair(), id);
        makeReady(id, reply.end());
        try (Arena call = Arena.ofConfined()) {
            RdmaCore.run(cm, "rdma_accept", id, parameters(call, reply.end(), reply.privateData()));
        }
    }

    private void advance(long id, End end, int type, int status, byte[] privateData) {
        switch (type) {
            case VerbsAbi.RDMA_CM_EVENT_ADDR_RESOLVED -> RdmaCore.run(cm, "rdma_resolve_route", id, RESOLVE_MILLIS);
            case VerbsAbi.RDMA_CM_EVENT_ROUTE_RESOLVED -> {
                try (Arena call = Arena.ofConfined()) {
                    RdmaCore.run(
                            cm, "rdma_connect", id, parameters(call, end, Objects.requireNonNull(requests.get(id))));
                }
            }
            case VerbsAbi.RDMA_CM_EVENT_CONNECT_RESPONSE -> {
                makeReady(id, end);
                RdmaCore.run(cm, "rdma_establish", id);
                requests.remove(id);
                end.observer().onAccepted(privateData);
            }
            case VerbsAbi.RDMA_CM_EVENT_ESTABLISHED -> {
                // On iWARP the kernel readies the queue pair, and the reply comes with this event.
                if (requests.remove(id) != null) {
                    end.observer().onAccepted(privateData);
                }
            }
            case VerbsAbi.RDMA_CM_EVENT_ADDR_CHANGE, VerbsAbi.RDMA_CM_EVENT_TIMEWAIT_EXIT -> {}
            default -> end(id, "rdmacm reported " + cm.string("rdma_event_str", type) + " (status " + status + ")");
        }
    }

    private void end(long id, String why) {
        End end = destroy(id);
        if (end != null) {
            end.observer().onEnded(why);
        }
    }

    private @Nullable End destroy(long id) {
        requests.remove(id);
        End end = ends.remove(id);
        if (end != null) {
            ids.remove(end.queuePair());
        }
        cm.call("rdma_destroy_id", id);
        return end;
    }

    private void makeReady(long id, End end) {
        NativeQueuePair queuePair = (NativeQueuePair) end.queuePair();
        for (int state : new int[] {VerbsAbi.IBV_QPS_INIT, VerbsAbi.IBV_QPS_RTR, VerbsAbi.IBV_QPS_RTS}) {
            try (Arena call = Arena.ofConfined()) {
                long attributes = allocate(call, VerbsAbi.IbvQpAttr.SIZE);
                put32(attributes + VerbsAbi.IbvQpAttr.QP_STATE, state);
                RdmaCore.run(cm, "rdma_init_qp_attr", id, attributes, result);
                int routeMtu = i32(attributes + VerbsAbi.IbvQpAttr.PATH_MTU);
                VerbsAttributes.putReliability(attributes, end.reliability());
                put32(
                        attributes + VerbsAbi.IbvQpAttr.PATH_MTU,
                        Math.min(routeMtu, i32(attributes + VerbsAbi.IbvQpAttr.PATH_MTU)));
                put32(attributes + VerbsAbi.IbvQpAttr.QP_ACCESS_FLAGS, queuePair.remoteAccess());
                if (end.serviceLevel() >= 0) {
                    put8(attributes + VerbsAbi.IbvQpAttr.AH_ATTR + VerbsAbi.IbvAhAttr.SL, end.serviceLevel());
                }
                RdmaCore.run(ibv(), "ibv_modify_qp", queuePair.pointer, attributes, i32(result));
            }
        }
    }

    private static long parameters(Arena call, End end, byte[] privateData) {
        long parameters = allocate(call, VerbsAbi.RdmaConnParam.SIZE);
        put64(
                parameters + VerbsAbi.RdmaConnParam.PRIVATE_DATA,
                call.allocateFrom(JAVA_BYTE, privateData).address());
        put8(parameters + VerbsAbi.RdmaConnParam.PRIVATE_DATA_LEN, privateData.length);
        put8(
                parameters + VerbsAbi.RdmaConnParam.RESPONDER_RESOURCES,
                end.reliability().readDepth());
        put8(
                parameters + VerbsAbi.RdmaConnParam.INITIATOR_DEPTH,
                end.reliability().readDepth());
        put8(parameters + VerbsAbi.RdmaConnParam.RETRY_COUNT, end.reliability().retries());
        put8(
                parameters + VerbsAbi.RdmaConnParam.RNR_RETRY_COUNT,
                end.reliability().rnrRetries());
        put32(parameters + VerbsAbi.RdmaConnParam.QP_NUM, end.queuePair().number());
        return parameters;
    }

    @Override
    public void close() {
        for (long id : ends.keySet()) {
            cm.call("rdma_destroy_id", id);
        }
        for (long id : listeners.keySet()) {
            cm.call("rdma_destroy_id", id);
        }
        cm.call("rdma_destroy_event_channel", channel);
        arena.close();
    }
}
