package mpi;

import io.verbena.platform.jit.Cold;
import io.verbena.platform.jit.Hot;
import io.verbena.platform.jit.Inline;
import io.verbena.runtime.buffer.Access;
import io.verbena.runtime.coll.Call;
import io.verbena.runtime.coll.Collective;
import io.verbena.runtime.datatype.TypeMap;
import io.verbena.runtime.error.MpiError;
import org.jspecify.annotations.Nullable;

/** Checks and starts reductions. */
final class ReductionCalls extends CollectiveCalls {
    ReductionCalls(CommHandle handle) {
        super(handle);
    }

    Request reduce(
            Mode mode, @Nullable Object sendbuf, @Nullable Object recvbuf, long count, Datatype type, Op op, int root)
            throws MPIException {
        Library library = Library.enter();
        try {
            return reducedPlainly(mode, Collective.REDUCE, sendbuf, recvbuf, count, type, op, root)
                    ? FINISHED
                    : planReduce(mode, sendbuf, recvbuf, count, type, op, root);
        } catch (MpiError e) {
            throw handle.raise(e);
        } finally {
            library.exit();
        }
    }

    /** Serves the scans too, whose arguments are the same. */
    @Hot(apart = true)
    Request allReduce(
            Mode mode,
            Collective kind,
            @Nullable Object sendbuf,
            @Nullable Object recvbuf,
            long count,
            Datatype type,
            Op op)
            throws MPIException {
        Library library = Library.enter();
        try {
            return kind != Collective.EXSCAN && reducedPlainly(mode, kind, sendbuf, recvbuf, count, type, op, 0)
                    ? FINISHED
                    : planAllReduce(mode, kind, sendbuf, recvbuf, count, type, op);
        } catch (MpiError e) {
            throw handle.raise(e);
        } finally {
            library.exit();
        }
    }

    Request reduceScatter(
            Mode mode, @Nullable Object sendbuf, @Nullable Object recvbuf, int[] counts, Datatype type, Op op)
            throws MPIException {
        Library library = Library.enter();
        try {
            Call call = begin(Collective.REDUCE_SCATTER);
            TypeMap map = setReduction(call, type, op);
            int size = handle.live().size();
            checkLength(counts, size, "counts");
            call.send().consecutive(source(sendbuf, recvbuf), Access.READ, size, counts, map);
            call.receive().even(recvbuf, Access.WRITE, 1, counts[handle.live().rank()], map);
            return finish(mode, call);
        } catch (MpiError e) {
            throw handle.raise(e);
        } finally {
            library.exit();
        }
    }

    Request reduceScatterBlock(
            Mode mode, @Nullable Object sendbuf, @Nullable Object recvbuf, long count, Datatype type, Op op)
            throws MPIException {
        Library library = Library.enter();
        try {
            Call call = begin(Collective.REDUCE_SCATTER_BLOCK);
            TypeMap map = setReduction(call, type, op);
            call.send()
                    .even(source(sendbuf, recvbuf), Access.READ, handle.live().size(), count, map);
            call.receive().even(recvbuf, Access.WRITE, 1, count, map);
            return finish(mode, call);
        } catch (MpiError e) {
            throw handle.raise(e);
        } finally {
            library.exit();
        }
    }

    static void reduceLocal(@Nullable Object in, @Nullable Object inOut, long count, Datatype type, Op op)
            throws MPIException {
        Library library = Library.enter();
        try {
            Call call = library.collectives.newCall(Collective.REDUCE);
            TypeMap map = setReduction(call, type, op);
            call.send().even(in, Access.READ, 1, count, map);
            call.receive().even(inOut, Access.READ_WRITE, 1, count, map);
            call.reduceLocally();
        } catch (MpiError e) {
            throw Library.raise(e);
        } finally {
            library.exit();
        }
    }

    /** A call whose two buffers are one reads from a copy. */
    private @Nullable Object source(@Nullable Object sendbuf, @Nullable Object recvbuf) {
        if (!isInPlace(sendbuf)) {
            return sendbuf;
        }
        checkInPlace();
        return recvbuf;
    }

    private static TypeMap setReduction(Call call, Datatype type, Op op) {
        TypeMap map = mapOf(type);
        call.schedule().setReduction(Op.reductionOf(op, type), map);
        return map;
    }

    @Cold
    private Request planAllReduce(
            Mode mode,
            Collective kind,
            @Nullable Object sendbuf,
            @Nullable Object recvbuf,
            long count,
            Datatype type,
            Op op) {
        Call call = begin(kind);
        TypeMap map = setReduction(call, type, op);
        if (isInPlace(sendbuf)) {
            checkInPlace();
            call.sendFromBlock(0);
        } else {
            call.send().even(sendbuf, Access.READ, 1, count, map);
        }
        if (isInPlace(sendbuf) || kind != Collective.EXSCAN || handle.live().rank() > 0) {
            call.receive().even(recvbuf, Access.WRITE, 1, count, map);
        }
        return finish(mode, call);
    }

    @Inline
    private boolean reducedPlainly(
            Mode mode,
            Collective kind,
            @Nullable Object sendbuf,
            @Nullable Object recvbuf,
            long count,
            Datatype type,
            Op op,
            int root) {
        long bytes = Datatype.plainBytes(type, count);
        int held = Datatype.primitives(type);
        // On an intercommunicator some ranks of a rooted call need pass no operation.
        return mode == Mode.BLOCKING
                && bytes > 0
                && root >= 0
                && handle.collectives()
                        .tryPlain(
                                kind,
                                sendbuf,
                                bytes,
                                held,
                                recvbuf,
                                bytes,
                                held,
                                root,
                                mapOf(type),
                                Op.reductionOf(op, type));
    }

    @Cold
    private Request planReduce(
            Mode mode, @Nullable Object sendbuf, @Nullable Object recvbuf, long count, Datatype type, Op op, int root) {
        Call call = begin(Collective.REDUCE);
        boolean isRoot = setRoot(call, root);
        if (isRoot) {
            call.receive().even(recvbuf, Access.WRITE, 1, count, setReduction(call, type, op));
        }
        if (isInPlace(sendbuf) && isOwn(root)) {
            call.sendFromBlock(0);
        } else if (hasShare(root)) {
            TypeMap map = isRoot ? mapOf(type) : setReduction(call, type, op);
            call.send().even(isInPlace(sendbuf) ? recvbuf : sendbuf, Access.READ, 1, count, map);
        }
        return finish(mode, call);
    }
}
