package io.verbena.coll.ucc;

/**
 * The constants and layouts of {@code ucc.h}, and the few of UCX's that are needed here. {@code A__B__C} is the
 * offset of {@code b.c} in {@code a_t}. A test has the C compiler check each.
 */
final class UccAbi {
    /** Room for any of the structures, which UCC may copy whole and lengthens from release to release. */
    static final int STRUCTURE_ROOM = 1024;

    static final int UCC_OK = 0;
    static final int UCC_INPROGRESS = 1;
    static final int UCC_ERR_NOT_SUPPORTED = -1;
    static final int UCC_ERR_NOT_IMPLEMENTED = -2;
    static final int UCC_ERR_NO_MESSAGE = -6;

    static final int UCC_LIB_PARAMS__MASK = 0;
    static final int UCC_LIB_PARAMS__THREAD_MODE = 8;
    static final int UCC_LIB_PARAM_FIELD_THREAD_MODE = 1;
    static final int UCC_THREAD_MULTIPLE = 2;

    static final int UCC_CONTEXT_PARAMS__MASK = 0;
    static final int UCC_CONTEXT_PARAMS__OOB__ALLGATHER = 16;
    static final int UCC_CONTEXT_PARAMS__OOB__REQ_TEST = 24;
    static final int UCC_CONTEXT_PARAMS__OOB__REQ_FREE = 32;
    static final int UCC_CONTEXT_PARAMS__OOB__N_OOB_EPS = 48;
    static final int UCC_CONTEXT_PARAMS__OOB__OOB_EP = 52;
    static final int UCC_CONTEXT_PARAM_FIELD_OOB = 4;

    static final int UCC_TEAM_PARAMS__MASK = 0;
    static final int UCC_TEAM_PARAMS__EP = 32;
    static final int UCC_TEAM_PARAMS__EP_RANGE = 48;
    static final int UCC_TEAM_PARAMS__EP_MAP__TYPE = 168;
    static final int UCC_TEAM_PARAMS__EP_MAP__EP_NUM = 176;
    static final int UCC_TEAM_PARAMS__EP_MAP__ARRAY__MAP = 184;
    static final int UCC_TEAM_PARAMS__EP_MAP__ARRAY__ELEM_SIZE = 192;
    static final int UCC_TEAM_PARAMS__ID = 200;
    static final int UCC_TEAM_PARAM_FIELD_EP = 1 << 2;
    static final int UCC_TEAM_PARAM_FIELD_EP_RANGE = 1 << 4;
    static final int UCC_TEAM_PARAM_FIELD_EP_MAP = 1 << 10;
    static final int UCC_TEAM_PARAM_FIELD_ID = 1 << 11;
    static final int UCC_COLLECTIVE_EP_RANGE_CONTIG = 0;
    static final int UCC_EP_MAP_ARRAY = 3;

    static final int UCC_COLL_ARGS__MASK = 0;
    static final int UCC_COLL_ARGS__COLL_TYPE = 8;
    static final int UCC_COLL_ARGS__SRC__INFO = 16;
    static final int UCC_COLL_ARGS__DST__INFO = 56;
    static final int UCC_COLL_ARGS__DST__INFO_V__COUNTS = 64;
    static final int UCC_COLL_ARGS__DST__INFO_V__DISPLACEMENTS = 72;
    static final int UCC_COLL_ARGS__DST__INFO_V__DATATYPE = 80;
    static final int UCC_COLL_ARGS__DST__INFO_V__MEM_TYPE = 88;
    static final int UCC_COLL_ARGS__OP = 96;
    static final int UCC_COLL_ARGS__FLAGS = 104;
    static final int UCC_COLL_ARGS__ROOT = 112;
    static final int UCC_COLL_BUFFER_INFO__BUFFER = 0;
    static final int UCC_COLL_BUFFER_INFO__COUNT = 8;
    static final int UCC_COLL_BUFFER_INFO__DATATYPE = 16;
    static final int UCC_COLL_BUFFER_INFO__MEM_TYPE = 24;
    static final int UCC_COLL_REQ__STATUS = 0;
    static final int UCC_COLL_ARGS_FIELD_FLAGS = 1;
    static final int UCC_COLL_ARGS_FLAG_IN_PLACE = 1;
    static final int UCC_COLL_ARGS_FLAG_COUNT_64BIT = 1 << 2;
    static final int UCC_MEMORY_TYPE_HOST = 0;

    static final int UCC_COLL_TYPE_ALLGATHER = 1;
    static final int UCC_COLL_TYPE_ALLREDUCE = 1 << 2;
    static final int UCC_COLL_TYPE_ALLTOALL = 1 << 3;
    static final int UCC_COLL_TYPE_BARRIER = 1 << 5;
    static final int UCC_COLL_TYPE_BCAST = 1 << 6;
    static final int UCC_COLL_TYPE_REDUCE = 1 << 11;
    static final int UCC_COLL_TYPE_REDUCE_SCATTER = 1 << 12;
    static final int UCC_COLL_TYPE_REDUCE_SCATTERV = 1 << 13;

    static final int UCC_DT_INT8 = 0;
    static final int UCC_DT_INT16 = 1 << 3;
    static final int UCC_DT_INT32 = 2 << 3;
    static final int UCC_DT_INT64 = 3 << 3;
    static final int UCC_DT_UINT16 = 6 << 3;
    static final int UCC_DT_FLOAT32 = 11 << 3;
    static final int UCC_DT_FLOAT64 = 12 << 3;

    static final int UCC_OP_SUM = 0;
    static final int UCC_OP_PROD = 1;
    static final int UCC_OP_MAX = 2;
    static final int UCC_OP_MIN = 3;
    static final int UCC_OP_LAND = 4;
    static final int UCC_OP_LOR = 5;
    static final int UCC_OP_LXOR = 6;
    static final int UCC_OP_BAND = 7;
    static final int UCC_OP_BOR = 8;
    static final int UCC_OP_BXOR = 9;

    static final int UCS_LOG_COMPONENT_CONFIG__NAME = 4;
    static final int UCP_PARAMS__FIELD_MASK = 0;
    static final int UCP_PARAMS__FEATURES = 8;
    static final int UCP_PARAM_FIELD_FEATURES = 1;
    static final int UCP_FEATURE_TAG = 1;

    private UccAbi() {}
}
