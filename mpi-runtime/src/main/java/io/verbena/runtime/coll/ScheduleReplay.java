package io.verbena.runtime.coll;

import io.verbena.platform.jit.Hot;
import io.verbena.platform.memory.Memory;
import io.verbena.runtime.coll.schedule.Schedule;
import io.verbena.runtime.progress.ProgressEngine;
import io.verbena.spi.progress.Awaitable;

/** Runs the steps of a kept call again. A class of its own, so that only a job that does this compiles it. */
@Hot(onFirstUse = true)
final class ScheduleReplay implements Awaitable {
    private final Call call;
    private final Schedule schedule;
    private final ProgressEngine engine;

    private ScheduleReplay(Call call, ProgressEngine engine) {
        this.call = call;
        this.schedule = call.schedule();
        this.engine = engine;
    }

    /** Runs them on other buffers, with other tags, and waits for their end. */
    @Hot(apart = true)
    static void run(Call call, Memory source, Memory target, CallQueue queue, ProgressEngine engine) {
        if (call.replay == null) {
            call.replay = new ScheduleReplay(call, engine);
        }
        call.reopen();
        call.schedule().restart(source, target, queue.firstTagOf(queue.skip()));
        queue.replayed = call;
        queue.await(call.replay);
        queue.replayed = null;
        call.finish();
    }

    @Override
    @Hot(apart = true)
    public boolean isDone() {
        boolean moved = schedule.advance();
        if (schedule.isDone()) {
            return true;
        }
        engine.noteWait(call, moved);
        return false;
    }
}
