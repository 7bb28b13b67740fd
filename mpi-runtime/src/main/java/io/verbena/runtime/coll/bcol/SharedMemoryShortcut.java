package io.verbena.runtime.coll.bcol;

import io.verbena.runtime.coll.Shortcut;
import io.verbena.runtime.coll.schedule.Flags;
import io.verbena.runtime.datatype.TypeMap;
import io.verbena.runtime.op.PredefinedOp;
import io.verbena.runtime.progress.ProgressEngine;
import io.verbena.spi.job.ProcessContext;
import java.lang.foreign.MemorySegment;

/** One round of {@link SharedMemorySteps}' short allreduce, carried out at once instead of being written to a lane. */
final class SharedMemoryShortcut extends Shortcut {
    private final ProcessContext context;
    private final Ring ring;
    private final MemorySegment shared;
    private final int size;
    private final int own;
    private final long largest;

    SharedMemoryShortcut(ProcessContext context, Ring ring, MemorySegment shared, int size, int own, long largest) {
        this.context = context;
        this.ring = ring;
        this.shared = shared;
        this.size = size;
        this.own = own;
        this.largest = largest;
    }

    @Override
    protected long largest() {
        return largest;
    }

    @Override
    protected void allreduce(
            ProgressEngine engine, MemorySegment in, MemorySegment out, long count, TypeMap type, PredefinedOp op) {
        long bytes = count * type.size();
        ring.nextRound();
        long needed = ring.claim();
        if (needed > 0) {
            for (int member = 0; member < size; member++) {
                await(engine, ring.finished(member), needed);
            }
        }
        long round = ring.round();
        MemorySegment.copy(in, 0, shared, ring.dataOffset(own, bytes), bytes);
        Flags.raise(ring.flag(own), round, bytes);

        long unequal = bytes;
        for (int member = 0; member < size; member++) {
            if (member != own) {
                await(engine, ring.flag(member), round);
                long theirs = Flags.callBytes(ring.flag(member));
                unequal = theirs == bytes ? unequal : theirs;
            }
        }
        op.reduce(shared, ring.dataOffset(0, bytes), shared, ring.dataOffset(1, bytes), out, 0, count, type);
        for (int member = 2; member < size; member++) {
            op.reduce(out, 0, shared, ring.dataOffset(member, bytes), out, 0, count, type);
        }
        ring.heardFromAll();
        Flags.raise(ring.finished(own), round, bytes);
        if (unequal != bytes) {
            throw Flags.unequal(context, own, bytes, unequal, ring.tolerance());
        }
    }

    private void await(ProgressEngine engine, long flag, long round) {
        for (long idle = 0; !Flags.isRaised(flag, round); ) {
            engine.noteWait(this);
            idle = engine.step(idle);
        }
    }
}
