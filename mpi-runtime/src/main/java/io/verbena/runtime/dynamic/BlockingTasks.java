package io.verbena.runtime.dynamic;

import io.verbena.runtime.error.ErrorClass;
import io.verbena.runtime.error.MpiError;
import io.verbena.runtime.progress.ProgressEngine;
import java.io.EOFException;
import java.io.IOException;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;

/** Runs what blocks on a thread of its own, while the caller drives progress and lends the token to other threads. */
final class BlockingTasks {
    private final ProgressEngine engine;

    BlockingTasks(ProgressEngine engine) {
        this.engine = engine;
    }

    /** @param failure says what an {@link IOException} means, which is then thrown as an error of this class */
    <T> T run(Callable<T> work, ErrorClass errorClass, String failure) {
        FutureTask<T> task = new FutureTask<>(work);
        Thread.ofVirtual().name("verbena-task").start(task);
        engine.await(task::isDone);
        if (task.state() == Future.State.SUCCESS) {
            return task.resultNow();
        }
        Throwable cause = task.exceptionNow();
        if (cause instanceof RuntimeException own) {
            throw own;
        }
        String reason = cause instanceof EOFException ? "it hung up" : cause.getMessage();
        throw new MpiError(errorClass, failure + " (" + reason + ")", cause);
    }
}
