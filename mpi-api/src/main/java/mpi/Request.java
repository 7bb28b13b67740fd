package mpi;

import io.verbena.platform.jit.Cold;
import io.verbena.platform.jit.Hot;
import io.verbena.platform.jit.Inline;
import io.verbena.runtime.buffer.Epilogue;
import io.verbena.runtime.error.ErrorClass;
import io.verbena.runtime.error.MpiError;
import io.verbena.runtime.p2p.PointToPoint;
import io.verbena.runtime.progress.ProgressEngine;
import io.verbena.spi.progress.Operation;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * An operation that has been started, and that a wait or a test completes. The request is then null, unless it is a
 * {@link Prequest}. A null request, or a persistent one that is not started, is <em>inactive</em>: it counts as complete,
 * with an empty status, and calls on arrays pass over it.
 *
 * <p>The request keeps its buffer from being collected. Leave the buffer alone until the request is complete.
 */
public class Request implements Freeable {
    /** Null while inactive. */
    @Nullable
    Operation operation;

    @Nullable
    Epilogue epilogue;

    /** Null for those of {@code COMM_WORLD}. */
    private final @Nullable ErrorRoute errors;

    /** The request releases the operation, and runs the epilogue. */
    Request(@Nullable Operation operation, @Nullable Epilogue epilogue, @Nullable ErrorRoute errors) {
        this.operation = operation;
        this.epilogue = epilogue;
        this.errors = errors;
        if (operation != null) {
            OpenRequests.add(this);
        }
    }

    /** Waits until the operation is done, and completes the request. */
    @Hot(apart = true)
    public final void waitFor() throws MPIException {
        Library library = Library.enter();
        try {
            await(library.engine);
            complete();
        } catch (MpiError e) {
            throw raise(e);
        } finally {
            library.exit();
        }
    }

    /** Like {@link #waitFor()}, and returns the status. */
    public final Status waitStatus() throws MPIException {
        Library library = Library.enter();
        try {
            await(library.engine);
            return completeWithStatus();
        } catch (MpiError e) {
            throw raise(e);
        } finally {
            library.exit();
        }
    }

    /** Completes the request if its operation is done, and tells whether it was. */
    public final boolean test() throws MPIException {
        Library library = Library.enter();
        try {
            if (!poll(library.engine)) {
                return false;
            }
            complete();
            return true;
        } catch (MpiError e) {
            throw raise(e);
        } finally {
            library.exit();
        }
    }

    /** Like {@link #test()}, but returns the status, or null if the operation is not done. */
    public final @Nullable Status testStatus() throws MPIException {
        Library library = Library.enter();
        try {
            return poll(library.engine) ? completeWithStatus() : null;
        } catch (MpiError e) {
            throw raise(e);
        } finally {
            library.exit();
        }
    }

    /** Like {@link #testStatus()}, but the request stays active. Once there is a status, the buffer may be used. */
    public final @Nullable Status getStatus() throws MPIException {
        Library library = Library.enter();
        try {
            if (!poll(library.engine)) {
                return null;
            }
            Operation done = operation;
            Epilogue last = done == null ? null : takeEpilogue();
            if (done != null && last != null) {
                last.run(done);
            }
            return status();
        } catch (MpiError e) {
            throw raise(e);
        } finally {
            library.exit();
        }
    }

    /**
     * Asks for the operation to be cancelled. The request must still be completed, and {@link Status#isCancelled()} then
     * says whether it was. A receive that has not been matched always is.
     */
    public final void cancel() throws MPIException {
        Library library = Library.enter();
        try {
            Operation running = operation;
            if (running != null) {
                int use = running.uses();
                library.pointToPoint.cancel(running, () -> running.uses() == use);
            }
        } catch (MpiError e) {
            throw raise(e);
        } finally {
            library.exit();
        }
    }

    /**
     * Hands the request over to a future, which completes with the status, or exceptionally with an
     * {@link MPIException}. No wait or test is needed, and this request is inactive from now on. Dependent stages run on
     * a virtual thread, and may call MPI. Cancelling the future cancels the operation.
     *
     * <p>An operation that writes to a confined arena cannot be handed over, since only the arena's thread may finish it.
     */
    public final CompletableFuture<Status> toFuture() throws MPIException {
        Library library = Library.enter();
        try {
            checkDetachable();
            return library.futures().watch(detach());
        } catch (MpiError e) {
            throw raise(e);
        } finally {
            library.exit();
        }
    }

    /** Makes the request null. An operation that is under way runs to its end unobserved. A null request stays so. */
    @Override
    public final void free() throws MPIException {
        Library library = Library.enter();
        try {
            if (isPending()) {
                checkDetachable();
            }
            abandon();
        } catch (MpiError e) {
            throw raise(e);
        } finally {
            library.exit();
        }
    }

    @Override
    public final void close() throws MPIException {
        if (!isNull() && Library.isRunning()) {
            free();
        }
    }

    /** Tells whether the request has been completed or freed. */
    public boolean isNull() {
        return operation == null;
    }

    /** Waits for one active request, completes it and returns its index; {@code MPI.UNDEFINED} if none is active. */
    public static int waitAny(Request[] requests) throws MPIException {
        return RequestArrays.anyIndex(requests, true);
    }

    /** Like {@link #waitAny}, but returns the status, which holds the index. */
    public static Status waitAnyStatus(Request[] requests) throws MPIException {
        return Objects.requireNonNull(RequestArrays.anyStatus(requests, true));
    }

    /** Completes one request that is done and returns its index, or else {@code MPI.UNDEFINED}. */
    public static int testAny(Request[] requests) throws MPIException {
        return RequestArrays.anyIndex(requests, false);
    }

    /** Like {@link #testAny}, but returns the status; null if some request is active and none is done. */
    public static @Nullable Status testAnyStatus(Request[] requests) throws MPIException {
        return RequestArrays.anyStatus(requests, false);
    }

    /** Waits for all requests and completes them. If some fail, the first one's error is raised at the end. */
    public static void waitAll(Request[] requests) throws MPIException {
        RequestArrays.all(requests, true);
    }

    /** Like {@link #waitAll}, and returns the statuses. A failure has class {@code ERR_IN_STATUS}, and holds them. */
    public static Status[] waitAllStatus(Request[] requests) throws MPIException {
        return Objects.requireNonNull(RequestArrays.allStatuses(requests, true));
    }

    /** Completes all requests if all are done, and else none. Tells which it was. */
    public static boolean testAll(Request[] requests) throws MPIException {
        return RequestArrays.all(requests, false);
    }

    /** Like {@link #testAll}, but returns the statuses, or null unless all are done. */
    public static Status @Nullable [] testAllStatus(Request[] requests) throws MPIException {
        return RequestArrays.allStatuses(requests, false);
    }

    /** Waits for one request, completes all that are done and returns their indices; null if none is active. */
    public static int @Nullable [] waitSome(Request[] requests) throws MPIException {
        return RequestArrays.someIndices(requests, true);
    }

    /** Like {@link #waitSome}, but returns the statuses, which hold the indices. */
    public static Status @Nullable [] waitSomeStatus(Request[] requests) throws MPIException {
        return RequestArrays.someStatuses(requests, true);
    }

    /** Like {@link #waitSome}, but does not wait, so the result may be empty. */
    public static int @Nullable [] testSome(Request[] requests) throws MPIException {
        return RequestArrays.someIndices(requests, false);
    }

    /** Like {@link #testSome}, but returns the statuses, which hold the indices. */
    public static Status @Nullable [] testSomeStatus(Request[] requests) throws MPIException {
        return RequestArrays.someStatuses(requests, false);
    }

    final boolean isPending() {
        return operation != null && !operation.isDone();
    }

    /** Reads the field anew in each turn, since another thread may have freed the request. */
    @Inline
    final void await(ProgressEngine engine) throws MPIException {
        for (long idle = 0; isAwaited(engine); ) {
            idle = engine.step(idle);
            if (ProgressEngine.isInterrupted(idle) && isPending()) {
                throw interrupted();
            }
        }
    }

    /** Like {@link #waitStatus}, for a request that the user never sees, and so could not wait for again. */
    final Status finishUninterruptibly() throws MPIException {
        Library library = Library.enter();
        try {
            for (long idle = 0; isAwaited(library.engine); ) {
                idle = library.engine.step(idle);
            }
            return completeWithStatus();
        } catch (MpiError e) {
            throw raise(e);
        } finally {
            library.exit();
        }
    }

    @Cold
    static MPIException interrupted() {
        return new MPIException(
                MpiError.interrupted(ErrorClass.PENDING, "the wait has completed no request, and may be repeated"));
    }

    /** Completes a request that is not pending. */
    @Hot(apart = true)
    final void complete() {
        Operation done = operation;
        if (done != null) {
            Epilogue last = takeEpilogue();
            operation = null;
            PointToPoint.conclude(done, last);
        }
    }

    final Status completeWithStatus() {
        Status status = status();
        complete();
        return status;
    }

    /** The status of a request that is not pending. */
    final Status status() {
        Operation done = operation;
        if (done instanceof GeneralizedRequest.Work work) {
            return work.status();
        }
        return done == null ? new Status() : Status.of(done);
    }

    /** Lets go of the operation for good. */
    void abandon() {
        Operation running = operation;
        Epilogue last = running == null ? null : takeEpilogue();
        operation = null;
        if (running != null) {
            if (last != null) {
                running.whenDone(new Unobserved(last));
            }
            running.release();
        }
    }

    @Cold
    final MPIException raise(MpiError error) {
        return errors == null ? Library.raise(error) : errors.raise(error);
    }

    /** Like {@link #isPending}, for a wait or a test. */
    @Inline
    final boolean isAwaited(ProgressEngine engine) {
        Operation running = operation;
        if (running == null || running.isDone()) {
            return false;
        }
        engine.noteWait(running);
        return true;
    }

    private boolean poll(ProgressEngine engine) {
        if (isAwaited(engine)) {
            engine.pollPolitely();
        }
        return !isPending();
    }

    private Request detach() {
        Request detached = new Request(operation, epilogue, errors);
        operation = null;
        epilogue = null;
        return detached;
    }

    private void checkDetachable() {
        if (epilogue != null && epilogue.isConfined()) {
            throw new MpiError(
                    ErrorClass.REQUEST,
                    "the operation writes to a confined arena, so that arena's thread must wait for it or test it;"
                            + " use Arena.ofShared() or Arena.ofAuto() to let go of the request");
        }
    }

    @Inline
    private @Nullable Epilogue takeEpilogue() {
        Epilogue last = epilogue;
        if (last != null) {
            if (last.isForAnotherThread()) {
                throw new MpiError(
                        ErrorClass.BUFFER,
                        "the buffer's arena is confined to another thread, which must complete the request");
            }
            epilogue = null;
        }
        return last;
    }

    /** Finishes for a request that was freed. The standard treats a failure then as fatal, since no call can report it. */
    private record Unobserved(Epilogue epilogue) implements Operation.Listener {
        @Override
        public void onDone(Operation done) {
            try {
                epilogue.run(done);
            } catch (MpiError e) {
                throw Library.abort(
                        e.errorClass().code(), "an operation failed after its request was freed: " + e.getMessage());
            }
        }
    }
}
