package io.verbena.coll.ucc;

import io.verbena.platform.memory.RawMemory;
import io.verbena.spi.coll.OffloadArguments;
import io.verbena.spi.coll.OffloadArguments.Kind;

/** Writes a {@code ucc_coll_args_t}. */
final class UccCollArgs {
    private UccCollArgs() {}

    static void write(long at, OffloadArguments call) {
        long datatype = datatypeOf(call.element);
        boolean inPlace =
                call.source == OffloadArguments.IN_PLACE && call.kind != Kind.BCAST && call.kind != Kind.BARRIER;
        RawMemory.putLong(at + UccAbi.UCC_COLL_ARGS__MASK, UccAbi.UCC_COLL_ARGS_FIELD_FLAGS);
        RawMemory.putLong(
                at + UccAbi.UCC_COLL_ARGS__FLAGS,
                UccAbi.UCC_COLL_ARGS_FLAG_COUNT_64BIT | (inPlace ? UccAbi.UCC_COLL_ARGS_FLAG_IN_PLACE : 0));
        RawMemory.putInt(at + UccAbi.UCC_COLL_ARGS__COLL_TYPE, typeOf(call.kind));
        RawMemory.putInt(at + UccAbi.UCC_COLL_ARGS__OP, opOf(call.operator));
        RawMemory.putLong(at + UccAbi.UCC_COLL_ARGS__ROOT, call.root);
        if (call.kind == Kind.BCAST && call.target != 0) {
            // UCC has a broadcast's buffer in src on every rank.
            writeBuffer(at + UccAbi.UCC_COLL_ARGS__SRC__INFO, call.target, call.targetCount, datatype);
        } else {
            writeBuffer(at + UccAbi.UCC_COLL_ARGS__SRC__INFO, call.source, call.sourceCount, datatype);
        }
        long targetCount = call.kind == Kind.REDUCE ? call.sourceCount : call.targetCount;
        writeBuffer(at + UccAbi.UCC_COLL_ARGS__DST__INFO, call.target, targetCount, datatype);
        if (call.kind == Kind.REDUCE_SCATTER) {
            RawMemory.putLong(at + UccAbi.UCC_COLL_ARGS__DST__INFO_V__COUNTS, call.counts);
            RawMemory.putLong(at + UccAbi.UCC_COLL_ARGS__DST__INFO_V__DISPLACEMENTS, 0);
            RawMemory.putLong(at + UccAbi.UCC_COLL_ARGS__DST__INFO_V__DATATYPE, datatype);
            RawMemory.putInt(at + UccAbi.UCC_COLL_ARGS__DST__INFO_V__MEM_TYPE, UccAbi.UCC_MEMORY_TYPE_HOST);
        }
    }

    private static void writeBuffer(long at, long address, long count, long datatype) {
        RawMemory.putLong(at + UccAbi.UCC_COLL_BUFFER_INFO__BUFFER, address);
        RawMemory.putLong(at + UccAbi.UCC_COLL_BUFFER_INFO__COUNT, count);
        RawMemory.putLong(at + UccAbi.UCC_COLL_BUFFER_INFO__DATATYPE, datatype);
        RawMemory.putInt(at + UccAbi.UCC_COLL_BUFFER_INFO__MEM_TYPE, UccAbi.UCC_MEMORY_TYPE_HOST);
    }

    private static int typeOf(Kind kind) {
        return switch (kind) {
            case BARRIER -> UccAbi.UCC_COLL_TYPE_BARRIER;
            case BCAST -> UccAbi.UCC_COLL_TYPE_BCAST;
            case REDUCE -> UccAbi.UCC_COLL_TYPE_REDUCE;
            case ALLREDUCE -> UccAbi.UCC_COLL_TYPE_ALLREDUCE;
            case ALLGATHER -> UccAbi.UCC_COLL_TYPE_ALLGATHER;
            case ALLTOALL -> UccAbi.UCC_COLL_TYPE_ALLTOALL;
            case REDUCE_SCATTER -> UccAbi.UCC_COLL_TYPE_REDUCE_SCATTERV;
            case REDUCE_SCATTER_BLOCK -> UccAbi.UCC_COLL_TYPE_REDUCE_SCATTER;
        };
    }

    private static int datatypeOf(OffloadArguments.Element element) {
        return switch (element) {
            case BYTE -> UccAbi.UCC_DT_INT8;
            case CHAR -> UccAbi.UCC_DT_UINT16;
            case SHORT -> UccAbi.UCC_DT_INT16;
            case INT -> UccAbi.UCC_DT_INT32;
            case LONG -> UccAbi.UCC_DT_INT64;
            case FLOAT -> UccAbi.UCC_DT_FLOAT32;
            case DOUBLE -> UccAbi.UCC_DT_FLOAT64;
        };
    }

    private static int opOf(OffloadArguments.Operator operator) {
        return switch (operator) {
            case SUM -> UccAbi.UCC_OP_SUM;
            case PROD -> UccAbi.UCC_OP_PROD;
            case MAX -> UccAbi.UCC_OP_MAX;
            case MIN -> UccAbi.UCC_OP_MIN;
            case LAND -> UccAbi.UCC_OP_LAND;
            case LOR -> UccAbi.UCC_OP_LOR;
            case LXOR -> UccAbi.UCC_OP_LXOR;
            case BAND -> UccAbi.UCC_OP_BAND;
            case BOR -> UccAbi.UCC_OP_BOR;
            case BXOR -> UccAbi.UCC_OP_BXOR;
        };
    }
}
