package io.verbena.btl.openib.binding;

import static io.verbena.btl.openib.binding.VerbsStructs.bigEndian;
import static io.verbena.btl.openib.binding.VerbsStructs.put16;
import static io.verbena.btl.openib.binding.VerbsStructs.put32;
import static io.verbena.btl.openib.binding.VerbsStructs.put8;

import io.verbena.btl.openib.verbs.AddressVector;
import io.verbena.btl.openib.verbs.QueuePair;

/** Fills in the attributes of queue pairs and address handles. */
final class VerbsAttributes {

    private static final int MTU_UNIT = 128;

    private VerbsAttributes() {}

    static int mtuBytes(int code) {
        return MTU_UNIT << code;
    }

    static int mtuCode(int bytes) {
        return Integer.numberOfTrailingZeros(bytes / MTU_UNIT);
    }

    /** Writes a {@code struct ibv_ah_attr}. */
    static void putRoute(long at, AddressVector route) {
        put16(at + VerbsAbi.IbvAhAttr.DLID, route.destinationLid());
        put8(at + VerbsAbi.IbvAhAttr.SL, route.serviceLevel());
        put8(at + VerbsAbi.IbvAhAttr.SRC_PATH_BITS, route.sourceLidOffset());
        put8(at + VerbsAbi.IbvAhAttr.PORT_NUM, route.port());
        AddressVector.GlobalRoute global = route.global();
        if (global != null) {
            put8(at + VerbsAbi.IbvAhAttr.IS_GLOBAL, 1);
            bigEndian(at + VerbsAbi.IbvAhAttr.GRH__DGID, 16)
                    .putLong(route.destination().prefix())
                    .putLong(route.destination().id());
            put8(at + VerbsAbi.IbvAhAttr.GRH__SGID_INDEX, route.source().index());
            put8(at + VerbsAbi.IbvAhAttr.GRH__HOP_LIMIT, global.hopLimit());
            put8(at + VerbsAbi.IbvAhAttr.GRH__TRAFFIC_CLASS, global.trafficClass());
            put32(at + VerbsAbi.IbvAhAttr.GRH__FLOW_LABEL, global.flowLabel());
        }
    }

    /** Writes its part of a {@code struct ibv_qp_attr}; the mask of each transition picks what applies. */
    static void putReliability(long at, QueuePair.Reliability reliability) {
        put32(at + VerbsAbi.IbvQpAttr.PATH_MTU, mtuCode(reliability.mtu()));
        put8(at + VerbsAbi.IbvQpAttr.TIMEOUT, reliability.timeout());
        put8(at + VerbsAbi.IbvQpAttr.RETRY_CNT, reliability.retries());
        put8(at + VerbsAbi.IbvQpAttr.RNR_RETRY, reliability.rnrRetries());
        put8(at + VerbsAbi.IbvQpAttr.MIN_RNR_TIMER, reliability.rnrTimer());
        put8(at + VerbsAbi.IbvQpAttr.MAX_RD_ATOMIC, reliability.readDepth());
        put8(at + VerbsAbi.IbvQpAttr.MAX_DEST_RD_ATOMIC, reliability.readDepth());
    }
}
