package io.verbena.runtime.coll;

import io.verbena.platform.jit.Cold;
import io.verbena.platform.jit.Hot;
import io.verbena.platform.memory.Memory;
import io.verbena.runtime.coll.schedule.CollGroup;
import io.verbena.runtime.coll.schedule.Schedule;
import io.verbena.runtime.error.MpiError;
import io.verbena.runtime.op.PredefinedOp;
import io.verbena.runtime.op.ReduceOp;
import io.verbena.runtime.persistent.PersistentDriver;
import io.verbena.runtime.persistent.PersistentOperation;
import io.verbena.spi.pml.Pml;
import io.verbena.spi.progress.Epilogue;
import io.verbena.spi.progress.Operation;
import io.verbena.spi.progress.Outcome;
import org.jspecify.annotations.Nullable;

/**
 * A persistent collective. Ranks may start several in different orders, so each has a communicator to itself.
 *
 * <p>Its {@link Call} is checked and opened once. A run takes the first of three ways that is open: a module's {@link
 * SplitCall}, the steps of the run before, or new steps, where a module's depend on how many calls it has seen. All three meet
 * one another on other ranks, so each rank decides for itself.
 */
@Hot(onFirstUse = true)
public final class PersistentCall extends PersistentOperation implements Epilogue {
    private final Call call;
    private final Schedule schedule;
    private final CollGroup group;
    private final CallQueue queue;
    private final Runnable freeCommunicator;
    private final boolean copies;

    private @Nullable SplitCall split;
    private boolean triedSplit;
    private boolean planned;
    private boolean repeating;
    private @Nullable MpiError failure;

    /**
     * Takes over a call that {@link Collectives#openToKeep} has opened.
     *
     * @param own those of a communicator that carries nothing else
     */
    public PersistentCall(PersistentDriver driver, Call call, Collectives own, Runnable freeCommunicator) {
        super(driver);
        this.call = call;
        this.freeCommunicator = freeCommunicator;
        schedule = call.schedule();
        group = own.group();
        queue = own.queue();
        copies = call.send().isCopy() || call.receive().isCopy();
        setStatus(Pml.ANY, Pml.ANY, 0);
    }

    @Override
    @Hot
    protected void begin() {
        if (split != null && queue.isClear()) {
            if (copies) {
                refresh();
            }
            queue.skip();
            group.announce(this);
            split.begin();
        } else {
            beginSteps();
        }
    }

    @Hot(apart = true)
    private void beginSteps() {
        MpiError broken = group.failure();
        if (broken != null) {
            throw broken;
        }
        refresh();
        split = null;
        group.announce(this);
        call.reopen();
        repeating = planned && schedule.isRepeatable() && !group.isChecked() && queue.isClear();
        if (repeating) {
            schedule.rewind(queue.firstTagOf(queue.skip()));
            queue.replayed = call;
        } else {
            enqueue();
        }
    }

    @Hot(apart = true)
    private void refresh() {
        call.refresh();
        setEpilogue(copies ? this : null);
    }

    @Cold
    private void enqueue() {
        if (planned) {
            call.forgetPlan();
        }
        planned = true;
        if (group.isChecked()) {
            group.agree(CallText.of(call, group, false), false);
        }
        queue.add(call);
    }

    @Override
    @Hot
    protected boolean advance() {
        SplitCall direct = split;
        if (direct == null) {
            return advanceSteps();
        }
        MpiError error;
        try {
            if (direct.advance()) {
                end(Outcome.OK);
                return true;
            }
            error = queue.failure();
        } catch (MpiError e) {
            error = e;
        }
        if (error != null) {
            endWith(error);
        }
        return error != null;
    }

    @Hot(apart = true)
    private boolean advanceSteps() {
        boolean moved = repeating ? schedule.advance() : queue.advance();
        if (repeating ? !schedule.isDone() : !call.isDone()) {
            return moved;
        }
        queue.replayed = null;
        MpiError error = schedule.failure();
        if (error != null) {
            endWith(error);
            return true;
        }
        if (!repeating && !triedSplit) {
            trySplit();
        }
        end(Outcome.OK);
        return true;
    }

    @Cold
    private void endWith(MpiError error) {
        failure = error;
        setEpilogue(this);
        end(Outcome.OK);
    }

    /** A module offers its fast path only once it has set itself up, which may be some runs away. */
    @Cold
    @SuppressWarnings("EnumOrdinal")
    private void trySplit() {
        Collective kind = call.kind();
        CollFastPath path = queue.fastPaths[kind.ordinal()];
        if (path == null) {
            return;
        }
        triedSplit = true;
        boolean inPlace = call.sendsInPlace();
        Memory target = call.receive().plainMemory();
        Memory source = inPlace ? target : call.send().plainMemory();
        long sent = call.send().bytes();
        long received = call.receive().bytes() == 0 ? 0 : call.receive().size(0);
        long bytes = Math.max(sent, received);
        ReduceOp op = schedule.reduction();
        if (source != null
                && target != null
                && !group.isChecked()
                && (op == null || op instanceof PredefinedOp)
                && (bytes > 0 || kind == Collective.BARRIER)
                && (sent == received || kind != Collective.ALLGATHER)
                && path.takes(kind, bytes)) {
            split = path.split(kind, source, inPlace, target, bytes, call.root(), schedule.type(), op);
        }
    }

    /** Delivers the results of a run, or throws what went wrong. */
    @Override
    public void run(Operation done) {
        MpiError error = failure;
        failure = null;
        if (error != null) {
            throw error;
        }
        call.receive().finish();
    }

    @Override
    public boolean isConfined() {
        return call.isConfined();
    }

    @Override
    public boolean isForAnotherThread() {
        return call.isForAnotherThread();
    }

    @Override
    protected void dispose() {
        split = null;
        call.reopen();
        call.abandon();
        freeCommunicator.run();
    }
}
