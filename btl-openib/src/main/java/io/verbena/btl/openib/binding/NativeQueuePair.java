package io.verbena.btl.openib.binding;

import static io.verbena.btl.openib.binding.RdmaCore.ibv;
import static io.verbena.btl.openib.binding.VerbsStructs.allocate;
import static io.verbena.btl.openib.binding.VerbsStructs.i32;
import static io.verbena.btl.openib.binding.VerbsStructs.put16;
import static io.verbena.btl.openib.binding.VerbsStructs.put32;
import static io.verbena.btl.openib.binding.VerbsStructs.put64;
import static io.verbena.btl.openib.binding.VerbsStructs.put8;

import io.verbena.btl.openib.verbs.AddressVector;
import io.verbena.btl.openib.verbs.DatagramQueue;
import io.verbena.btl.openib.verbs.XrcDomain;
import io.verbena.platform.jit.Hot;
import java.lang.foreign.Arena;
import java.util.NoSuchElementException;

/** A {@code struct ibv_qp}, of any type. A device's queue pairs fill in one request in turn. */
final class NativeQueuePair extends NativeReceiveQueue implements DatagramQueue, XrcDomain.Initiator, XrcDomain.Target {
    /** The request, its buffer, and the word in which a failed request is returned. */
    static final int REQUEST_BYTES = VerbsAbi.IbvSendWr.SIZE + VerbsAbi.IbvSge.SIZE + Long.BYTES;

    /** Any number does, if all our datagram queues have it and its top bit, which needs privileges, is clear. */
    private static final int QKEY = 0x56524241;

    private final NativeDevice device;
    private final long postSend;
    private final long request;
    private final int type;
    private int port;
    private int pkeyIndex;

    NativeQueuePair(NativeDevice device, long pointer, int type) {
        super(pointer, device.postReceive, device.receiveChain);
        this.device = device;
        this.type = type;
        postSend = device.postSend;
        request = device.sendRequest;
        put64(request + VerbsAbi.IbvSendWr.SG_LIST, request + VerbsAbi.IbvSendWr.SIZE);
        put32(request + VerbsAbi.IbvSendWr.NUM_SGE, 1);
    }

    int remoteAccess() {
        return device.remoteAccess();
    }

    void initialize(int port, int pkeyIndex) {
        this.port = port;
        this.pkeyIndex = pkeyIndex;
        boolean datagrams = type == VerbsAbi.IBV_QPT_UD;
        try (Arena arena = Arena.ofConfined()) {
            long attributes = allocate(arena, VerbsAbi.IbvQpAttr.SIZE);
            put8(attributes + VerbsAbi.IbvQpAttr.PORT_NUM, port);
            put16(attributes + VerbsAbi.IbvQpAttr.PKEY_INDEX, pkeyIndex);
            put32(attributes + VerbsAbi.IbvQpAttr.QKEY, QKEY);
            put32(attributes + VerbsAbi.IbvQpAttr.QP_ACCESS_FLAGS, remoteAccess());
            moveTo(
                    VerbsAbi.IBV_QPS_INIT,
                    attributes,
                    VerbsAbi.IBV_QP_PORT
                            | VerbsAbi.IBV_QP_PKEY_INDEX
                            | (datagrams ? VerbsAbi.IBV_QP_QKEY : VerbsAbi.IBV_QP_ACCESS_FLAGS));
            if (datagrams) {
                moveTo(VerbsAbi.IBV_QPS_RTR, attributes, 0);
                moveTo(VerbsAbi.IBV_QPS_RTS, attributes, VerbsAbi.IBV_QP_SQ_PSN);
            }
        }
    }

    @Override
    public void reset() {
        try (Arena arena = Arena.ofConfined()) {
            moveTo(VerbsAbi.IBV_QPS_RESET, allocate(arena, VerbsAbi.IbvQpAttr.SIZE), 0);
        }
        initialize(port, pkeyIndex);
    }

    @Override
    public int number() {
        return i32(pointer + VerbsAbi.IbvQp.QP_NUM);
    }

    @Override
    public void connect(AddressVector route, int remoteNumber, int firstPacket, Reliability reliability) {
        try (Arena arena = Arena.ofConfined()) {
            long attributes = allocate(arena, VerbsAbi.IbvQpAttr.SIZE);
            VerbsAttributes.putRoute(attributes + VerbsAbi.IbvQpAttr.AH_ATTR, route);
            VerbsAttributes.putReliability(attributes, reliability);
            put32(attributes + VerbsAbi.IbvQpAttr.DEST_QP_NUM, remoteNumber);
            put32(attributes + VerbsAbi.IbvQpAttr.RQ_PSN, firstPacket);
            put32(attributes + VerbsAbi.IbvQpAttr.SQ_PSN, firstPacket);
            // Each half of an XRC connection refuses the attributes of the other.
            int ofResponder = type == VerbsAbi.IBV_QPT_XRC_SEND
                    ? 0
                    : VerbsAbi.IBV_QP_MAX_DEST_RD_ATOMIC | VerbsAbi.IBV_QP_MIN_RNR_TIMER;
            int ofRequester = type == VerbsAbi.IBV_QPT_XRC_RECV
                    ? 0
                    : VerbsAbi.IBV_QP_RETRY_CNT | VerbsAbi.IBV_QP_RNR_RETRY | VerbsAbi.IBV_QP_MAX_QP_RD_ATOMIC;
            moveTo(
                    VerbsAbi.IBV_QPS_RTR,
                    attributes,
                    VerbsAbi.IBV_QP_AV
                            | VerbsAbi.IBV_QP_PATH_MTU
                            | VerbsAbi.IBV_QP_DEST_QPN
                            | VerbsAbi.IBV_QP_RQ_PSN
                            | ofResponder);
            moveTo(VerbsAbi.IBV_QPS_RTS, attributes, VerbsAbi.IBV_QP_TIMEOUT | VerbsAbi.IBV_QP_SQ_PSN | ofRequester);
        }
    }

    private void moveTo(int state, long attributes, int mask) {
        put32(attributes + VerbsAbi.IbvQpAttr.QP_STATE, state);
        RdmaCore.run(ibv(), "ibv_modify_qp", pointer, attributes, VerbsAbi.IBV_QP_STATE | mask);
    }

    @Override
    public void halt() {
        try (Arena arena = Arena.ofConfined()) {
            long attributes = allocate(arena, VerbsAbi.IbvQpAttr.SIZE);
            put32(attributes + VerbsAbi.IbvQpAttr.QP_STATE, VerbsAbi.IBV_QPS_ERR);
            // Only a device that has stopped altogether refuses this.
            ibv().call("ibv_modify_qp", pointer, attributes, VerbsAbi.IBV_QP_STATE);
        }
    }

    @Override
    public boolean storesWritesInOrder() {
        try {
            return (int) ibv().call("ibv_query_qp_data_in_order", pointer, VerbsAbi.IBV_WR_RDMA_WRITE, 0) == 1;
        } catch (NoSuchElementException olderLibrary) {
            return false;
        }
    }

    @Override
    public void close() {
        device.destroyQueuePair(pointer);
    }

    @Override
    public void aimAtQueue(int number) {
        put32(request + VerbsAbi.IbvSendWr.QP_TYPE__XRC__REMOTE_SRQN, number);
    }

    @Override
    @Hot
    public void send(long id, long address, int length, int localKey, int flags) {
        post(VerbsAbi.IBV_WR_SEND, id, address, length, localKey, flags);
    }

    @Override
    public void send(long id, long address, int length, int localKey, long resolvedRoute, int remoteNumber) {
        put64(request + VerbsAbi.IbvSendWr.WR__UD__AH, resolvedRoute);
        put32(request + VerbsAbi.IbvSendWr.WR__UD__REMOTE_QPN, remoteNumber);
        put32(request + VerbsAbi.IbvSendWr.WR__UD__REMOTE_QKEY, QKEY);
        post(VerbsAbi.IBV_WR_SEND, id, address, length, localKey, SIGNALED);
    }

    @Override
    public long resolve(AddressVector route) {
        return device.createAddressHandle(route);
    }

    @Override
    @Hot(apart = true)
    public void write(long id, long address, int length, int localKey, long remoteAddress, int remoteKey, int flags) {
        aimAt(remoteAddress, remoteKey);
        post(VerbsAbi.IBV_WR_RDMA_WRITE, id, address, length, localKey, flags);
    }

    @Override
    public void read(long id, long address, int length, int localKey, long remoteAddress, int remoteKey) {
        aimAt(remoteAddress, remoteKey);
        post(VerbsAbi.IBV_WR_RDMA_READ, id, address, length, localKey, SIGNALED);
    }

    @Override
    public void fetchAndAdd(long id, long address, int localKey, long remoteAddress, int remoteKey, long addend) {
        aimAtomicAt(remoteAddress, remoteKey, addend, 0);
        post(VerbsAbi.IBV_WR_ATOMIC_FETCH_AND_ADD, id, address, Long.BYTES, localKey, SIGNALED);
    }

    @Override
    public void compareAndSwap(
            long id, long address, int localKey, long remoteAddress, int remoteKey, long expected, long value) {
        aimAtomicAt(remoteAddress, remoteKey, expected, value);
        post(VerbsAbi.IBV_WR_ATOMIC_CMP_AND_SWP, id, address, Long.BYTES, localKey, SIGNALED);
    }

    private void aimAt(long remoteAddress, int remoteKey) {
        put64(request + VerbsAbi.IbvSendWr.WR__RDMA__REMOTE_ADDR, remoteAddress);
        put32(request + VerbsAbi.IbvSendWr.WR__RDMA__RKEY, remoteKey);
    }

    private void aimAtomicAt(long remoteAddress, int remoteKey, long compareOrAdd, long swap) {
        put64(request + VerbsAbi.IbvSendWr.WR__ATOMIC__REMOTE_ADDR, remoteAddress);
        put64(request + VerbsAbi.IbvSendWr.WR__ATOMIC__COMPARE_ADD, compareOrAdd);
        put64(request + VerbsAbi.IbvSendWr.WR__ATOMIC__SWAP, swap);
        put32(request + VerbsAbi.IbvSendWr.WR__ATOMIC__RKEY, remoteKey);
    }

    @Hot(apart = true)
    private void post(int opcode, long id, long address, int length, int localKey, int flags) {
        long buffer = request + VerbsAbi.IbvSendWr.SIZE;
        put64(request + VerbsAbi.IbvSendWr.WR_ID, id);
        put32(request + VerbsAbi.IbvSendWr.OPCODE, opcode);
        put32(request + VerbsAbi.IbvSendWr.SEND_FLAGS, flags);
        put64(buffer + VerbsAbi.IbvSge.ADDR, address);
        put32(buffer + VerbsAbi.IbvSge.LENGTH, length);
        put32(buffer + VerbsAbi.IbvSge.LKEY, localKey);
        RdmaCore.post("ibv_post_send", postSend, pointer, request, buffer + VerbsAbi.IbvSge.SIZE);
    }
}
