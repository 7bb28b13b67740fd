package io.verbena.runtime.coll;

import io.verbena.runtime.buffer.Epilogue;
import io.verbena.runtime.coll.schedule.Team;
import io.verbena.runtime.error.MpiError;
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
