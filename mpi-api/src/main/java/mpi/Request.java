package mpi;

import io.verbena.platform.jit.Cold;
import io.verbena.platform.jit.Hot;
import io.verbena.runtime.MpiRuntime;
import io.verbena.runtime.error.MpiError;
import io.verbena.runtime.p2p.RequestWaits;
import io.verbena.runtime.p2p.Requests;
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
    /** Set by Init. */
    @SuppressWarnings("NullAway.Init")
    static Waits waits;

    /** Null while inactive. */
    @Nullable
    Operation operation;

    /** Null for those of {@code COMM_WORLD}. */
    private final @Nullable ErrorRoute errors;

    /** The request releases the operation, and runs the epilogue. */
    Request(@Nullable Operation operation, @Nullable ErrorRoute errors) {
        this.operation = operation;

        this.errors = errors;
    }

    /** Waits until the operation is done, and completes the request. */
    @Hot(apart = true)
    public final void waitFor() throws MPIException {
        MpiRuntime runtime = Calls.enter();
        try {
            waits.await(this);
            complete(runtime);
        } catch (MpiError e) {
            throw raise(e);
        } finally {
            runtime.exit();
        }
    }

    /** Like {@link #waitFor()}, and returns the status. */
    public final Status waitStatus() throws MPIException {
        MpiRuntime runtime = Calls.enter();
        try {
            waits.await(this);
            return completeWithStatus(runtime);
        } catch (MpiError e) {
            throw raise(e);
        } finally {
            runtime.exit();
        }
    }

    /** Completes the request if its operation is done, and tells whether it was. */
    public final boolean test() throws MPIException {
        MpiRuntime runtime = Calls.enter();
        try {
            if (!waits.test(this)) {
                return false;
            }
            complete(runtime);
            return true;
        } catch (MpiError e) {
            throw raise(e);
        } finally {
            runtime.exit();
        }
    }

    /** Like {@link #test()}, but returns the status, or null if the operation is not done. */
    public final @Nullable Status testStatus() throws MPIException {
        MpiRuntime runtime = Calls.enter();
        try {
            return waits.test(this) ? completeWithStatus(runtime) : null;
        } catch (MpiError e) {
            throw raise(e);
        } finally {
            runtime.exit();
        }
    }

    /** Like {@link #testStatus()}, but the request stays active. Once there is a status, the buffer may be used. */
    public final @Nullable Status getStatus() throws MPIException {
        MpiRuntime runtime = Calls.enter();
        try {
            return waits.test(this) ? peek(runtime) : null;
        } catch (MpiError e) {
            throw raise(e);
        } finally {
            runtime.exit();
        }
    }

    /**
     * Asks for the operation to be cancelled. The request must still be completed, and {@link Status#isCancelled()} then
     * says whether it was. A receive that has not been matched always is.
     */
    public final void cancel() throws MPIException {
        MpiRuntime runtime = Calls.enter();
        try {
            if (operation != null) {
                runtime.requests.cancel(operation);
            }
        } catch (MpiError e) {
            throw raise(e);
        } finally {
            runtime.exit();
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
        MpiRuntime runtime = Calls.enter();
        try {
            Operation running = operation;
            if (running == null) {
                return CompletableFuture.completedFuture(new Status());
            }
            Requests.checkDetachable(running);
            Request detached = new Request(running, errors);
            operation = null;
            return runtime.requests.watch(
                    running,
                    detached::completeForFuture,
                    () -> new MPIException("MPI was finalized before the request was complete"));
        } catch (MpiError e) {
            throw raise(e);
        } finally {
            runtime.exit();
        }
    }

    /** Makes the request null. An operation that is under way runs to its end unobserved. A null request stays so. */
    @Override
    public final void free() throws MPIException {
        MpiRuntime runtime = Calls.enter();
        try {
            if (operation != null && !operation.isDone()) {
                Requests.checkDetachable(operation);
            }
            abandon(runtime);
        } catch (MpiError e) {
            throw raise(e);
        } finally {
            runtime.exit();
        }
    }

    @Override
    public final void close() throws MPIException {
        if (!isNull() && Calls.isRunning()) {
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

    /** Like {@link #testAnyStatus}, but completes nothing. See {@link #getStatus()}. */
    public static @Nullable Status getStatusAny(Request[] requests) throws MPIException {
        return RequestQueries.any(requests);
    }

    /** Like {@link #testAllStatus}, but completes nothing. A request that has failed has its error in its status. */
    public static Status @Nullable [] getStatusAll(Request[] requests) throws MPIException {
        return RequestQueries.all(requests);
    }

    /** Like {@link #testSomeStatus}, but completes nothing. A request that has failed has its error in its status. */
    public static Status @Nullable [] getStatusSome(Request[] requests) throws MPIException {
        return RequestQueries.some(requests);
    }

    /** Delivers the data of a request that is not pending, and returns its status. */
    final Status peek(MpiRuntime runtime) throws MPIException {
        Operation done = operation;
        if (done == null) {
            return new Status();
        }
        try {
            Requests.checkThread(done);
            Requests.deliver(done);
            Status status = status();
            MpiError failure = runtime.requests.failureOf(done);
            if (failure != null) {
                status.setError(failure.errorClass().code());
            }
            return status;
        } catch (MpiError e) {
            throw raise(e);
        }
    }

    /** Like {@link #waitStatus}, for a request that the user never sees, and so could not wait for again. */
    final Status finishUninterruptibly() throws MPIException {
        MpiRuntime runtime = Calls.enter();
        try {
            if (operation != null) {
                runtime.requests.await(operation);
            }
            return completeWithStatus(runtime);
        } catch (MpiError e) {
            throw raise(e);
        } finally {
            runtime.exit();
        }
    }

    /** Completes a request that is not pending. */
    @Hot(apart = true)
    final void complete(MpiRuntime runtime) {
        Operation done = operation;
        if (done != null) {
            Requests.checkThread(done);
            operation = null;
            runtime.requests.conclude(done);
        }
    }

    private @Nullable Status completeForFuture() throws MPIException {
        try {
            Status status = completeWithStatus(Calls.running());
            return status.wasCancelled() ? null : status;
        } catch (MpiError e) {
            throw raise(e);
        }
    }

    final Status completeWithStatus(MpiRuntime runtime) {
        Status status = status();
        complete(runtime);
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
    void abandon(MpiRuntime runtime) {
        Operation running = operation;
        if (running != null) {
            Requests.checkThread(running);
            operation = null;
            runtime.requests.free(running);
        }
    }

    @Cold
    final MPIException raise(MpiError error) {
        return errors == null ? Calls.raise(error) : errors.raise(error);
    }

    static final class Waits extends RequestWaits<Request> {
        Waits(MpiRuntime runtime) {
            super(runtime.requests);
        }

        @Override
        @Hot
        protected @Nullable Operation operationOf(Request request) {
            return request.operation;
        }
    }
}
