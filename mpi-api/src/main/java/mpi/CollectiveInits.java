package mpi;

import static mpi.Comm.STARTED;
import static mpi.Datatype.mapOrNull;

import io.verbena.runtime.CollectiveCalls;
import io.verbena.runtime.coll.Collective;
import io.verbena.runtime.datatype.TypeMap;
import io.verbena.runtime.error.MpiError;
import io.verbena.runtime.op.PredefinedOp;
import io.verbena.runtime.op.ReduceOp;
import io.verbena.spi.progress.Operation;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Makes a persistent collective. Each method takes the arguments of the one in {@link Comm} that has its name. */
final class CollectiveInits {
    private final Comm comm;
    private final Info info;

    CollectiveInits(Comm comm, Info info) {
        this.comm = comm;
        this.info = info;
    }

    Prequest move(
            Collective kind,
            @Nullable Object sendbuf,
            long sendcount,
            @Nullable Datatype sendtype,
            @Nullable Object recvbuf,
            long recvcount,
            @Nullable Datatype recvtype,
            int root)
            throws MPIException {
        return prepare(calls -> calls.move(
                STARTED, kind, sendbuf, sendcount, mapOrNull(sendtype), recvbuf, recvcount, mapOrNull(recvtype), root));
    }

    Prequest moveListed(
            Collective kind,
            @Nullable Object block,
            long count,
            Datatype blockType,
            @Nullable Object list,
            @Nullable Object counts,
            @Nullable Object displs,
            Datatype listType,
            int root)
            throws MPIException {
        return prepare(calls -> calls.moveListed(
                STARTED, kind, block, count, mapOrNull(blockType), list, counts, displs, mapOrNull(listType), root));
    }

    Prequest exchangeListed(
            Collective kind,
            @Nullable Object out,
            Object outCounts,
            Object outDispls,
            Datatype outType,
            @Nullable Object in,
            Object inCounts,
            Object inDispls,
            Datatype inType)
            throws MPIException {
        return prepare(calls -> calls.allToAllv(
                STARTED,
                kind,
                out,
                outCounts,
                outDispls,
                mapOrNull(outType),
                in,
                inCounts,
                inDispls,
                mapOrNull(inType)));
    }

    Prequest exchangeTyped(
            Collective kind,
            @Nullable Object out,
            Object outCounts,
            Object outDispls,
            Datatype[] outTypes,
            @Nullable Object in,
            Object inCounts,
            Object inDispls,
            Datatype[] inTypes)
            throws MPIException {
        return prepare(calls -> calls.allToAllw(
                STARTED, kind, out, outCounts, outDispls, outTypes, in, inCounts, inDispls, inTypes, Datatype::mapOf));
    }

    Prequest combine(
            Collective kind,
            @Nullable Object sendbuf,
            @Nullable Object recvbuf,
            long count,
            @Nullable Object counts,
            Datatype type,
            Op op,
            int root)
            throws MPIException {
        return prepare(calls -> {
            if (root == MPI.PROC_NULL) {
                return calls.reduce(STARTED, kind, null, null, 0, null, TypeMap.BYTE, PredefinedOp.BOR, root);
            }
            ReduceOp reduction = Comm.checkedReduction(calls, op, type);
            return calls.reduce(STARTED, kind, sendbuf, recvbuf, count, counts, Datatype.mapOf(type), reduction, root);
        });
    }

    private Prequest prepare(Function<CollectiveCalls, @Nullable Operation> call) throws MPIException {
        return comm.call(live -> {
            try {
                Info.hintsOf(info);
            } catch (MpiError e) {
                throw live.collectives().refuse(e);
            }
            return PreparedRequest.of(live.messages, live.prepareCollective(call), comm.errors);
        });
    }
}
