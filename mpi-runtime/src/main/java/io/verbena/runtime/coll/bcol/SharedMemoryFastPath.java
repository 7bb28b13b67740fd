package io.verbena.runtime.coll.bcol;

import io.verbena.platform.jit.Hot;
import io.verbena.platform.jit.Inline;
import io.verbena.platform.memory.Copies;
import io.verbena.platform.memory.Memory;
import io.verbena.runtime.coll.CollFastPath;
import io.verbena.runtime.coll.Collective;
import io.verbena.runtime.coll.SplitCall;
import io.verbena.runtime.coll.schedule.Flags;
import io.verbena.runtime.coll.schedule.Poison;
import io.verbena.runtime.datatype.TypeMap;
import io.verbena.runtime.op.ReduceOp;
import io.verbena.spi.job.ProcessContext;
import org.jspecify.annotations.Nullable;

/** The calls that take {@link SharedMemorySteps} one round, carried out at once instead of being written to a lane. */
final class SharedMemoryFastPath extends CollFastPath {
    private final ProcessContext context;
    final SlotRing up;
    final SlotRing down;
    private final Memory shared;
    final int size;
    final int own;
    private final long largest;
    private final long largestReduced;

    SharedMemoryFastPath(
            ProcessContext context, SlotRing up, SlotRing down, Memory shared, int size, int own, long largest) {
        this.context = context;
        this.up = up;
        this.down = down;
        this.shared = shared;
        this.size = size;
        this.own = own;
        this.largest = largest;
        largestReduced = Math.min(largest, up.tolerance());
    }

    @Override
    @Hot
    protected boolean takes(Collective kind, long bytes) {
        return bytes <= (kind == Collective.ALLREDUCE || kind == Collective.REDUCE ? largestReduced : largest);
    }

    @Override
    @Hot
    protected void run(
            Collective kind,
            Memory in,
            boolean inPlace,
            Memory out,
            long bytes,
            int root,
            TypeMap type,
            @Nullable ReduceOp op) {
        SlotRing ring = kind == Collective.BCAST ? down : up;
        long callBytes = kind == Collective.ALLGATHER ? bytes * size : bytes;
        long theirs = callBytes;
        ring.nextRound();
        if (kind == Collective.BCAST) {
            theirs = bcast(out, bytes, root);
        } else if (kind == Collective.REDUCE && own != root) {
            publish(up, in, 0, bytes, bytes);
        } else {
            long from = inPlace && kind == Collective.ALLGATHER ? own * bytes : 0;
            if (kind != Collective.REDUCE) {
                publish(up, in, from, bytes, callBytes);
            }
            theirs = read(kind, in, out, bytes, callBytes, root, type, op);
        }
        finish(ring, callBytes, theirs);
    }

    @Override
    protected SplitCall split(
            Collective kind,
            Memory in,
            boolean inPlace,
            Memory out,
            long bytes,
            int root,
            TypeMap type,
            @Nullable ReduceOp op) {
        return new SharedMemorySplitCall(this, kind, in, inPlace, out, bytes, root, type, op);
    }

    /** Combines or collects what the members have published, and returns as {@link #hearFromAll} does. */
    @Inline
    long read(
            Collective kind,
            Memory in,
            Memory out,
            long bytes,
            long callBytes,
            int root,
            TypeMap type,
            @Nullable ReduceOp op) {
        long theirs = hearFromAll(callBytes);
        if (op != null) {
            reduce(kind == Collective.REDUCE ? in : null, out, bytes, root, type, op);
        } else if (bytes > 0) {
            collect(out, bytes);
        }
        return theirs;
    }

    @Inline
    void finish(SlotRing ring, long callBytes, long theirs) {
        Flags.raise(ring.finished(own), ring.round(), callBytes);
        renew();
        if (theirs != callBytes) {
            throw Flags.unequal(context, own, callBytes, theirs, ring.tolerance());
        }
    }

    @Hot
    private void publish(SlotRing ring, Memory data, long from, long bytes, long callBytes) {
        long needed = ring.claim();
        for (int member = 0; needed > 0 && member < size; member++) {
            await(ring.finished(member), needed);
        }
        write(ring, data, from, bytes, callBytes);
    }

    @Inline
    void write(SlotRing ring, Memory data, long from, long bytes, long callBytes) {
        if (bytes > 0) {
            Copies.copy(data, from, shared, ring.dataOffset(own, bytes), bytes);
        }
        Flags.raise(ring.flag(own), ring.round(), callBytes);
    }

    /** Returns the size of some member's call that differs from ours, or else ours. */
    @Inline
    private long hearFromAll(long callBytes) {
        long unequal = callBytes;
        for (int member = 0; member < size; member++) {
            if (member != own) {
                long flag = up.flag(member);
                await(flag, up.round());
                long theirs = Flags.callBytes(flag);
                unequal = theirs == callBytes ? unequal : theirs;
            }
        }
        up.heardFromAll();
        return unequal;
    }

    /** In the order of the planned form: the root's data first, which is {@code unpublished} unless all want the result. */
    @Inline
    private void reduce(@Nullable Memory unpublished, Memory out, long bytes, int root, TypeMap type, ReduceOp op) {
        long count = bytes / type.size();
        Memory sum = unpublished == null ? shared : unpublished;
        long at = unpublished == null ? up.dataOffset(root, bytes) : 0;
        for (int member = 0; member < size; member++) {
            if (member != root) {
                op.reduce(sum, at, shared, up.dataOffset(member, bytes), out, 0, count, type);
                sum = out;
                at = 0;
            }
        }
    }

    @Inline
    private void collect(Memory out, long bytes) {
        for (int member = 0; member < size; member++) {
            Copies.copy(shared, up.dataOffset(member, bytes), out, member * bytes, bytes);
        }
    }

    /** Returns the root's size if it is more than fits or is poison, and else ours. */
    @Inline
    long bcast(Memory data, long bytes, int root) {
        if (own == root) {
            publish(down, data, 0, bytes, bytes);
            return bytes;
        }
        long flag = down.flag(root);
        await(flag, down.round());
        long offered = Flags.callBytes(flag);
        if (offered > bytes || offered == Poison.CALL_BYTES) {
            return offered;
        }
        Copies.copy(shared, down.dataOffset(root, offered), data, 0, offered);
        return bytes;
    }
}
