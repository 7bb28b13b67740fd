package io.verbena.runtime.coll.bcol;

import io.verbena.platform.jit.Hot;
import io.verbena.platform.memory.Memory;
import io.verbena.runtime.coll.Collective;
import io.verbena.runtime.coll.SplitCall;
import io.verbena.runtime.coll.schedule.Flags;
import io.verbena.runtime.datatype.TypeMap;
import io.verbena.runtime.op.ReduceOp;
import org.jspecify.annotations.Nullable;

/** Takes the steps of a {@link SharedMemoryFastPath}, each once the flags that it would wait for are raised. */
@Hot(onFirstUse = true)
final class SharedMemorySplitCall implements SplitCall {
    private final SharedMemoryFastPath path;
    private final SlotRing ring;
    private final Collective kind;
    private final Memory in;
    private final Memory out;
    private final long bytes;
    private final int root;
    private final TypeMap type;
    private final @Nullable ReduceOp op;

    private final long callBytes;
    private final long from;
    private final boolean writes;

    /** The members whose flags it needs are those from the first up to the end, but itself. */
    private final int firstHeard;

    private final int endHeard;

    private boolean unwritten;
    private long neededRound;
    private int member;

    SharedMemorySplitCall(
            SharedMemoryFastPath path,
            Collective kind,
            Memory in,
            boolean inPlace,
            Memory out,
            long bytes,
            int root,
            TypeMap type,
            @Nullable ReduceOp op) {
        boolean broadcast = kind == Collective.BCAST;
        boolean isRoot = path.own == root;
        this.path = path;
        this.kind = kind;
        this.in = broadcast ? out : in;
        this.out = out;
        this.bytes = bytes;
        this.root = root;
        this.type = type;
        this.op = op;
        ring = broadcast ? path.down : path.up;
        callBytes = kind == Collective.ALLGATHER ? bytes * path.size : bytes;
        from = inPlace && kind == Collective.ALLGATHER ? path.own * bytes : 0;
        boolean rooted = broadcast || kind == Collective.REDUCE;
        writes = !rooted || isRoot == broadcast;
        firstHeard = broadcast ? root : 0;
        endHeard = rooted && writes ? firstHeard : broadcast ? root + 1 : path.size;
    }

    @Override
    @Hot
    public void begin() {
        ring.nextRound();
        unwritten = writes;
        neededRound = writes ? ring.claim() : 0;
        member = firstHeard;
    }

    @Override
    @Hot
    public boolean advance() {
        if (unwritten) {
            for (int other = 0; neededRound > 0 && other < path.size; other++) {
                if (!Flags.isRaised(ring.finished(other), neededRound)) {
                    return false;
                }
            }
            path.write(ring, in, from, bytes, callBytes);
            unwritten = false;
        }
        for (; member < endHeard; member++) {
            if (member != path.own && !Flags.isRaised(ring.flag(member), ring.round())) {
                return false;
            }
        }
        long theirs = endHeard == firstHeard
                ? callBytes
                : kind == Collective.BCAST
                        ? path.bcast(out, bytes, root)
                        : path.read(kind, in, out, bytes, callBytes, root, type, op);
        path.finish(ring, callBytes, theirs);
        return true;
    }
}
