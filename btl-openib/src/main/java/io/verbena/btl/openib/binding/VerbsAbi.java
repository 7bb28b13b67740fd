package io.verbena.btl.openib.binding;

/**
 * Constants, and the offsets of fields, as the C headers have them on 64-bit Linux. A nested class stands for the
 * structure of its name, and two underscores for a dot. A test compiles each of them against the real headers.
 */
final class VerbsAbi {

    static final int AF_IB = 27;
    static final int IBV_ACCESS_LOCAL_WRITE = 1;
    static final int IBV_ACCESS_REMOTE_ATOMIC = 8;
    static final int IBV_ACCESS_REMOTE_READ = 4;
    static final int IBV_ACCESS_REMOTE_WRITE = 2;

    static final int IBV_ATOMIC_NONE = 0;

    static final int IBV_DEVICE_XRC = 0x100000;
    static final int IBV_EVENT_CQ_ERR = 0;
    static final int IBV_EVENT_DEVICE_FATAL = 8;
    static final int IBV_EVENT_PORT_ACTIVE = 9;
    static final int IBV_EVENT_PORT_ERR = 10;
    static final int IBV_EVENT_QP_ACCESS_ERR = 3;
    static final int IBV_EVENT_QP_FATAL = 1;
    static final int IBV_EVENT_QP_REQ_ERR = 2;
    static final int IBV_EVENT_SRQ_ERR = 14;
    static final int IBV_EVENT_SRQ_LIMIT_REACHED = 15;

    static final int IBV_LINK_LAYER_ETHERNET = 2;

    static final int IBV_QPF_GRH_REQUIRED = 1;
    static final int IBV_QPS_ERR = 6;
    static final int IBV_QPS_INIT = 1;
    static final int IBV_QPS_RESET = 0;
    static final int IBV_QPS_RTR = 2;
    static final int IBV_QPS_RTS = 3;

    static final int IBV_QPT_RC = 2;
    static final int IBV_QPT_UD = 4;

    static final int IBV_QPT_XRC_RECV = 10;
    static final int IBV_QPT_XRC_SEND = 9;
    static final int IBV_QP_ACCESS_FLAGS = 8;
    static final int IBV_QP_AV = 128;
    static final int IBV_QP_DEST_QPN = 0x100000;
    static final int IBV_QP_INIT_ATTR_XRCD = 2;
    static final int IBV_QP_MAX_DEST_RD_ATOMIC = 0x20000;
    static final int IBV_QP_MAX_QP_RD_ATOMIC = 0x2000;
    static final int IBV_QP_MIN_RNR_TIMER = 0x8000;
    static final int IBV_QP_OPEN_ATTR_NUM = 1;
    static final int IBV_QP_OPEN_ATTR_TYPE = 8;
    static final int IBV_QP_OPEN_ATTR_XRCD = 2;
    static final int IBV_QP_PATH_MTU = 0x100;
    static final int IBV_QP_PKEY_INDEX = 16;
    static final int IBV_QP_PORT = 32;
    static final int IBV_QP_QKEY = 64;
    static final int IBV_QP_RETRY_CNT = 0x400;
    static final int IBV_QP_RNR_RETRY = 0x800;
    static final int IBV_QP_RQ_PSN = 0x1000;
    static final int IBV_QP_SQ_PSN = 0x10000;
    static final int IBV_QP_STATE = 1;
    static final int IBV_QP_TIMEOUT = 0x200;

    static final int IBV_SRQT_XRC = 1;
    static final int IBV_SRQ_INIT_ATTR_CQ = 8;
    static final int IBV_SRQ_INIT_ATTR_PD = 2;
    static final int IBV_SRQ_INIT_ATTR_TYPE = 1;
    static final int IBV_SRQ_INIT_ATTR_XRCD = 4;
    static final int IBV_SRQ_LIMIT = 2;

    static final int IBV_TRANSPORT_IWARP = 1;

    static final int IBV_WR_ATOMIC_CMP_AND_SWP = 5;
    static final int IBV_WR_ATOMIC_FETCH_AND_ADD = 6;
    static final int IBV_WR_RDMA_READ = 4;
    static final int IBV_WR_RDMA_WRITE = 0;
    static final int IBV_WR_SEND = 2;

    static final int IBV_XRCD_INIT_ATTR_FD = 1;
    static final int IBV_XRCD_INIT_ATTR_OFLAGS = 2;
    static final int RDMA_CM_EVENT_ADDR_CHANGE = 14;
    static final int RDMA_CM_EVENT_ADDR_RESOLVED = 0;
    static final int RDMA_CM_EVENT_CONNECT_REQUEST = 4;
    static final int RDMA_CM_EVENT_CONNECT_RESPONSE = 5;
    static final int RDMA_CM_EVENT_ESTABLISHED = 9;
    static final int RDMA_CM_EVENT_ROUTE_RESOLVED = 2;
    static final int RDMA_CM_EVENT_TIMEWAIT_EXIT = 15;
    static final int RDMA_PS_TCP = 0x106;

    static final int UMAD_BASE_VERSION = 1;
    static final int UMAD_CLASS_SUBN_ADM = 3;
    static final int UMAD_METHOD_GET = 1;
    static final int UMAD_QKEY = 0x80010000;
    static final int UMAD_SA_ATTR_PATH_REC = 53;
    static final int UMAD_SA_CLASS_VERSION = 2;

    private VerbsAbi() {}

    static final class IbvAhAttr {
        static final int GRH__DGID = 0;
        static final int GRH__FLOW_LABEL = 16;
        static final int GRH__SGID_INDEX = 20;
        static final int GRH__HOP_LIMIT = 21;
        static final int GRH__TRAFFIC_CLASS = 22;
        static final int DLID = 24;
        static final int SL = 26;
        static final int SRC_PATH_BITS = 27;
        static final int IS_GLOBAL = 29;
        static final int PORT_NUM = 30;
        static final int SIZE = 32;

        private IbvAhAttr() {}
    }

    static final class IbvAsyncEvent {
        static final int ELEMENT = 0;
        static final int EVENT_TYPE = 8;
        static final int SIZE = 16;

        private IbvAsyncEvent() {}
    }

    static final class IbvContext {
        static final int OPS__POLL_CQ = 96;
        static final int OPS__POST_SRQ_RECV = 168;
        static final int OPS__POST_SEND = 208;
        static final int OPS__POST_RECV = 216;
        static final int ASYNC_FD = 268;

        private IbvContext() {}
    }

    static final class IbvDevice {
        static final int TRANSPORT_TYPE = 20;

        private IbvDevice() {}
    }

    static final class IbvDeviceAttr {
        static final int VENDOR_ID = 96;
        static final int VENDOR_PART_ID = 100;
        static final int MAX_QP = 108;
        static final int MAX_QP_WR = 112;
        static final int DEVICE_CAP_FLAGS = 116;
        static final int MAX_CQE = 132;
        static final int MAX_QP_RD_ATOM = 144;
        static final int MAX_QP_INIT_RD_ATOM = 156;
        static final int ATOMIC_CAP = 164;
        static final int MAX_SRQ = 212;
        static final int MAX_SRQ_WR = 216;
        static final int PHYS_PORT_CNT = 227;
        static final int SIZE = 232;

        private IbvDeviceAttr() {}
    }

    static final class IbvMr {
        static final int LKEY = 36;
        static final int RKEY = 40;

        private IbvMr() {}
    }

    static final class IbvPathRecord {
        static final int DLID = 40;
        static final int SLID = 42;
        static final int PKEY = 50;
        static final int QOSCLASS_SL = 52;

        private IbvPathRecord() {}
    }

    static final class IbvPortAttr {
        static final int STATE = 0;
        static final int ACTIVE_MTU = 8;
        static final int GID_TBL_LEN = 12;
        static final int MAX_MSG_SZ = 20;
        static final int PKEY_TBL_LEN = 32;
        static final int LID = 34;
        static final int SM_LID = 36;
        static final int LMC = 38;
        static final int SM_SL = 40;
        static final int ACTIVE_WIDTH = 43;
        static final int ACTIVE_SPEED = 44;
        static final int LINK_LAYER = 46;
        static final int FLAGS = 47;
        static final int SIZE = 52;

        private IbvPortAttr() {}
    }

    static final class IbvQp {
        static final int QP_NUM = 52;

        private IbvQp() {}
    }

    static final class IbvQpAttr {
        static final int QP_STATE = 0;
        static final int PATH_MTU = 8;
        static final int QKEY = 16;
        static final int RQ_PSN = 20;
        static final int SQ_PSN = 24;
        static final int DEST_QP_NUM = 28;
        static final int QP_ACCESS_FLAGS = 32;
        static final int AH_ATTR = 56;
        static final int PKEY_INDEX = 120;
        static final int MAX_RD_ATOMIC = 126;
        static final int MAX_DEST_RD_ATOMIC = 127;
        static final int MIN_RNR_TIMER = 128;
        static final int PORT_NUM = 129;
        static final int TIMEOUT = 130;
        static final int RETRY_CNT = 131;
        static final int RNR_RETRY = 132;
        static final int SIZE = 144;

        private IbvQpAttr() {}
    }

    static final class IbvQpInitAttr {
        static final int SEND_CQ = 8;
        static final int RECV_CQ = 16;
        static final int SRQ = 24;
        static final int CAP__MAX_SEND_WR = 32;
        static final int CAP__MAX_RECV_WR = 36;
        static final int CAP__MAX_SEND_SGE = 40;
        static final int CAP__MAX_RECV_SGE = 44;
        static final int CAP__MAX_INLINE_DATA = 48;
        static final int QP_TYPE = 52;
        static final int SIZE = 64;

        private IbvQpInitAttr() {}
    }

    static final class IbvQpInitAttrEx {
        static final int QP_TYPE = 52;
        static final int COMP_MASK = 60;
        static final int XRCD = 72;
        static final int SIZE = 136;

        private IbvQpInitAttrEx() {}
    }

    static final class IbvQpOpenAttr {
        static final int COMP_MASK = 0;
        static final int QP_NUM = 4;
        static final int XRCD = 8;
        static final int QP_TYPE = 24;
        static final int SIZE = 32;

        private IbvQpOpenAttr() {}
    }

    static final class IbvRecvWr {
        static final int WR_ID = 0;
        static final int NEXT = 8;
        static final int SG_LIST = 16;
        static final int NUM_SGE = 24;
        static final int SIZE = 32;

        private IbvRecvWr() {}
    }

    static final class IbvSaPathRec {
        static final int DLID = 32;
        static final int FLOW_LABEL = 40;
        static final int HOP_LIMIT = 44;
        static final int TRAFFIC_CLASS = 45;
        static final int SL = 56;
        static final int MTU = 58;

        private IbvSaPathRec() {}
    }

    static final class IbvSendWr {
        static final int WR_ID = 0;
        static final int SG_LIST = 16;
        static final int NUM_SGE = 24;
        static final int OPCODE = 28;
        static final int SEND_FLAGS = 32;
        static final int WR__ATOMIC__REMOTE_ADDR = 40;
        static final int WR__RDMA__REMOTE_ADDR = 40;
        static final int WR__UD__AH = 40;
        static final int WR__ATOMIC__COMPARE_ADD = 48;
        static final int WR__RDMA__RKEY = 48;
        static final int WR__UD__REMOTE_QPN = 48;
        static final int WR__UD__REMOTE_QKEY = 52;
        static final int WR__ATOMIC__SWAP = 56;
        static final int WR__ATOMIC__RKEY = 64;
        static final int QP_TYPE__XRC__REMOTE_SRQN = 72;
        static final int SIZE = 128;

        private IbvSendWr() {}
    }

    static final class IbvSge {
        static final int ADDR = 0;
        static final int LENGTH = 8;
        static final int LKEY = 12;
        static final int SIZE = 16;

        private IbvSge() {}
    }

    static final class IbvSrqAttr {
        static final int SRQ_LIMIT = 8;
        static final int SIZE = 12;

        private IbvSrqAttr() {}
    }

    static final class IbvSrqInitAttr {
        static final int ATTR__MAX_WR = 8;
        static final int ATTR__MAX_SGE = 12;
        static final int SIZE = 24;

        private IbvSrqInitAttr() {}
    }

    static final class IbvSrqInitAttrEx {
        static final int ATTR__MAX_WR = 8;
        static final int ATTR__MAX_SGE = 12;
        static final int COMP_MASK = 20;
        static final int SRQ_TYPE = 24;
        static final int PD = 32;
        static final int XRCD = 40;
        static final int CQ = 48;
        static final int SIZE = 64;

        private IbvSrqInitAttrEx() {}
    }

    static final class IbvWc {
        static final int WR_ID = 0;
        static final int STATUS = 8;
        static final int BYTE_LEN = 20;
        static final int QP_NUM = 28;
        static final int SIZE = 48;

        private IbvWc() {}
    }

    static final class IbvXrcdInitAttr {
        static final int COMP_MASK = 0;
        static final int FD = 4;
        static final int OFLAGS = 8;
        static final int SIZE = 12;

        private IbvXrcdInitAttr() {}
    }

    static final class RdmaCmEvent {
        static final int ID = 0;
        static final int LISTEN_ID = 8;
        static final int EVENT = 16;
        static final int STATUS = 20;
        static final int PARAM__CONN__PRIVATE_DATA = 24;
        static final int PARAM__CONN__PRIVATE_DATA_LEN = 32;

        private RdmaCmEvent() {}
    }

    static final class RdmaCmId {
        static final int ROUTE__PATH_REC = 328;
        static final int ROUTE__NUM_PATHS = 336;

        private RdmaCmId() {}
    }

    static final class RdmaConnParam {
        static final int PRIVATE_DATA = 0;
        static final int PRIVATE_DATA_LEN = 8;
        static final int RESPONDER_RESOURCES = 9;
        static final int INITIATOR_DEPTH = 10;
        static final int RETRY_COUNT = 12;
        static final int RNR_RETRY_COUNT = 13;
        static final int QP_NUM = 16;
        static final int SIZE = 24;

        private RdmaConnParam() {}
    }

    static final class RdmaEventChannel {
        static final int FD = 0;

        private RdmaEventChannel() {}
    }

    static final class SockaddrIb {
        static final int SIB_FAMILY = 0;
        static final int SIB_PKEY = 2;
        static final int SIB_ADDR = 8;
        static final int SIZE = 48;

        private SockaddrIb() {}
    }

    static final class UmadSaPacket {
        static final int MAD_HDR__BASE_VERSION = 0;
        static final int MAD_HDR__MGMT_CLASS = 1;
        static final int MAD_HDR__CLASS_VERSION = 2;
        static final int MAD_HDR__METHOD = 3;
        static final int MAD_HDR__STATUS = 4;
        static final int MAD_HDR__TID = 8;
        static final int MAD_HDR__ATTR_ID = 16;
        static final int COMP_MASK = 48;
        static final int DATA = 56;
        static final int SIZE = 256;

        private UmadSaPacket() {}
    }

    /** This one grows at its start, so offsets count from its last member, the {@code struct ibv_context}. */
    static final class VerbsContext {
        static final int OPEN_QP = -64;
        static final int CREATE_QP_EX = -56;
        static final int GET_SRQ_NUM = -48;
        static final int CREATE_SRQ_EX = -40;
        static final int OPEN_XRCD = -32;
        static final int CLOSE_XRCD = -24;

        private VerbsContext() {}
    }
}
