package io.verbena.runtime.p2p;

import io.verbena.platform.jit.Cold;
import io.verbena.platform.jit.Inline;
import io.verbena.runtime.comm.PeerFailures;
import io.verbena.runtime.error.ErrorClass;
import io.verbena.runtime.error.MpiError;
import io.verbena.runtime.instance.Instance;
import io.verbena.runtime.progress.CallSite;
import io.verbena.runtime.progress.ProgressEngine;
import io.verbena.runtime.progress.WaitResult;
import io.verbena.spi.progress.Epilogue;
import io.verbena.spi.progress.Operation;
import io.verbena.spi.progress.Outcome;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Ends the operations that the application has started, of whatever kind. Each is ended once: concluded, freed or watched.
 * Call with the progress token held. Every method may throw {@link MpiError}.
 */
public final class Requests {
    private static final long CANCEL_GRACE_NANOS = 1_000_000_000;

    /** Stands for any operation that was over as soon as it began. */
    public final CompletedOperation completed = new CompletedOperation(Outcome.OK);

    final ProgressEngine engine;
    private final Instance instance;
    private final PeerFailures failures;

    /** In checking mode, where each request that has not been ended was started. */
    private final @Nullable IdentityHashMap<Operation, CallSite> open;

    private @Nullable RequestFutures futures;

    public Requests(Instance instance, PeerFailures failures) {
        this.instance = instance;
        this.failures = failures;
        engine = instance.engine();
        open = instance.isChecked() ? new IdentityHashMap<>() : null;
    }

    /** Returns what a new request is to hold, given its operation or null if that is over already. */
    @Inline
    public Operation adopt(@Nullable Operation operation) {
        Operation held = operation == null ? completed : operation;
        return open == null ? held : track(open, held);
    }

    @Cold
    private static Operation track(IdentityHashMap<Operation, CallSite> open, Operation operation) {
        Operation own =
                operation instanceof CompletedOperation ? new CompletedOperation(operation.outcome()) : operation;
        open.put(own, CallSite.here());
        return own;
    }

    /** The requests that have not been ended, if the job runs in checking mode. */
    public Map<Operation, CallSite> unfinished() {
        return open == null ? Map.of() : open;
    }

    /** Waits for an operation, whatever happens meanwhile. */
    public void await(Operation operation) {
        engine.await(operation);
    }

    /** Waits for an operation, and concludes it. */
    public void finish(Operation operation) {
        engine.await(operation);
        conclude(operation);
    }

    /** Checks that this thread may end an operation. If so, {@link #conclude} and {@link #free} leave nothing of it. */
    @Inline
    public static void checkThread(Operation operation) {
        Epilogue epilogue = operation.epilogue();
        if (epilogue != null && epilogue.isForAnotherThread()) {
            throw confinedElsewhere();
        }
    }

    @Cold
    private static MpiError confinedElsewhere() {
        return new MpiError(
                ErrorClass.BUFFER, "the buffer's arena is confined to another thread, which must complete the request");
    }

    /** Delivers the data of an operation that is done, releases it, and throws if it failed. */
    @Inline
    public void conclude(Operation done) {
        if (done.needsOnlyRelease() && open == null) {
            done.release();
        } else {
            concludeInFull(done);
        }
    }

    @Cold
    private void concludeInFull(Operation done) {
        MpiError failure = Outcomes.failureOf(done, failures);
        try {
            deliver(done);
        } finally {
            release(done);
        }
        if (failure != null) {
            throw failure;
        }
    }

    /** The error that {@link #conclude} is going to throw for the outcome of an operation that is done, if any. */
    public @Nullable MpiError failureOf(Operation done) {
        return Outcomes.failureOf(done, failures);
    }

    /** Brings the data of an operation that is done to the application's buffer, if it is not there yet. */
    public static void deliver(Operation done) {
        Epilogue epilogue = done.epilogue();
        if (epilogue != null) {
            done.setEpilogue(null);
            epilogue.run(done);
        }
    }

    /** Checks that an operation can end without its thread. */
    public static void checkDetachable(Operation operation) {
        Epilogue epilogue = operation.epilogue();
        if (epilogue != null && epilogue.isConfined()) {
            throw new MpiError(
                    ErrorClass.REQUEST,
                    "the operation writes to a confined arena, so that arena's thread must wait for it or test it;"
                            + " use Arena.ofShared() or Arena.ofAuto() to let go of the request");
        }
    }

    /** Lets an operation end by itself. With nobody left to tell, a failure of its epilogue ends the job. */
    public void free(Operation operation) {
        if (operation.epilogue() != null) {
            operation.whenDone(done -> {
                try {
                    deliver(done);
                } catch (MpiError e) {
                    throw instance.abort(
                            e.errorClass().code(),
                            "an operation failed after its request was freed: " + e.getMessage());
                }
            });
        }
        release(operation);
    }

    private void release(Operation operation) {
        if (open != null) {
            open.remove(operation);
        }
        operation.release();
    }

    /** Cancels an operation. Where the transport cannot, it gives the operation a moment to end by itself. */
    public void cancel(Operation operation) {
        if (operation.isDone() || operation.isCancellable()) {
            operation.cancel();
            return;
        }
        // Another thread may complete it meanwhile.
        int use = operation.uses();
        if (engine.await(() -> operation.uses() != use || operation.isDone(), null, false, CANCEL_GRACE_NANOS)
                == WaitResult.TIMED_OUT) {
            throw new MpiError(
                    ErrorClass.UNSUPPORTED_OPERATION,
                    "UCX cannot cancel a send, and this one waits for its receive; receive the message, or run with --mca pml ob1");
        }
    }

    /**
     * Has a thread of the library's drive an operation to its end.
     *
     * @param completion concludes it, with the token held, and gives the future's value; null if it was cancelled
     * @param finalized makes what the future fails with if the runtime ends first
     */
    public <S> CompletableFuture<S> watch(
            Operation operation, Callable<@Nullable S> completion, Supplier<Exception> finalized) {
        if (futures == null) {
            futures = new RequestFutures(engine);
        }
        return futures.watch(operation, completion, finalized);
    }

    /** Fails the futures that are left. */
    public void close() {
        if (futures != null) {
            futures.close();
        }
    }
}
