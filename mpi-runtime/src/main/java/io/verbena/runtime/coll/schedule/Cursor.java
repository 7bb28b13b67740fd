package io.verbena.runtime.coll.schedule;

import io.verbena.platform.jit.Hot;
import io.verbena.platform.jit.Inline;
import io.verbena.spi.progress.Operation;
import io.verbena.spi.progress.Outcome;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Runs the steps of one lane, as far as they go without waiting. */
final class Cursor {

    private final Schedule schedule;
    private final Lane lane;
    private final int index;

    private @Nullable Operation[] messages = new Operation[8];

    /** For each message that is a receive, its place; -1 for a send. */
    private long[] targets = new long[8];

    /** For each message, the fewest bytes that it may have. */
    private long[] least = new long[8];

    private int started;
    private int firstOpen;
    private int position;
    private int marks;

    Cursor(Schedule schedule, Lane lane, int index) {
        this.schedule = schedule;
        this.lane = lane;
        this.index = index;
    }

    void reset() {
        started = 0;
        firstOpen = 0;
        position = 0;
        marks = 0;
    }

    @Inline
    boolean isDone() {
        return position == lane.length && collectAll();
    }

    /** Returns whether any step ran. */
    @Inline
    boolean advance() {
        long[] steps = lane.steps;
        int from = position;
        int at = from;
        while (at < lane.length && run(steps, at)) {
            at += Step.WORDS;
        }
        position = at;
        return at != from;
    }

    @Inline
    private boolean run(long[] steps, int at) {
        long head = steps[at];
        long first = steps[at + 1];
        long second = steps[at + 2];
        long third = steps[at + 3];
        int number = (int) (head >> Integer.SIZE);
        switch ((int) head) {
            case Step.SEND -> track(schedule.send(index, number, first, second), -1, 0);
            case Step.RECEIVE -> track(schedule.receive(index, number, first, second), first, second * third);
            case Step.COPY -> schedule.copy(first, second, third);
            case Step.COMBINE -> schedule.combine(first, second, third, steps[at + 4]);
            case Step.TAKE -> take(Flags.callBytes(first), second, third, steps[at + 4], number);
            case Step.MARK -> marks++;
            case Step.RAISE_FLAG -> Flags.raise(first, second, schedule.failure() == null ? third : Poison.CALL_BYTES);
            case Step.REWRITE -> {}
            case Step.AWAIT_FLAGS -> {
                return second == 0 || areRaised(first, number, second);
            }
            case Step.AWAIT -> {
                return collect(number);
            }
            case Step.AWAIT_ALL -> {
                return collectAll();
            }
            case Step.AWAIT_MARK -> {
                return schedule.laneAt(number).cursor.marks >= first;
            }
            default -> {
                return isRaised(first, second, third, number);
            }
        }
        return true;
    }

    @Inline
    private static boolean areRaised(long address, int count, long value) {
        for (int i = 0; i < count; i++) {
            if (!Flags.isRaised(address + (long) i * Flags.LINE, value)) {
                return false;
            }
        }
        return true;
    }

    @Inline
    private boolean isRaised(long address, long value, long callBytes, int tolerance) {
        if (!Flags.isRaised(address, value)) {
            return false;
        }
        if (callBytes >= 0) {
            long theirs = Flags.callBytes(address);
            if (theirs != callBytes) {
                schedule.failUnequal(callBytes, theirs, tolerance);
            }
        }
        return true;
    }

    @Inline
    private void take(long offered, long flag, long to, long room, int tolerance) {
        if (offered > room || offered == Poison.CALL_BYTES) {
            schedule.failUnequal(room, offered, tolerance);
        } else if (offered > 0) {
            schedule.copy(flag + Flags.dataOffset(offered), to, offered);
        }
    }

    @Inline
    void track(@Nullable Operation message, long target, long fewest) {
        if (started == messages.length) {
            messages = Arrays.copyOf(messages, 2 * started);
            targets = Arrays.copyOf(targets, 2 * started);
            least = Arrays.copyOf(least, 2 * started);
        }
        least[started] = fewest;
        targets[started] = target;
        messages[started++] = message;
    }

    @Inline
    private boolean collect(int ticket) {
        Operation message = messages[ticket];
        if (message != null) {
            if (!message.isDone()) {
                return false;
            }
            if (message.outcome() != Outcome.OK) {
                // Every member is about to hear of the loss, and to give the call up. Poison would hide the cause from
                // them.
                if (message.outcome() == Outcome.PROC_FAILED && schedule.failure() == null) {
                    return false;
                }
                schedule.failFor(message, targets[ticket]);
            } else if (message.bytes() == Poison.BYTES && targets[ticket] >= 0) {
                schedule.checkForPoison(targets[ticket]);
            }
            if (message.bytes() < least[ticket]) {
                schedule.failShort(message, least[ticket]);
            }
            message.release();
            messages[ticket] = null;
        }
        return true;
    }

    @Hot(apart = true)
    private boolean collectAll() {
        while (firstOpen < started && collect(firstOpen)) {
            firstOpen++;
        }
        return firstOpen == started;
    }

    /** Skips the steps that are left, and withdraws the messages that can be. */
    void abort() {
        position = lane.length;
        for (int i = firstOpen; i < started; i++) {
            Operation message = messages[i];
            if (message != null && !message.isDone()) {
                message.cancel();
            }
        }
    }
}
