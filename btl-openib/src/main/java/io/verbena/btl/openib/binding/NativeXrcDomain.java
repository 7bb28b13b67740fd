package io.verbena.btl.openib.binding;

import static io.verbena.btl.openib.binding.VerbsStructs.allocate;
import static io.verbena.btl.openib.binding.VerbsStructs.i32;
import static io.verbena.btl.openib.binding.VerbsStructs.i64;
import static io.verbena.btl.openib.binding.VerbsStructs.put32;
import static io.verbena.btl.openib.binding.VerbsStructs.put64;

import io.verbena.btl.openib.verbs.AddressVector;
import io.verbena.btl.openib.verbs.CompletionQueue;
import io.verbena.btl.openib.verbs.QueuePair;
import io.verbena.btl.openib.verbs.VerbsException;
import io.verbena.btl.openib.verbs.XrcDomain;
import io.verbena.platform.abi.Linux;
import io.verbena.platform.memory.NativeCall;
import java.lang.foreign.Arena;

/** A {@code struct ibv_xrcd}. What is made in it belongs to the device, which destroys it. */
final class NativeXrcDomain implements XrcDomain {
    private final NativeDevice device;
    private final long pointer;

    NativeXrcDomain(NativeDevice device, int descriptor) {
        this.device = device;
        try (Arena call = Arena.ofConfined()) {
            long attributes = allocate(call, VerbsAbi.IbvXrcdInitAttr.SIZE);
            put32(
                    attributes + VerbsAbi.IbvXrcdInitAttr.COMP_MASK,
                    VerbsAbi.IBV_XRCD_INIT_ATTR_FD | VerbsAbi.IBV_XRCD_INIT_ATTR_OFLAGS);
            put32(attributes + VerbsAbi.IbvXrcdInitAttr.FD, descriptor);
            put32(attributes + VerbsAbi.IbvXrcdInitAttr.OFLAGS, Linux.O_CREAT);
            pointer = create("ibv_open_xrcd", VerbsAbi.VerbsContext.OPEN_XRCD, attributes);
        }
    }

    private long create(String name, int verb, long attributes) {
        return RdmaCore.create(name, i64(device.context + verb), device.context, attributes);
    }

    private int run(int verb, long first, long second) {
        return (int) NativeCall.call(i64(device.context + verb), first, second, 0, 0, 0, 0);
    }

    @Override
    public NumberedQueue createSharedQueue(int buffers, CompletionQueue completions) {
        try (Arena call = Arena.ofConfined()) {
            long attributes = allocate(call, VerbsAbi.IbvSrqInitAttrEx.SIZE);
            put32(attributes + VerbsAbi.IbvSrqInitAttrEx.ATTR__MAX_WR, buffers);
            put32(attributes + VerbsAbi.IbvSrqInitAttrEx.ATTR__MAX_SGE, 1);
            put32(
                    attributes + VerbsAbi.IbvSrqInitAttrEx.COMP_MASK,
                    VerbsAbi.IBV_SRQ_INIT_ATTR_TYPE
                            | VerbsAbi.IBV_SRQ_INIT_ATTR_PD
                            | VerbsAbi.IBV_SRQ_INIT_ATTR_XRCD
                            | VerbsAbi.IBV_SRQ_INIT_ATTR_CQ);
            put32(attributes + VerbsAbi.IbvSrqInitAttrEx.SRQ_TYPE, VerbsAbi.IBV_SRQT_XRC);
            put64(attributes + VerbsAbi.IbvSrqInitAttrEx.PD, device.domain);
            put64(attributes + VerbsAbi.IbvSrqInitAttrEx.XRCD, pointer);
            put64(attributes + VerbsAbi.IbvSrqInitAttrEx.CQ, ((NativeCompletionQueue) completions).pointer);
            long queue = create("ibv_create_srq_ex", VerbsAbi.VerbsContext.CREATE_SRQ_EX, attributes);
            long number = allocate(call, Integer.BYTES);
            RdmaCore.check("ibv_get_srq_num", run(VerbsAbi.VerbsContext.GET_SRQ_NUM, queue, number));
            return device.adoptSharedQueue(queue, i32(number));
        }
    }

    @Override
    public Initiator createInitiator(QueuePair.InitAttributes init) {
        return device.create(init, VerbsAbi.IBV_QPT_XRC_SEND);
    }

    @Override
    public Target createTarget(
            int pkeyIndex, AddressVector route, int initiator, int firstPacket, QueuePair.Reliability reliability) {
        NativeQueuePair target;
        try (Arena call = Arena.ofConfined()) {
            long attributes = allocate(call, VerbsAbi.IbvQpInitAttrEx.SIZE);
            put32(attributes + VerbsAbi.IbvQpInitAttrEx.QP_TYPE, VerbsAbi.IBV_QPT_XRC_RECV);
            put32(attributes + VerbsAbi.IbvQpInitAttrEx.COMP_MASK, VerbsAbi.IBV_QP_INIT_ATTR_XRCD);
            put64(attributes + VerbsAbi.IbvQpInitAttrEx.XRCD, pointer);
            target = device.adoptQueuePair(
                    create("ibv_create_qp_ex", VerbsAbi.VerbsContext.CREATE_QP_EX, attributes),
                    VerbsAbi.IBV_QPT_XRC_RECV);
        }
        try {
            target.initialize(route.port(), pkeyIndex);
            target.connect(route, initiator, firstPacket, reliability);
        } catch (VerbsException e) {
            target.close();
            throw e;
        }
        return target;
    }

    @Override
    public Target openTarget(int number) {
        try (Arena call = Arena.ofConfined()) {
            long attributes = allocate(call, VerbsAbi.IbvQpOpenAttr.SIZE);
            put32(
                    attributes + VerbsAbi.IbvQpOpenAttr.COMP_MASK,
                    VerbsAbi.IBV_QP_OPEN_ATTR_NUM | VerbsAbi.IBV_QP_OPEN_ATTR_XRCD | VerbsAbi.IBV_QP_OPEN_ATTR_TYPE);
            put32(attributes + VerbsAbi.IbvQpOpenAttr.QP_NUM, number);
            put64(attributes + VerbsAbi.IbvQpOpenAttr.XRCD, pointer);
            put32(attributes + VerbsAbi.IbvQpOpenAttr.QP_TYPE, VerbsAbi.IBV_QPT_XRC_RECV);
            return device.adoptQueuePair(
                    create("ibv_open_qp", VerbsAbi.VerbsContext.OPEN_QP, attributes), VerbsAbi.IBV_QPT_XRC_RECV);
        }
    }

    /** Call after its queues have been destroyed. */
    void close() {
        run(VerbsAbi.VerbsContext.CLOSE_XRCD, pointer, 0);
    }
}
