package mpi;

import io.verbena.platform.jit.Hot;
import io.verbena.platform.jit.Inline;
import io.verbena.runtime.MpiRuntime;
import io.verbena.runtime.error.MpiError;
import io.verbena.runtime.p2p.RequestWaits;
import io.verbena.runtime.p2p.Requests;
import io.verbena.spi.progress.Operation;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A send or receive that has been started. The calls on arrays pass over elements that are null or not active. */
@Hot
public class Request {
    @SuppressWarnings("NullAway.Init")
    static Waits waits;

    /** Null unless it is active. */
    @Nullable
    Operation operation;

    /** Null for a send. */
    private final @Nullable Datatype received;

    private final int count;

    Request(@Nullable Operation operation, @Nullable Datatype received, int count) {
        this.operation = operation;
        this.received = received;
        this.count = count;
    }

    /** Waits until it is done. */
    @Hot(apart = true)
    public Status Wait() throws MPIException {
        MpiRuntime runtime = Calls.enter();
        try {
            waits.await(this);
            return complete(runtime, Calls.UNDEFINED);
        } catch (MpiError e) {
            throw Calls.raise(e);
        } finally {
            runtime.exit();
        }
    }

    /** Returns its status if it is done, and else null. */
    @Hot(apart = true)
    public @Nullable Status Test() throws MPIException {
        MpiRuntime runtime = Calls.enter();
        try {
            return waits.test(this) ? complete(runtime, Calls.UNDEFINED) : null;
        } catch (MpiError e) {
            throw Calls.raise(e);
        } finally {
            runtime.exit();
        }
    }

    /** Whether it is not active: it has been completed, or was never started. */
    public boolean Is_null() throws MPIException {
        return operation == null;
    }

    /** Asks for it to be cancelled. It must still be completed, and its status then tells whether it was. */
    public void Cancel() throws MPIException {
        MpiRuntime runtime = Calls.enter();
        try {
            if (operation != null) {
                runtime.requests.cancel(operation);
            }
        } catch (MpiError e) {
            throw Calls.raise(e);
        } finally {
            runtime.exit();
        }
    }

    /** Does nothing; programs for MPJ Express may call it. */
    @Override
    @SuppressWarnings({"removal", "Finalize"})
    public void finalize() throws MPIException {}

    /** Waits for one, whose status has its {@code index}. That is {@code MPI.UNDEFINED} if none is active. */
    public static Status Waitany(Request[] requests) throws MPIException {
        Status status = any(requests, true);
        if (status == null) {
            status = new Status();
            status.index = Calls.UNDEFINED;
        }
        return status;
    }

    /** Like {@link #Waitany}, but returns null if none is done. */
    public static @Nullable Status Testany(Request[] requests) throws MPIException {
        return any(requests, false);
    }

    /** Waits for all. The status of a null element is null. */
    @Hot
    public static @Nullable Status[] Waitall(Request[] requests) throws MPIException {
        return Objects.requireNonNull(all(requests, true));
    }

    /** Like {@link #Waitall}, but returns null and completes none unless all are done. */
    public static @Nullable Status @Nullable [] Testall(Request[] requests) throws MPIException {
        return all(requests, false);
    }

    /** Waits for one, and completes all that are done. Returns null if none is active. */
    public static Status @Nullable [] Waitsome(Request[] requests) throws MPIException {
        return some(requests, true);
    }

    /** Completes those that are done. */
    public static Status[] Testsome(Request[] requests) throws MPIException {
        return Objects.requireNonNullElse(some(requests, false), new Status[0]);
    }

    private static @Nullable Status any(Request[] requests, boolean blocking) {
        MpiRuntime runtime = Calls.enter();
        try {
            int index = waits.any(given(requests), blocking);
            return index < 0 ? null : requests[index].complete(runtime, index);
        } catch (MpiError e) {
            throw Calls.raise(e);
        } finally {
            runtime.exit();
        }
    }

    @Hot(apart = true)
    private static @Nullable Status @Nullable [] all(Request[] requests, boolean blocking) {
        MpiRuntime runtime = Calls.enter();
        try {
            if (!waits.all(given(requests), blocking)) {
                return null;
            }
            @Nullable Status[] statuses = new Status[requests.length];
            for (int i = 0; i < requests.length; i++) {
                statuses[i] = requests[i] == null ? null : requests[i].complete(runtime, i);
            }
            return statuses;
        } catch (MpiError e) {
            throw Calls.raise(e);
        } finally {
            runtime.exit();
        }
    }

    private static Status @Nullable [] some(Request[] requests, boolean blocking) {
        MpiRuntime runtime = Calls.enter();
        try {
            int[] indices = waits.some(given(requests), blocking);
            if (indices == null) {
                return null;
            }
            Status[] statuses = new Status[indices.length];
            for (int i = 0; i < indices.length; i++) {
                statuses[i] = requests[indices[i]].complete(runtime, indices[i]);
            }
            return statuses;
        } catch (MpiError e) {
            throw Calls.raise(e);
        } finally {
            runtime.exit();
        }
    }

    @Inline
    private static Request[] given(Request[] requests) {
        return Calls.given(requests, "the array of requests");
    }

    @Hot(apart = true)
    private Status complete(MpiRuntime runtime, int index) {
        Operation done = operation;
        Status status =
                done == null ? new Status() : received == null ? Status.ofSend(done) : Status.of(done, received, count);
        status.index = index;
        if (done != null) {
            Requests.checkThread(done);
            operation = null;
            runtime.requests.conclude(done);
        }
        return status;
    }

    static final class Waits extends RequestWaits<Request> {
        Waits(MpiRuntime runtime) {
            super(runtime.requests);
        }

        @Override
        @Hot
        protected @Nullable Operation operationOf(@Nullable Request request) {
            return request == null ? null : request.operation;
        }
    }
}
