package mpi;

import io.verbena.runtime.MpiRuntime;
import io.verbena.runtime.error.ErrorClass;
import io.verbena.runtime.error.MpiError;
import io.verbena.spi.progress.Operation;
import io.verbena.spi.progress.Outcome;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A request for work that the application does itself, usually in another thread. It can be waited for together with
 * any other request, and is done once {@link #markDone()} has been called.
 */
public final class GeneralizedRequest extends Request {
    private final Work work;

    /** What the library asks of the application. An exception makes the call that asked fail. */
    @FunctionalInterface
    public interface Callbacks {
        /** Fills in the status of the finished work, or throws if it has failed. May be called more than once. */
        void query(Status status) throws MPIException;

        /** Called once, when the work is done and the request has been completed or freed. */
        default void free() throws MPIException {}

        /** Called by {@link Request#cancel()}, with whether {@link #markDone()} has been called already. */
        default void cancel(boolean done) throws MPIException {}
    }

    /** Makes an active request. */
    public GeneralizedRequest(Callbacks callbacks) throws MPIException {
        super(null, null);
        work = new Work(Objects.requireNonNull(callbacks, "callbacks"));
        Calls.run(runtime -> operation = runtime.requests.adopt(work));
    }

    /** Says that the work is over. Any thread may call, once. */
    public void markDone() throws MPIException {
        MpiRuntime runtime = Calls.enter();
        try {
            work.finish();
        } catch (MpiError e) {
            throw raise(e);
        } finally {
            runtime.exit();
        }
    }

    @Override
    void abandon(MpiRuntime runtime) {
        work.owesQuery = false;
        super.abandon(runtime);
    }

    static final class Work extends Operation {
        private final Callbacks callbacks;
        private boolean finished;

        /** Only the query can report a failure, so a wait runs it even if it returns no status. */
        private boolean owesQuery = true;

        private @Nullable MpiError queryFailure;

        Work(Callbacks callbacks) {
            this.callbacks = callbacks;
        }

        void finish() {
            if (finished) {
                throw new MpiError(ErrorClass.REQUEST, "the request has been marked as done already");
            }
            finished = true;
            complete(Outcome.OK);
        }

        /** A failure is raised when the request is completed, so that it does not stay active. */
        Status status() {
            Status status = new Status();
            owesQuery = false;
            try {
                callbacks.query(status);
            } catch (MPIException | RuntimeException e) {
                queryFailure = failure("query", e);
            }
            return status;
        }

        @Override
        public void cancel() {
            try {
                callbacks.cancel(finished);
            } catch (MPIException | RuntimeException e) {
                throw failure("cancel", e);
            }
        }

        @Override
        protected void recycle() {
            if (owesQuery) {
                status();
            }
            try {
                callbacks.free();
            } catch (MPIException | RuntimeException e) {
                throw failure("free", e);
            }
            if (queryFailure != null) {
                throw queryFailure;
            }
        }

        private static MpiError failure(String callback, Exception cause) {
            return new MpiError(ErrorClass.OTHER, "the request's " + callback + " callback threw " + cause, cause);
        }
    }
}
