package io.verbena.runtime.coll;

import io.verbena.runtime.buffer.Access;
import io.verbena.runtime.buffer.BufferChecks;
import io.verbena.runtime.buffer.Epilogue;
import io.verbena.runtime.coll.schedule.Team;
import io.verbena.runtime.datatype.TypeMap;
import io.verbena.runtime.error.MpiError;
import io.verbena.runtime.op.PredefinedOp;
import io.verbena.runtime.op.Reduction;
import io.verbena.spi.memory.Lifetime;
import io.verbena.spi.memory.Memory;
import org.jspecify.annotations.Nullable;

/**
 * The collectives of one communicator. Call with the progress token held, in the same order on every member.
 */
public final class Collectives {
    private final CollRuntime runtime;
    private final Team team;
    private @Nullable CallQueue queue;

    Collectives(CollRuntime runtime, Team team) {
        this.runtime = runtime;
        this.team = team;
    }

    /** A call to describe, and then to {@link #run} or {@link #start}. */
    public Call newCall(Collective kind) {
        return runtime.newCall(kind);
    }

    /** Starts a call. Once it is done, run it as its own {@link Epilogue} and release it. */
    public Call start(Call call) {
        CallQueue calls = enqueue(call, false);
        calls.advanceLast();
        if (!calls.isEmpty()) {
            runtime.watch(calls);
        }
        return call;
    }

    /** Carries out a call, and releases it. */
    public void run(Call call) {
        CallQueue calls = enqueue(call, true);
        for (long idle = 0; ; ) {
            boolean moved = calls.advance();
            if (call.isDone()) {
                break;
            }
            runtime.engine().noteWait(call);
            idle = runtime.engine().step(moved ? 0 : idle);
        }
        try {
            call.run(call);
        } finally {
            call.release();
        }
    }

    /**
     * Carries out a short blocking allreduce on plain buffers, if the communicator has a {@link Shortcut}.
     *
     * @return false if it has done nothing, so that a {@link Call} must be made, which also reports bad counts
     */
    public boolean tryAllreduce(@Nullable Object in, @Nullable Object out, long count, TypeMap type, Reduction op) {
        CallQueue calls = queue;
        Shortcut shortcut = calls == null ? null : calls.shortcut();
        if (calls == null
                || shortcut == null
                || !(op instanceof PredefinedOp predefined)
                || runtime.deviceMemory() != null) {
            return false;
        }
        long largest = shortcut.largest();
        if (count <= 0
                || count > largest
                || type.size() == 0
                || type.size() > largest
                || count * type.size() > largest
                || type.trueLowerBound() != 0
                || !type.isContiguous(count)
                || in instanceof boolean[]
                || out instanceof boolean[]) {
            return false;
        }
        Memory source = BufferChecks.memoryOf(in, Access.READ);
        Memory target = BufferChecks.memoryOf(out, Access.WRITE);
        if (!isPlain(source, count * type.size()) || !isPlain(target, count * type.size())) {
            return false;
        }
        calls.skip();
        team.announce(shortcut);
        try {
            shortcut.allreduce(runtime.engine(), source.segment(), target.segment(), count, type, predefined);
        } finally {
            shortcut.finish();
        }
        return true;
    }

    /** Whether the memory is long enough, and cannot be closed in mid-call. */
    private static boolean isPlain(Memory memory, long bytes) {
        return memory.size() >= bytes && memory.lifetime() != Lifetime.CLOSEABLE;
    }

    private CallQueue enqueue(Call call, boolean blocking) {
        if (queue == null) {
            queue = new CallQueue(runtime, team);
        }
        try {
            call.open(blocking);
        } catch (MpiError e) {
            call.abandon();
            throw e;
        }
        team.announce(call);
        if (team.isChecked()) {
            team.agree(CallText.of(call, team, blocking), blocking);
        }
        queue.add(call);
        return queue;
    }

    /** Frees what the components hold, as soon as the calls in flight are done. */
    public void close() {
        if (queue != null) {
            queue.close();
            queue = null;
        }
    }
}
