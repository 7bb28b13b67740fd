package io.verbena.runtime.coll;

import io.verbena.platform.jit.Cold;
import io.verbena.platform.jit.Hot;
import io.verbena.platform.jit.Inline;
import io.verbena.platform.memory.Memory;
import io.verbena.platform.memory.MemoryCache;
import io.verbena.runtime.buffer.TypeChecks;
import io.verbena.runtime.coll.schedule.CollGroup;
import io.verbena.runtime.datatype.TypeMap;
import io.verbena.runtime.op.PredefinedOp;
import io.verbena.runtime.op.ReduceOp;
import org.jspecify.annotations.Nullable;

/**
 * The short blocking collectives of one intracommunicator whose blocks are equal runs of bytes. Planning one takes longer
 * than doing it, so it goes by a module's {@link CollFastPath}, or else by the plan of an earlier call like it. Both meet the
 * planned form on other ranks, so each rank decides for itself.
 */
final class ShortCollectives {
    /** The most bytes in one buffer. Beyond this, planning is a small part of a call. */
    private static final long LARGEST = 256 << 10;

    private final CollRuntime runtime;
    private final CollGroup group;
    private final CallQueue queue;
    private final int rank;
    private final int size;

    ShortCollectives(CollRuntime runtime, CollGroup group, CallQueue queue) {
        this.runtime = runtime;
        this.group = group;
        this.queue = queue;
        rank = group.rank();
        size = group.size();
    }

    /** See {@link Collectives#tryShort}. */
    @SuppressWarnings({"ReferenceEquality", "EnumOrdinal"}) // The marker is compared by identity.
    @Hot(apart = true)
    boolean run(
            Collective kind,
            @Nullable Object in,
            long inBytes,
            int inPrimitives,
            @Nullable Object out,
            long outBytes,
            int outPrimitives,
            int root,
            TypeMap type,
            @Nullable ReduceOp op) {
        boolean isRoot = rank == root;
        int sent = isRoot ? kind.sentByRoot : kind.sentByOthers;
        int received = isRoot ? kind.receivedByRoot : kind.receivedByOthers;
        boolean inPlace = in == Collectives.IN_PLACE && (op != null || kind == Collective.ALLGATHER);
        Memory target = received == 0
                ? Memory.EMPTY
                : memory(out, outBytes, outPrimitives, received, kind != Collective.BCAST || !isRoot);
        Memory source = sent == 0
                ? Memory.EMPTY
                : inPlace && received != 0 ? target : memory(inPlace ? out : in, inBytes, inPrimitives, sent, false);
        if (source == null
                || target == null
                || root < 0
                || root >= size
                || !queue.isClear()
                || (op != null && (TypeChecks.hasForeignOrder(in) || TypeChecks.hasForeignOrder(out)))) {
            return false;
        }
        inBytes = sent == 0 ? 0 : inPlace ? outBytes : inBytes;
        outBytes = received == 0 ? 0 : outBytes;
        inPlace &= received != 0;
        if (!inPlace
                && sent != 0
                && received != 0
                && source.overlaps(inBytes * blocks(sent), target, outBytes * blocks(received))) {
            return false;
        }
        CollFastPath fastPath = queue.fastPaths[kind.ordinal()];
        if (fastPath != null
                && (op == null || op instanceof PredefinedOp)
                && (inBytes == outBytes || sent == 0 || received == 0)
                && fastPath.takes(kind, inBytes | outBytes)) {
            queue.skip();
            group.announce(fastPath);
            fastPath.run(kind, source, inPlace, target, inBytes | outBytes, root, type, op);
        } else {
            replay(kind, source, inBytes, inPlace, target, outBytes, root, type, op);
        }
        return true;
    }

    /** See {@link Collectives#tryReduceLocally}. */
    static boolean reduceLocally(@Nullable Object in, @Nullable Object inOut, long count, TypeMap type, ReduceOp op) {
        boolean pairs = type.isPredefinedPair();
        long bytes = pairs ? type.reach(count) : type.plainBytes(count);
        Memory source = MemoryCache.plain(in, bytes, type.primitives(), false, true);
        Memory target = MemoryCache.plain(inOut, bytes, type.primitives(), true, true);
        if (source == null
                || target == null
                || !(op instanceof PredefinedOp predefined)
                || source.overlaps(bytes, target, bytes)
                || TypeChecks.hasForeignOrder(in)
                || TypeChecks.hasForeignOrder(inOut)) {
            return false;
        }
        if (pairs) {
            predefined.locate(source, target, count, type);
        } else {
            predefined.reduce(source, 0, target, 0, target, 0, count, type);
        }
        return true;
    }

    @Inline
    private @Nullable Memory memory(
            @Nullable Object buffer, long blockBytes, int primitives, int share, boolean writing) {
        long bytes = blockBytes * blocks(share);
        return blockBytes <= 0 || blockBytes > LARGEST || bytes > LARGEST
                ? null
                : MemoryCache.plain(buffer, bytes, primitives, writing, true);
    }

    private int blocks(int share) {
        return share == Collective.EACH ? size : share;
    }

    @Hot(apart = true)
    private void replay(
            Collective kind,
            Memory source,
            long inBytes,
            boolean inPlace,
            Memory target,
            long outBytes,
            int root,
            TypeMap type,
            @Nullable ReduceOp op) {
        ScheduleCache.Plan plan = runtime.plans.take(queue, kind, inBytes, inPlace, outBytes, root, type, op);
        Call call = plan.call;
        if (call == null) {
            call = describe(kind, source, inBytes, inPlace, target, outBytes, root, type, op);
            group.announce(call);
            queue.add(call);
            queue.await(call.turn);
        } else {
            group.announce(call);
            ScheduleReplay.run(call, source, target, queue, runtime.engine());
        }
        runtime.plans.finish(plan, call);
    }

    @Cold
    private Call describe(
            Collective kind,
            Memory source,
            long inBytes,
            boolean inPlace,
            Memory target,
            long outBytes,
            int root,
            TypeMap type,
            @Nullable ReduceOp op) {
        boolean isRoot = rank == root;
        Call call = runtime.newCall(kind);
        call.setRoot(root);
        if (op != null) {
            call.schedule().setReduction(op, type);
        }
        call.openPlain(
                source,
                inPlace ? 0 : blocks(isRoot ? kind.sentByRoot : kind.sentByOthers),
                inBytes,
                target,
                blocks(isRoot ? kind.receivedByRoot : kind.receivedByOthers),
                outBytes,
                inPlace ? (kind == Collective.ALLGATHER ? rank : 0) : -1);
        return call;
    }
}
