package io.verbena.runtime.coll.offload;

import io.verbena.platform.memory.Memory;
import io.verbena.runtime.coll.algorithm.Allgather;
import io.verbena.runtime.coll.schedule.CollGroup;
import io.verbena.runtime.coll.schedule.Lane;
import io.verbena.runtime.coll.schedule.Schedule;
import io.verbena.runtime.error.MpiError;
import io.verbena.runtime.progress.ProgressEngine;
import io.verbena.runtime.progress.WaitResult;
import io.verbena.spi.coll.Offload;
import io.verbena.spi.progress.Awaitable;
import java.lang.foreign.MemorySegment;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Allgathers over the whole job, within Init and Finalize. They pass through no queue, and count as no call. */
final class JobAllgather implements Offload.Rendezvous, Awaitable {
    private final CollGroup world;
    private final Schedule schedule;
    private final ProgressEngine engine;

    JobAllgather(CollGroup world, Schedule schedule, ProgressEngine engine) {
        this.world = world;
        this.schedule = schedule;
        this.engine = engine;
    }

    /** Writes the steps that fill in the others' equal shares of an array. */
    static void plan(Schedule schedule, byte[] all) {
        Lane lane = schedule.lane();
        Allgather.bruck(
                lane,
                schedule.place(Memory.of(MemorySegment.ofArray(all))),
                lane.parts().even(lane.size(), all.length / lane.size()));
    }

    @Override
    public BooleanSupplier allgather(byte[] own, byte[] all) {
        start(own, all);
        return () -> {
            engine.pollPolitely();
            return isDone();
        };
    }

    /** Returns each rank's answer to a question, with 1 for yes; or null if they have not all answered in time. */
    byte @Nullable [] poll(boolean own, long timeoutNanos) {
        byte[] all = new byte[world.size()];
        start(new byte[] {(byte) (own ? 1 : 0)}, all);
        return engine.await(this, null, false, timeoutNanos) == WaitResult.DONE ? all : null;
    }

    /** The first rank that has answered no, or -1. */
    static int firstRefusal(byte[] answers) {
        for (int rank = 0; rank < answers.length; rank++) {
            if (answers[rank] == 0) {
                return rank;
            }
        }
        return -1;
    }

    private void start(byte[] own, byte[] all) {
        System.arraycopy(own, 0, all, world.rank() * own.length, own.length);
        schedule.clear();
        schedule.begin(world, 0);
        plan(schedule, all);
    }

    @Override
    public boolean isDone() {
        schedule.advance();
        boolean done = schedule.isDone();
        MpiError failure = schedule.failure();
        if (done && failure != null) {
            throw failure;
        }
        return done;
    }
}
