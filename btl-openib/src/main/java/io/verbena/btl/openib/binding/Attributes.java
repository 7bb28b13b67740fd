package io.verbena.btl.openib.binding;

import static io.verbena.btl.openib.binding.Struct.bigEndian;
import static io.verbena.btl.openib.binding.Struct.put16;
import static io.verbena.btl.openib.binding.Struct.put32;
import static io.verbena.btl.openib.binding.Struct.put8;

import io.verbena.btl.openib.verbs.PortInfo;
import io.verbena.btl.openib.verbs.QueuePair;
import io.verbena.btl.openib.verbs.Route;

/** Fills in the attributes of queue pairs and address handles. */
final class Attributes {
    private static final int HOP_LIMIT = 64;
    private static final int MTU_UNIT = 128;

    private Attributes() {}

    static int mtuBytes(int code) {
        return MTU_UNIT << code;
    }

    static int mtuCode(int bytes) {
        return Integer.numberOfTrailingZeros(bytes / MTU_UNIT);
    }

    /** Writes a {@code struct ibv_ah_attr}. */
    static void putRoute(long at, Route route) {
        put16(at + Abi.IbvAhAttr.DLID, route.destinationLid());
        put8(at + Abi.IbvAhAttr.SL, route.serviceLevel());
        put8(at + Abi.IbvAhAttr.SRC_PATH_BITS, route.sourceLidOffset());
        put8(at + Abi.IbvAhAttr.PORT_NUM, route.port());
        if (route.source().protocol() != PortInfo.Protocol.INFINIBAND) {
            put8(at + Abi.IbvAhAttr.IS_GLOBAL, 1);
            bigEndian(at + Abi.IbvAhAttr.GRH__DGID, 16)
                    .putLong(route.destination().prefix())
                    .putLong(route.destination().id());
            put8(at + Abi.IbvAhAttr.GRH__SGID_INDEX, route.source().index());
            put8(at + Abi.IbvAhAttr.GRH__HOP_LIMIT, HOP_LIMIT);
        }
    }

    /** Writes its part of a {@code struct ibv_qp_attr}; the mask of each transition picks what applies. */
    static void putReliability(long at, QueuePair.Reliability reliability) {
        put32(at + Abi.IbvQpAttr.PATH_MTU, mtuCode(reliability.mtu()));
        put8(at + Abi.IbvQpAttr.TIMEOUT, reliability.timeout());
        put8(at + Abi.IbvQpAttr.RETRY_CNT, reliability.retries());
        put8(at + Abi.IbvQpAttr.RNR_RETRY, reliability.rnrRetries());
        put8(at + Abi.IbvQpAttr.MIN_RNR_TIMER, reliability.rnrTimer());
        put8(at + Abi.IbvQpAttr.MAX_RD_ATOMIC, reliability.readDepth());
        put8(at + Abi.IbvQpAttr.MAX_DEST_RD_ATOMIC, reliability.readDepth());
    }
}
