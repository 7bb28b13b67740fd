package io.verbena.btl.openib.binding;

import static io.verbena.btl.openib.binding.VerbsStructs.allocate;
import static io.verbena.btl.openib.binding.VerbsStructs.bigEndian;
import static io.verbena.btl.openib.binding.VerbsStructs.i32;
import static io.verbena.btl.openib.binding.VerbsStructs.i64;
import static io.verbena.btl.openib.binding.VerbsStructs.u8;

import io.verbena.btl.openib.verbs.AddressVector;
import io.verbena.btl.openib.verbs.PathRecord;
import io.verbena.btl.openib.verbs.PortInfo;
import io.verbena.btl.openib.verbs.VerbsException;
import io.verbena.platform.linux.Libc;
import io.verbena.platform.linux.NativeLibrary;
import java.lang.foreign.Arena;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** Gets one path record through rdmacm, whose device file, unlike libibumad's, is open to every user. */
final class RouteQuery {
    private RouteQuery() {}

    /** A {@code struct sockaddr_ib}, which needs no IP address on the port. */
    static byte[] sockaddr(PortInfo.Gid gid, int pkey) {
        return ByteBuffer.allocate(VerbsAbi.SockaddrIb.SIZE)
                .putShort(VerbsAbi.SockaddrIb.SIB_PKEY, (short) pkey)
                .putLong(VerbsAbi.SockaddrIb.SIB_ADDR, gid.prefix())
                .putLong(VerbsAbi.SockaddrIb.SIB_ADDR + Long.BYTES, gid.id())
                .order(ByteOrder.nativeOrder())
                .putShort(VerbsAbi.SockaddrIb.SIB_FAMILY, (short) VerbsAbi.AF_IB)
                .array();
    }

    static PathRecord resolve(byte[] source, byte[] destination, int timeoutMillis) {
        NativeLibrary cm = RdmaCore.rdmacm();
        try (Arena arena = Arena.ofConfined()) {
            long result = allocate(arena, Long.BYTES);
            // With no event channel, each call waits for its own event.
            RdmaCore.run(cm, "rdma_create_id", 0, result, 0, VerbsAbi.RDMA_PS_TCP);
            long id = i64(result);
            try {
                RdmaCore.run(cm, "rdma_resolve_addr", id, source, destination, timeoutMillis);
                int status = cm.status("rdma_resolve_route", id, timeoutMillis);
                if (status != 0 || i32(id + VerbsAbi.RdmaCmId.ROUTE__NUM_PATHS) == 0) {
                    throw new VerbsException(
                            "the subnet administrator gave no path"
                                    + (status == 0 ? "" : " (" + Libc.strerror(Math.abs(status)) + ")"),
                            "Check with sminfo that a subnet manager runs, and with saquery that it knows the way between the two GIDs.");
                }
                return read(i64(id + VerbsAbi.RdmaCmId.ROUTE__PATH_REC));
            } finally {
                cm.call("rdma_destroy_id", id);
            }
        }
    }

    private static PathRecord read(long path) {
        return new PathRecord(
                bigEndian(path + VerbsAbi.IbvSaPathRec.DLID, Short.BYTES).getChar(),
                u8(path + VerbsAbi.IbvSaPathRec.SL),
                VerbsAttributes.mtuBytes(u8(path + VerbsAbi.IbvSaPathRec.MTU)),
                new AddressVector.GlobalRoute(
                        u8(path + VerbsAbi.IbvSaPathRec.HOP_LIMIT),
                        u8(path + VerbsAbi.IbvSaPathRec.TRAFFIC_CLASS),
                        bigEndian(path + VerbsAbi.IbvSaPathRec.FLOW_LABEL, Integer.BYTES)
                                .getInt()));
    }
}
