package io.verbena.btl.openib.binding;

import static io.verbena.btl.openib.binding.VerbsStructs.allocate;
import static io.verbena.btl.openib.binding.VerbsStructs.bigEndian;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import io.verbena.btl.openib.verbs.PortInfo;
import io.verbena.btl.openib.verbs.VerbsException;
import io.verbena.platform.linux.NativeLibrary;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;

/** Asks the subnet administrator for one path record, through libibumad. */
final class PathRecordQuery {
    // The bits of a component mask follow the record's fields, as the InfiniBand specification numbers them.
    private static final long BY_DESTINATION_LID = 1 << 4;
    private static final long BY_SOURCE_LID = 1 << 5;
    private static final long BY_PKEY = 1 << 13;

    private static final int ADMINISTRATION_QUEUE_PAIR = 1;
    private static final int SERVICE_LEVEL_BITS = 0xf;
    private static final int ATTEMPTS = 3;

    private PathRecordQuery() {}

    static boolean isAllowed(PortInfo port) {
        try {
            NativeLibrary umad = load();
            umad.call("umad_close_port", open(umad, port));
            return true;
        } catch (VerbsException refused) {
            return false;
        }
    }

    private static NativeLibrary load() {
        NativeLibrary umad = RdmaCore.load("libibumad.so.3", "libibumad3 or libibumad");
        umad.call("umad_init");
        return umad;
    }

    private static int open(NativeLibrary umad, PortInfo port) {
        int descriptor = (int) umad.call("umad_open_port", port.device(), port.number());
        if (descriptor < 0) {
            throw new VerbsException(
                    "umad_open_port failed with error " + -descriptor,
                    "Load the ib_umad module and give this user access to /dev/infiniband/umad*.");
        }
        return descriptor;
    }

    static int serviceLevel(PortInfo port, int sourceLid, int destinationLid, int pkey, int timeoutMillis) {
        NativeLibrary umad = load();
        int descriptor = open(umad, port);
        try (Arena arena = Arena.ofConfined()) {
            int agent = (int) umad.call(
                    "umad_register", descriptor, VerbsAbi.UMAD_CLASS_SUBN_ADM, VerbsAbi.UMAD_SA_CLASS_VERSION, 0, 0);
            // The size of the kernel's header is known only once a port is open.
            long buffer = allocate(arena, umad.call("umad_size") + VerbsAbi.UmadSaPacket.SIZE);
            ByteBuffer packet = bigEndian(umad.call("umad_get_mad", buffer), VerbsAbi.UmadSaPacket.SIZE);
            fill(packet, sourceLid, destinationLid, pkey);
            umad.call(
                    "umad_set_addr",
                    buffer,
                    port.lids().managerLid(),
                    ADMINISTRATION_QUEUE_PAIR,
                    port.lids().managerServiceLevel(),
                    VerbsAbi.UMAD_QKEY);
            MemorySegment length = arena.allocateFrom(JAVA_INT, VerbsAbi.UmadSaPacket.SIZE);
            if (agent < 0
                    || (int) umad.call(
                                    "umad_send",
                                    descriptor,
                                    agent,
                                    buffer,
                                    VerbsAbi.UmadSaPacket.SIZE,
                                    Math.ceilDiv(timeoutMillis, ATTEMPTS),
                                    ATTEMPTS - 1)
                            < 0
                    || (int) umad.call("umad_recv", descriptor, buffer, length.address(), timeoutMillis) < 0
                    || (int) umad.call("umad_status", buffer) != 0) {
                throw new VerbsException(
                        "the subnet administrator at LID " + port.lids().managerLid() + " gave no answer in "
                                + timeoutMillis + " ms",
                        "Check with sminfo that a subnet manager runs, or raise btl_openib_ib_path_record_timeout_ms.");
            }
            int status = packet.getChar(VerbsAbi.UmadSaPacket.MAD_HDR__STATUS);
            if (status != 0) {
                throw new VerbsException(
                        "the subnet administrator knows no such path (status 0x" + Integer.toHexString(status) + ")",
                        "Check with saquery --src-to-dst that both ports are on one subnet, and in one partition.");
            }
            return packet.getChar(VerbsAbi.UmadSaPacket.DATA + VerbsAbi.IbvPathRecord.QOSCLASS_SL) & SERVICE_LEVEL_BITS;
        } finally {
            umad.call("umad_close_port", descriptor);
        }
    }

    private static void fill(ByteBuffer packet, int sourceLid, int destinationLid, int pkey) {
        packet.put(VerbsAbi.UmadSaPacket.MAD_HDR__BASE_VERSION, (byte) VerbsAbi.UMAD_BASE_VERSION)
                .put(VerbsAbi.UmadSaPacket.MAD_HDR__MGMT_CLASS, (byte) VerbsAbi.UMAD_CLASS_SUBN_ADM)
                .put(VerbsAbi.UmadSaPacket.MAD_HDR__CLASS_VERSION, (byte) VerbsAbi.UMAD_SA_CLASS_VERSION)
                .put(VerbsAbi.UmadSaPacket.MAD_HDR__METHOD, (byte) VerbsAbi.UMAD_METHOD_GET)
                .putLong(VerbsAbi.UmadSaPacket.MAD_HDR__TID, (long) sourceLid << Short.SIZE | destinationLid)
                .putShort(VerbsAbi.UmadSaPacket.MAD_HDR__ATTR_ID, (short) VerbsAbi.UMAD_SA_ATTR_PATH_REC)
                .putLong(
                        VerbsAbi.UmadSaPacket.COMP_MASK, BY_SOURCE_LID | BY_DESTINATION_LID | (pkey == 0 ? 0 : BY_PKEY))
                .putShort(VerbsAbi.UmadSaPacket.DATA + VerbsAbi.IbvPathRecord.SLID, (short) sourceLid)
                .putShort(VerbsAbi.UmadSaPacket.DATA + VerbsAbi.IbvPathRecord.DLID, (short) destinationLid)
                .putShort(VerbsAbi.UmadSaPacket.DATA + VerbsAbi.IbvPathRecord.PKEY, (short) pkey);
    }
}
