package io.verbena.runtime.coll;

import io.verbena.mca.Log;
import io.verbena.mca.VerbenaException;
import io.verbena.platform.jit.Hot;
import io.verbena.platform.jit.Inline;
import io.verbena.runtime.coll.schedule.CollGroup;
import io.verbena.runtime.coll.schedule.Schedule;
import io.verbena.runtime.error.MpiError;
import io.verbena.runtime.progress.FailureScope;
import io.verbena.runtime.progress.ProgressEngine;
import io.verbena.runtime.progress.WaitResult;
import io.verbena.spi.job.ProcessContext;
import io.verbena.spi.pml.Envelope;
import io.verbena.spi.pml.Pml;
import io.verbena.spi.progress.Awaitable;
import java.util.HashSet;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The unfinished calls of one communicator, in the order in which they were made.
 *
 * <p>A call's number picks its tags, so calls may overtake each other. At most {@link #WINDOW} run at once. Tags come
 * round only after as many calls as the PML allows, so that one of the {@link UnexpectedBlocks} is found long before it could match.
 */
final class CallQueue implements FailureScope {
    private static final int WINDOW = 256;

    /** Calls between two looks for strays, where they leave out no receive. A power of two. */
    private static final int CALLS_PER_LOOK = 32;

    private final ProcessContext context;
    private final Pml pml;
    private final UnexpectedBlocks strays;

    /** One less than the number of calls after which tags come round. */
    private final int tagMask;

    private final CollGroup group;
    private final CollModule[] modules;
    private final ProgressEngine engine;

    /** By kind, what may stand in for the modules while the queue is empty. Whoever takes one calls {@link #skip}. */
    final @Nullable CollFastPath[] fastPaths = new CollFastPath[Collective.values().length];

    private final Log log;
    private final @Nullable Set<String> logged;

    private @Nullable Call first;
    private @Nullable Call last;
    private long made;
    private long begun;

    /** The call that has skipped the queue, is under way and may have messages. */
    @Nullable
    Call replayed;

    /** The calls that have been refused for their arguments since the last one was made. */
    private int refused;

    /** Whether a refusal or a failure keeps calls from going past the queue. */
    private boolean obstructed;

    private boolean advancing;
    private boolean closing;

    boolean watched;

    /** Whether a call has left out a receive. */
    private boolean mayHaveStrays;

    private @Nullable MpiError strayError;

    CallQueue(CollRuntime runtime, CollGroup group) {
        this.group = group;
        context = runtime.context();
        pml = runtime.pml();
        strays = runtime.strays();
        tagMask = Integer.highestOneBit(pml.maxTag() / Schedule.MAX_LANES) - 1;
        modules = runtime.modulesFor(group);
        engine = runtime.engine();
        log = CollDeclarations.COLL.log(context.settings());
        logged = log.enabled(Log.COMPONENT) && group.rank() == 0 ? new HashSet<>() : null;
    }

    boolean isEmpty() {
        return first == null;
    }

    /** Whether a call may go past the queue, and {@link #skip} it. */
    boolean isClear() {
        return first == null && !obstructed && (!mayHaveStrays || isClearOfStrays());
    }

    @Hot(apart = true)
    private boolean isClearOfStrays() {
        if ((made & (CALLS_PER_LOOK - 1)) == 0) {
            findStrays();
        }
        return strayError == null;
    }

    int ownContext() {
        return group.context(group.rank());
    }

    /** Throws away what has arrived for calls that have ended, keeps the error for the next call, and returns how many. */
    int findStrays() {
        long oldest = (first == null ? made : first.sequence) - (replayed == null ? 0 : 1);
        int found = 0;
        for (Envelope next; (next = pml.probe(ownContext(), Pml.ANY, Pml.ANY)) != null; found++) {
            long age = (oldest - next.tag() / Schedule.MAX_LANES) & tagMask;
            if (age == 0 || age > Math.min(oldest, tagMask / 8) || next.tag() == pml.maxTag()) {
                break;
            }
            MpiError error =
                    strays.discard(ownContext(), next, "collective " + (oldest - age + 1) + " of this communicator");
            strayError = strayError == null ? error : strayError;
        }
        return found;
    }

    @Nullable
    MpiError takeStrayError() {
        MpiError error = strayError;
        strayError = null;
        return error;
    }

    /** Whether an empty block may be the caller's doing, and not just the algorithm's, on which all ranks agree. */
    private boolean hasEmptyCount(Call call) {
        return call.kind() == Collective.ALLGATHERV
                || call.kind() == Collective.REDUCE_SCATTER
                || (call.kind() != Collective.BARRIER && call.commonBytes(group.size()) == 0);
    }

    /** Has a call that has left the queue report any stray. */
    private void reportStrays(Schedule ended) {
        if (!mayHaveStrays) {
            mayHaveStrays = true;
            strays.watch(this);
        }
        findStrays();
        MpiError error = takeStrayError();
        if (error != null) {
            ended.fail(error);
        }
    }

    /** Counts a call that needs no place in the queue, and returns its number. */
    long skip() {
        begun++;
        return made++;
    }

    int firstTagOf(long number) {
        return (int) (number & tagMask) * Schedule.MAX_LANES;
    }

    /** Waits for a call of this communicator. After a failure it still waits for the messages that use its buffers. */
    @Inline
    void await(Awaitable call) {
        if (engine.await(call, this, false, ProgressEngine.FOREVER) == WaitResult.FAILED) {
            engine.await(call);
        }
    }

    @Override
    @Hot
    public @Nullable MpiError failure() {
        return obstructed ? group.failure() : null;
    }

    /** Looks whether another rank has refused the call that this one is in. */
    @Override
    public void beforeSleep() {
        if ((first == null || first.internal == null || first.internal.tag < 0)
                && pml.probe(ownContext(), Pml.ANY, refusalTagOf(first == null ? made - 1 : first.sequence)) != null) {
            throw RefusalCheck.outOfStep(context);
        }
    }

    void noteRefusal() {
        refused++;
        obstructed = true;
    }

    /** Returns the check that must precede the next call, if one must. */
    @Nullable
    RefusalCheck takeRefusalCheck() {
        if (refused == 0) {
            return null;
        }
        RefusalCheck check = new RefusalCheck(context, group, refused, refusalTagOf(made));
        refused = 0;
        obstructed = false;
        return check;
    }

    /** One that the ranks which have made the call do not use. */
    private int refusalTagOf(long number) {
        return firstTagOf(number + tagMask / 2);
    }

    /** Ends the calls in flight with the group's failure, as soon as their open messages allow. */
    void abortCalls() {
        obstructed = true;
        begun = made;
        if (replayed != null) {
            replayed.schedule().abort(Objects.requireNonNull(group.failure()));
        }
        for (Call call = first; call != null; call = call.next) {
            call.partial = false;
            call.schedule().abort(Objects.requireNonNull(group.failure()));
        }
    }

    void add(Call call) {
        call.queue = this;
        call.sequence = made++;
        if (last == null) {
            first = call;
        } else {
            last.next = call;
        }
        last = call;
    }

    /** Starts the call that was added last, if it may start, without the cost of looking at all the others. */
    void advanceLast() {
        Call call = Objects.requireNonNull(last);
        if (Objects.requireNonNull(first).sequence == call.sequence) {
            advance();
        } else if (!advancing && mayBegin(call)) {
            advancing = true;
            try {
                step(call);
            } finally {
                advancing = false;
            }
        }
    }

    /** Moves every call as far as it goes, and returns whether any moved. */
    boolean advance() {
        if (advancing) {
            // A listener or a user's operation has called in from the loop below.
            return false;
        }
        advancing = true;
        boolean moved = false;
        try {
            Call previous = null;
            Call call = first;
            while (call != null && (call.sequence < begun || mayBegin(call))) {
                moved |= step(call);
                if (!call.partial && call.schedule().isDone()) {
                    unlink(previous, call);
                    if (call.internal == null
                            && (mayHaveStrays || (call.schedule().hasSkippedReceive() && hasEmptyCount(call)))) {
                        reportStrays(call.schedule());
                    }
                    call.finish();
                    moved = true;
                } else {
                    previous = call;
                }
                call = previous == null ? first : previous.next;
            }
        } finally {
            advancing = false;
        }
        if (closing && first == null) {
            close();
        }
        return moved;
    }

    private boolean mayBegin(Call call) {
        return call.sequence == begun && call.sequence - Objects.requireNonNull(first).sequence < WINDOW;
    }

    /** A call counts as begun once all its steps are written. */
    private boolean step(Call call) {
        Schedule schedule = call.schedule();
        boolean moved = false;
        if (call.sequence == begun && !call.partial) {

            schedule.begin(
                    group,
                    call.internal != null && call.internal.tag >= 0 ? call.internal.tag : firstTagOf(call.sequence));
            plan(call);
            moved = true;
        }
        moved |= schedule.advance();
        while (call.partial && schedule.isDone()) {
            schedule.nextRound();
            plan(call);
            schedule.advance();
            moved = true;
        }
        return moved;
    }

    @SuppressWarnings("EnumOrdinal")
    private void plan(Call call) {
        if (call.internal != null) {
            call.partial = call.internal.plan(call) == CollModule.Plan.PARTIAL;
            begun += call.partial ? 0 : 1;
            return;
        }
        call.schedule()
                .wantWholeMessages(call.schedule().reduction() != null
                        || call.kind() == Collective.ALLGATHER
                        || call.kind() == Collective.ALLGATHERV);
        CollModule.Plan plan;
        try {
            while ((plan = modules[call.module].plan(call)) == CollModule.Plan.DECLINED) {
                call.module++;
            }
        } catch (MpiError e) {
            // The other ranks are on their way, and would wait for ever.
            throw context.fail(new VerbenaException(
                    call.kind().label() + " cannot go on: " + e.getMessage(),
                    "Use smaller messages or fewer ranks a host.",
                    e));
        }
        call.partial = plan == CollModule.Plan.PARTIAL;
        if (!call.partial) {
            begun++;
            int kind = call.kind().ordinal();
            if (call.module == 0 && fastPaths[kind] == null) {
                CollFastPath fastPath = modules[0].fastPath(call.kind());
                fastPaths[kind] = fastPath == null ? null : fastPath.serving(this, engine);
            }
            if (logged != null) {
                logChoice(call, logged);
            }
        }
    }

    private void logChoice(Call call, Set<String> seen) {
        String line =
                call.kind().label() + " on " + group.size() + " ranks uses " + modules[call.module].describe(call);
        if (seen.add(line)) {
            log.log(Log.COMPONENT, line);
        }
    }

    private void unlink(@Nullable Call previous, Call call) {
        if (previous == null) {
            first = call.next;
        } else {
            previous.next = call.next;
        }
        if (call.next == null) {
            last = previous;
        }
        call.next = null;
    }

    /** Closes the modules, as soon as no call needs them. */
    void close() {
        closing = first != null;
        if (!closing) {
            for (CollModule module : modules) {
                module.close();
            }
            if (mayHaveStrays) {
                strays.retire(this, takeStrayError());
                mayHaveStrays = false;
            }
        }
    }
}
