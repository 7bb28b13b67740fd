package io.verbena;

import io.verbena.codec.CodecException;
import io.verbena.codec.ValueCodec;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;

/** Decodes a task, runs it and encodes the reply. One thread runs, and any may interrupt. */
final class PoolRunner {
    private final ValueCodec codec;

    // Guarded by this, so that an interrupt reaches no other task than its own.
    private long turn;
    private long interruptedTurn;
    private @Nullable Thread running;

    PoolRunner(@Nullable Serializer serializer) {
        codec = Codecs.create(serializer);
    }

    /** Returns where the reply ends in {@link #reply()}. Whatever goes wrong with the task is a reply too. */
    int run(PoolMessage message) {
        Object outcome = outcomeOf(message);
        try {
            return codec.write(outcome, PoolChannel.HEADER);
        } catch (CodecException e) {
            return codec.write(PoolFailure.because("its result cannot be sent", e), PoolChannel.HEADER);
        }
    }

    private @Nullable Object outcomeOf(PoolMessage message) {
        synchronized (this) {
            turn++;
        }
        Callable<?> task;
        try {
            task = (Callable<?>) message.decode(codec);
        } catch (RuntimeException | Error e) {
            return PoolFailure.because("it cannot be read there", e);
        }
        try {
            return task == null ? null : call(task);
        } catch (Throwable e) {
            return PoolFailure.of(e);
        }
    }

    private @Nullable Object call(Callable<?> task) throws Exception {
        synchronized (this) {
            running = Thread.currentThread();
            interrupt(interruptedTurn);
        }
        try {
            return task.call();
        } finally {
            synchronized (this) {
                running = null;
                Thread.interrupted();
            }
        }
    }

    byte[] reply() {
        return codec.bytes();
    }

    void release() {
        codec.release();
    }

    /** The number of the turn whose task is running, or 0. */
    synchronized long currentTurn() {
        return running == null ? 0 : turn;
    }

    /** Interrupts the task of a turn, now or when it starts. */
    synchronized void interrupt(long number) {
        interruptedTurn = Math.max(interruptedTurn, number);
        if (running != null && number == turn) {
            running.interrupt();
        }
    }
}
