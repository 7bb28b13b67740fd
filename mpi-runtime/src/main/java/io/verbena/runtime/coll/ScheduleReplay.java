package io.verbena.runtime.coll;

import io.verbena.platform.jit.Hot;
import io.verbena.platform.memory.Memory;
import io.verbena.runtime.coll.schedule.Schedule;
import io.verbena.runtime.progress.ProgressEngine;

/** Runs the steps of a kept call again. A class of its own, so that only a job that does this compiles it. */
@Hot(onFirstUse = true)
final class ScheduleReplay {
    private ScheduleReplay() {}

    /** Runs them on other buffers, with other tags, and waits for their end. */
    @Hot(apart = true)
    static void run(Call call, Memory source, Memory target, int firstTag, ProgressEngine engine) {
        Schedule schedule = call.schedule();
        call.reopen();
        schedule.restart(source, target, firstTag);
        for (long idle = 0; ; ) {
            boolean moved = schedule.advance();
            if (schedule.isDone()) {
                break;
            }
            engine.noteWait(call);
            idle = engine.step(moved ? 0 : idle);
        }
        call.finish();
    }
}
