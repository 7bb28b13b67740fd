package io.verbena.runtime.comm;

import io.verbena.spi.progress.Operation;
import io.verbena.spi.progress.Outcome;
import java.util.Arrays;

/**
 * Tells everyone in a {@link Row} a few ints from everyone, without blocking. In each round a process passes on all
 * that it knows, so the number of seats heard from doubles. It is never recycled, and may be read after its release.
 */
final class RollCall extends Operation implements Operation.Listener {
    private final Row row;
    private final int tag;
    private final int width;

    /** The answers, beginning with this process's own and going round the row. */
    private final int[] answers;

    private int known = 1;
    private int unfinished;

    RollCall(Row row, int tag, int... answer) {
        this.row = row;
        this.tag = tag;
        width = answer.length;
        answers = Arrays.copyOf(answer, width * row.size());
        nextRound();
    }

    int answer(int seat, int field) {
        return answers[Math.floorMod(seat - row.ownSeat(), row.size()) * width + field];
    }

    @Override
    public void onDone(Operation message) {
        if (--unfinished == 0) {
            nextRound();
        }
    }

    private void nextRound() {
        int size = row.size();
        if (known == size) {
            complete(Outcome.OK);
            return;
        }
        int count = Math.min(known, size - known);
        Operation receive =
                row.receive((row.ownSeat() + known) % size, tag, Row.slice(answers, known * width, count * width));
        Operation send =
                row.send(Math.floorMod(row.ownSeat() - known, size), tag, Row.slice(answers, 0, count * width), false);
        known += count;
        unfinished = 2;
        receive.whenDone(this);
        receive.release();
        send.whenDone(this);
        send.release();
    }
}
