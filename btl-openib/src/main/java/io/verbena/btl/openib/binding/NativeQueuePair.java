package io.verbena.btl.openib.binding;

import static io.verbena.btl.openib.binding.Calls.ibv;
import static io.verbena.btl.openib.binding.Struct.allocate;
import static io.verbena.btl.openib.binding.Struct.i32;
import static io.verbena.btl.openib.binding.Struct.put16;
import static io.verbena.btl.openib.binding.Struct.put32;
import static io.verbena.btl.openib.binding.Struct.put64;
import static io.verbena.btl.openib.binding.Struct.put8;

import io.verbena.btl.openib.verbs.DatagramQueue;
import io.verbena.btl.openib.verbs.QueuePair;
import io.verbena.btl.openib.verbs.Route;
import io.verbena.platform.jit.Hot;
import java.lang.foreign.Arena;

/** A {@code struct ibv_qp}, reliable or not. A device's queue pairs fill in one request in turn. */
final class NativeQueuePair extends NativeReceiveQueue implements QueuePair, DatagramQueue {
    /** The request, its buffer, and the word in which a failed request is returned. */
    static final int REQUEST_BYTES = Abi.IbvSendWr.SIZE + Abi.IbvSge.SIZE + Long.BYTES;

    /** Any number does, if all our datagram queues have it and its top bit, which needs privileges, is clear. */
    private static final int QKEY = 0x56524241;

    private final NativeDevice device;
    private final long postSend;
    private final long request;

    NativeQueuePair(NativeDevice device, long pointer) {
        super(pointer, device.postReceive, device.receiveChain);
        this.device = device;
        postSend = device.postSend;
        request = device.sendRequest;
        put64(request + Abi.IbvSendWr.SG_LIST, request + Abi.IbvSendWr.SIZE);
        put32(request + Abi.IbvSendWr.NUM_SGE, 1);
    }

    int remoteAccess() {
        return device.remoteAccess();
    }

    void initialize(int port, int pkeyIndex, boolean datagrams) {
        try (Arena arena = Arena.ofConfined()) {
            long attributes = allocate(arena, Abi.IbvQpAttr.SIZE);
            put8(attributes + Abi.IbvQpAttr.PORT_NUM, port);
            put16(attributes + Abi.IbvQpAttr.PKEY_INDEX, pkeyIndex);
            put32(attributes + Abi.IbvQpAttr.QKEY, QKEY);
            put32(attributes + Abi.IbvQpAttr.QP_ACCESS_FLAGS, remoteAccess());
            moveTo(
                    Abi.IBV_QPS_INIT,
                    attributes,
                    Abi.IBV_QP_PORT | Abi.IBV_QP_PKEY_INDEX | (datagrams ? Abi.IBV_QP_QKEY : Abi.IBV_QP_ACCESS_FLAGS));
            if (datagrams) {
                moveTo(Abi.IBV_QPS_RTR, attributes, 0);
                moveTo(Abi.IBV_QPS_RTS, attributes, Abi.IBV_QP_SQ_PSN);
            }
        }
    }

    @Override
    public int number() {
        return i32(pointer + Abi.IbvQp.QP_NUM);
    }

    @Override
    public void connect(Route route, int remoteNumber, int firstPacket, Reliability reliability) {
        try (Arena arena = Arena.ofConfined()) {
            long attributes = allocate(arena, Abi.IbvQpAttr.SIZE);
            Attributes.putRoute(attributes + Abi.IbvQpAttr.AH_ATTR, route);
            Attributes.putReliability(attributes, reliability);
            put32(attributes + Abi.IbvQpAttr.DEST_QP_NUM, remoteNumber);
            put32(attributes + Abi.IbvQpAttr.RQ_PSN, firstPacket);
            put32(attributes + Abi.IbvQpAttr.SQ_PSN, firstPacket);
            moveTo(
                    Abi.IBV_QPS_RTR,
                    attributes,
                    Abi.IBV_QP_AV
                            | Abi.IBV_QP_PATH_MTU
                            | Abi.IBV_QP_DEST_QPN
                            | Abi.IBV_QP_RQ_PSN
                            | Abi.IBV_QP_MAX_DEST_RD_ATOMIC
                            | Abi.IBV_QP_MIN_RNR_TIMER);
            moveTo(
                    Abi.IBV_QPS_RTS,
                    attributes,
                    Abi.IBV_QP_TIMEOUT
                            | Abi.IBV_QP_RETRY_CNT
                            | Abi.IBV_QP_RNR_RETRY
                            | Abi.IBV_QP_SQ_PSN
                            | Abi.IBV_QP_MAX_QP_RD_ATOMIC);
        }
    }

    private void moveTo(int state, long attributes, int mask) {
        put32(attributes + Abi.IbvQpAttr.QP_STATE, state);
        Calls.run(ibv(), "ibv_modify_qp", pointer, attributes, Abi.IBV_QP_STATE | mask);
    }

    @Override
    public void halt() {
        try (Arena arena = Arena.ofConfined()) {
            long attributes = allocate(arena, Abi.IbvQpAttr.SIZE);
            put32(attributes + Abi.IbvQpAttr.QP_STATE, Abi.IBV_QPS_ERR);
            // Only a device that has stopped altogether refuses this.
            ibv().call("ibv_modify_qp", pointer, attributes, Abi.IBV_QP_STATE);
        }
    }

    @Override
    @Hot
    public void send(long id, long address, int length, int localKey, int flags) {
        post(Abi.IBV_WR_SEND, id, address, length, localKey, flags);
    }

    @Override
    public void send(long id, long address, int length, int localKey, long resolvedRoute, int remoteNumber) {
        put64(request + Abi.IbvSendWr.WR__UD__AH, resolvedRoute);
        put32(request + Abi.IbvSendWr.WR__UD__REMOTE_QPN, remoteNumber);
        put32(request + Abi.IbvSendWr.WR__UD__REMOTE_QKEY, QKEY);
        post(Abi.IBV_WR_SEND, id, address, length, localKey, SIGNALED);
    }

    @Override
    public long resolve(Route route) {
        return device.createAddressHandle(route);
    }

    @Override
    @Hot(apart = true)
    public void write(long id, long address, int length, int localKey, long remoteAddress, int remoteKey, int flags) {
        aimAt(remoteAddress, remoteKey);
        post(Abi.IBV_WR_RDMA_WRITE, id, address, length, localKey, flags);
    }

    @Override
    public void read(long id, long address, int length, int localKey, long remoteAddress, int remoteKey) {
        aimAt(remoteAddress, remoteKey);
        post(Abi.IBV_WR_RDMA_READ, id, address, length, localKey, SIGNALED);
    }

    @Override
    public void fetchAndAdd(long id, long address, int localKey, long remoteAddress, int remoteKey, long addend) {
        aimAtomicAt(remoteAddress, remoteKey, addend, 0);
        post(Abi.IBV_WR_ATOMIC_FETCH_AND_ADD, id, address, Long.BYTES, localKey, SIGNALED);
    }

    @Override
    public void compareAndSwap(
            long id, long address, int localKey, long remoteAddress, int remoteKey, long expected, long value) {
        aimAtomicAt(remoteAddress, remoteKey, expected, value);
        post(Abi.IBV_WR_ATOMIC_CMP_AND_SWP, id, address, Long.BYTES, localKey, SIGNALED);
    }

    private void aimAt(long remoteAddress, int remoteKey) {
        put64(request + Abi.IbvSendWr.WR__RDMA__REMOTE_ADDR, remoteAddress);
        put32(request + Abi.IbvSendWr.WR__RDMA__RKEY, remoteKey);
    }

    private void aimAtomicAt(long remoteAddress, int remoteKey, long compareOrAdd, long swap) {
        put64(request + Abi.IbvSendWr.WR__ATOMIC__REMOTE_ADDR, remoteAddress);
        put64(request + Abi.IbvSendWr.WR__ATOMIC__COMPARE_ADD, compareOrAdd);
        put64(request + Abi.IbvSendWr.WR__ATOMIC__SWAP, swap);
        put32(request + Abi.IbvSendWr.WR__ATOMIC__RKEY, remoteKey);
    }

    @Hot(apart = true)
    private void post(int opcode, long id, long address, int length, int localKey, int flags) {
        long buffer = request + Abi.IbvSendWr.SIZE;
        put64(request + Abi.IbvSendWr.WR_ID, id);
        put32(request + Abi.IbvSendWr.OPCODE, opcode);
        put32(request + Abi.IbvSendWr.SEND_FLAGS, flags);
        put64(buffer + Abi.IbvSge.ADDR, address);
        put32(buffer + Abi.IbvSge.LENGTH, length);
        put32(buffer + Abi.IbvSge.LKEY, localKey);
        Calls.post("ibv_post_send", postSend, pointer, request, buffer + Abi.IbvSge.SIZE);
    }
}
