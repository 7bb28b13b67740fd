package mpi;

import io.verbena.runtime.datatype.TypeMap;
import io.verbena.runtime.error.MpiError;
import io.verbena.runtime.op.PredefinedOp;
import io.verbena.runtime.osc.RmaCalls;
import io.verbena.runtime.osc.Window;
import io.verbena.spi.progress.Operation;
import java.nio.Buffer;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The calls that move a window's data. An access is complete only when its epoch ends or is flushed; leave its buffers
 * alone until then. {@code targetDisp} counts the target's displacement units. Each call has a second form for any kind
 * of buffer and any count. Datatypes whose sequences of primitives differ are {@code MPI.ERR_TYPE}.
 */
abstract class WinAccesses extends WinHandle {
    private static final boolean PUT = true;
    private static final boolean GET = false;

    /** Stores the origin's elements in the target's window. */
    public void put(
            @Nullable Buffer origin,
            int originCount,
            Datatype originType,
            int targetRank,
            int targetDisp,
            int targetCount,
            Datatype targetType)
            throws MPIException {
        startCopy(PUT, false, origin, originCount, originType, targetRank, targetDisp, targetCount, targetType);
    }

    /** The same, for any kind of buffer and any count. */
    public void put(
            @Nullable Object origin,
            long originCount,
            Datatype originType,
            int targetRank,
            long targetDisp,
            long targetCount,
            Datatype targetType)
            throws MPIException {
        startCopy(PUT, false, origin, originCount, originType, targetRank, targetDisp, targetCount, targetType);
    }

    /** Like {@code put}, with a request that is done when the buffer may be used again. */
    public Request rPut(
            @Nullable Buffer origin,
            int originCount,
            Datatype originType,
            int targetRank,
            int targetDisp,
            int targetCount,
            Datatype targetType)
            throws MPIException {
        return Objects.requireNonNull(
                startCopy(PUT, true, origin, originCount, originType, targetRank, targetDisp, targetCount, targetType));
    }

    /** The same, for any kind of buffer and any count. */
    public Request rPut(
            @Nullable Object origin,
            long originCount,
            Datatype originType,
            int targetRank,
            long targetDisp,
            long targetCount,
            Datatype targetType)
            throws MPIException {
        return Objects.requireNonNull(
                startCopy(PUT, true, origin, originCount, originType, targetRank, targetDisp, targetCount, targetType));
    }

    /** Loads elements of the target's window into the origin's buffer. */
    public void get(
            @Nullable Buffer origin,
            int originCount,
            Datatype originType,
            int targetRank,
            int targetDisp,
            int targetCount,
            Datatype targetType)
            throws MPIException {
        startCopy(GET, false, origin, originCount, originType, targetRank, targetDisp, targetCount, targetType);
    }

    /** The same, for any kind of buffer and any count. */
    public void get(
            @Nullable Object origin,
            long originCount,
            Datatype originType,
            int targetRank,
            long targetDisp,
            long targetCount,
            Datatype targetType)
            throws MPIException {
        startCopy(GET, false, origin, originCount, originType, targetRank, targetDisp, targetCount, targetType);
    }

    /** Like {@code get}, with a request that is done when the buffer may be used again. */
    public Request rGet(
            @Nullable Buffer origin,
            int originCount,
            Datatype originType,
            int targetRank,
            int targetDisp,
            int targetCount,
            Datatype targetType)
            throws MPIException {
        return Objects.requireNonNull(
                startCopy(GET, true, origin, originCount, originType, targetRank, targetDisp, targetCount, targetType));
    }

    /** The same, for any kind of buffer and any count. */
    public Request rGet(
            @Nullable Object origin,
            long originCount,
            Datatype originType,
            int targetRank,
            long targetDisp,
            long targetCount,
            Datatype targetType)
            throws MPIException {
        return Objects.requireNonNull(
                startCopy(GET, true, origin, originCount, originType, targetRank, targetDisp, targetCount, targetType));
    }

    /** Combines the origin's elements into the target's window with a predefined operation, each atomically. */
    public void accumulate(
            @Nullable Buffer origin,
            int originCount,
            Datatype originType,
            int targetRank,
            int targetDisp,
            int targetCount,
            Datatype targetType,
            Op op)
            throws MPIException {
        startAccumulate(false, origin, originCount, originType, targetRank, targetDisp, targetCount, targetType, op);
    }

    /** The same, for any kind of buffer and any count. */
    public void accumulate(
            @Nullable Object origin,
            long originCount,
            Datatype originType,
            int targetRank,
            long targetDisp,
            long targetCount,
            Datatype targetType,
            Op op)
            throws MPIException {
        startAccumulate(false, origin, originCount, originType, targetRank, targetDisp, targetCount, targetType, op);
    }

    /** Like {@code accumulate}, with a request that is done when the buffer may be used again. */
    public Request rAccumulate(
            @Nullable Buffer origin,
            int originCount,
            Datatype originType,
            int targetRank,
            int targetDisp,
            int targetCount,
            Datatype targetType,
            Op op)
            throws MPIException {
        return Objects.requireNonNull(startAccumulate(
                true, origin, originCount, originType, targetRank, targetDisp, targetCount, targetType, op));
    }

    /** The same, for any kind of buffer and any count. */
    public Request rAccumulate(
            @Nullable Object origin,
            long originCount,
            Datatype originType,
            int targetRank,
            long targetDisp,
            long targetCount,
            Datatype targetType,
            Op op)
            throws MPIException {
        return Objects.requireNonNull(startAccumulate(
                true, origin, originCount, originType, targetRank, targetDisp, targetCount, targetType, op));
    }

    /** Accumulates, and fetches the old values. With {@code MPI.NO_OP} it only fetches, and ignores the origin. */
    public void getAccumulate(
            @Nullable Buffer origin,
            int originCount,
            Datatype originType,
            @Nullable Buffer result,
            int resultCount,
            Datatype resultType,
            int targetRank,
            int targetDisp,
            int targetCount,
            Datatype targetType,
            Op op)
            throws MPIException {
        startGetAccumulate(
                false,
                origin,
                originCount,
                originType,
                result,
                resultCount,
                resultType,
                targetRank,
                targetDisp,
                targetCount,
                targetType,
                op);
    }

    /** The same, for any kind of buffer and any count. */
    public void getAccumulate(
            @Nullable Object origin,
            long originCount,
            Datatype originType,
            @Nullable Object result,
            long resultCount,
            Datatype resultType,
            int targetRank,
            long targetDisp,
            long targetCount,
            Datatype targetType,
            Op op)
            throws MPIException {
        startGetAccumulate(
                false,
                origin,
                originCount,
                originType,
                result,
                resultCount,
                resultType,
                targetRank,
                targetDisp,
                targetCount,
                targetType,
                op);
    }

    /** Like {@code getAccumulate}, with a request that is done when the buffers may be used again. */
    public Request rGetAccumulate(
            @Nullable Buffer origin,
            int originCount,
            Datatype originType,
            @Nullable Buffer result,
            int resultCount,
            Datatype resultType,
            int targetRank,
            int targetDisp,
            int targetCount,
            Datatype targetType,
            Op op)
            throws MPIException {
        return Objects.requireNonNull(startGetAccumulate(
                true,
                origin,
                originCount,
                originType,
                result,
                resultCount,
                resultType,
                targetRank,
                targetDisp,
                targetCount,
                targetType,
                op));
    }

    /** The same, for any kind of buffer and any count. */
    public Request rGetAccumulate(
            @Nullable Object origin,
            long originCount,
            Datatype originType,
            @Nullable Object result,
            long resultCount,
            Datatype resultType,
            int targetRank,
            long targetDisp,
            long targetCount,
            Datatype targetType,
            Op op)
            throws MPIException {
        return Objects.requireNonNull(startGetAccumulate(
                true,
                origin,
                originCount,
                originType,
                result,
                resultCount,
                resultType,
                targetRank,
                targetDisp,
                targetCount,
                targetType,
                op));
    }

    /** Like {@code getAccumulate}, for one element. */
    public void fetchAndOp(@Nullable Buffer origin, Buffer result, Datatype type, int targetRank, int targetDisp, Op op)
            throws MPIException {
        startGetAccumulate(false, origin, 1, type, result, 1, type, targetRank, targetDisp, 1, type, op);
    }

    /** The same, for any kind of buffer. */
    public void fetchAndOp(
            @Nullable Object origin, Object result, Datatype type, int targetRank, long targetDisp, Op op)
            throws MPIException {
        startGetAccumulate(false, origin, 1, type, result, 1, type, targetRank, targetDisp, 1, type, op);
    }

    /** Atomically fetches one integer or boolean, and replaces it by {@code origin} if it equals {@code compare}. */
    public void compareAndSwap(
            Buffer origin, Buffer compare, Buffer result, Datatype type, int targetRank, int targetDisp)
            throws MPIException {
        compareAndSwap((Object) origin, compare, result, type, targetRank, (long) targetDisp);
    }

    /** The same, for any kind of buffer. */
    public void compareAndSwap(
            Object origin, Object compare, Object result, Datatype type, int targetRank, long targetDisp)
            throws MPIException {
        Library library = Library.enter();
        try {
            TypeMap map = Datatype.mapOf(type);
            live().accesses()
                    .to(targetRank, targetDisp, 1, map)
                    .into(result, 1, map)
                    .compareAndSwap(origin, compare);
        } catch (MpiError e) {
            throw raise(e);
        } finally {
            library.exit();
        }
    }

    @SuppressWarnings("ReferenceEquality") // One type on both sides is the case worth a short cut.
    private @Nullable Request startCopy(
            boolean put,
            boolean request,
            @Nullable Object origin,
            long originCount,
            Datatype originType,
            int targetRank,
            long targetDisp,
            long targetCount,
            Datatype targetType)
            throws MPIException {
        Library library = Library.enter();
        try {
            Window live = live();
            TypeMap there = Datatype.mapOf(targetType);
            if (!request
                    && originType == targetType
                    && originCount == targetCount
                    && live.fastPath().tryCopy(put, origin, originCount, there, targetRank, targetDisp)) {
                return null;
            }
            TypeMap here = Datatype.mapOf(originType);
            RmaCalls.Call call = live.accesses().to(targetRank, targetDisp, targetCount, there);
            return requestOf(
                    put
                            ? call.from(origin, originCount, here).put(request)
                            : call.into(origin, originCount, here).get(request),
                    targetRank);
        } catch (MpiError e) {
            throw raise(e);
        } finally {
            library.exit();
        }
    }

    private @Nullable Request startAccumulate(
            boolean request,
            @Nullable Object origin,
            long originCount,
            Datatype originType,
            int targetRank,
            long targetDisp,
            long targetCount,
            Datatype targetType,
            Op op)
            throws MPIException {
        Library library = Library.enter();
        try {
            return requestOf(
                    live().accesses()
                            .to(targetRank, targetDisp, targetCount, Datatype.mapOf(targetType))
                            .from(origin, originCount, Datatype.mapOf(originType))
                            .accumulate(Op.predefinedOf(op), request),
                    targetRank);
        } catch (MpiError e) {
            throw raise(e);
        } finally {
            library.exit();
        }
    }

    private @Nullable Request startGetAccumulate(
            boolean request,
            @Nullable Object origin,
            long originCount,
            Datatype originType,
            @Nullable Object result,
            long resultCount,
            Datatype resultType,
            int targetRank,
            long targetDisp,
            long targetCount,
            Datatype targetType,
            Op op)
            throws MPIException {
        Library library = Library.enter();
        try {
            PredefinedOp predefined = Op.predefinedOf(op);
            RmaCalls.Call call = live().accesses()
                    .to(targetRank, targetDisp, targetCount, Datatype.mapOf(targetType))
                    .into(result, resultCount, Datatype.mapOf(resultType));
            if (predefined != PredefinedOp.NO_OP) {
                call.from(origin, originCount, Datatype.mapOf(originType));
            }
            return requestOf(call.getAccumulate(predefined, request), targetRank);
        } catch (MpiError e) {
            throw raise(e);
        } finally {
            library.exit();
        }
    }

    private @Nullable Request requestOf(@Nullable Operation operation, int targetRank) {
        return operation == null
                ? null
                : new Request(operation, live().accesses().epilogueFor(targetRank), errors);
    }
}
