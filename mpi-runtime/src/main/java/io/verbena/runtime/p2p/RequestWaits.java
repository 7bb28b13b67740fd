package io.verbena.runtime.p2p;

import io.verbena.platform.jit.Hot;
import io.verbena.platform.jit.Inline;
import io.verbena.runtime.comm.ProcessGroup;
import io.verbena.runtime.error.ErrorClass;
import io.verbena.runtime.error.MpiError;
import io.verbena.runtime.progress.ProgressEngine;
import io.verbena.runtime.progress.WaitResult;
import io.verbena.spi.progress.Awaitable;
import io.verbena.spi.progress.Operation;
import org.jspecify.annotations.Nullable;

/**
 * Waits for and tests an API's requests, alone or in arrays. It completes none. Call with the progress token held.
 *
 * @param <R> the API's request, whose operation is read anew at each look, since another thread may end it
 */
public abstract class RequestWaits<R> {
    /** The index where some request is active and none is done. */
    public static final int NONE_DONE = -1;

    /** The index where no request is active; {@code MPI_UNDEFINED}. */
    public static final int NONE_ACTIVE = ProcessGroup.UNDEFINED;

    private final ProgressEngine engine;
    private @Nullable Wait idle = new Wait();

    protected RequestWaits(Requests requests) {
        engine = requests.engine;
    }

    /** Null for a request that is inactive. */
    protected abstract @Nullable Operation operationOf(R request);

    /** Waits until a request is done or inactive, or throws {@link MpiError} for an interrupt. */
    @Inline
    public final void await(R request) {
        if (isPending(request)) {
            await(request, null);
        }
    }

    public final boolean test(R request) {
        if (isPending(request)) {
            engine.pollPolitely();
        }
        return !isPending(request);
    }

    /** Returns whether all are done or inactive. */
    @Inline
    public final boolean all(R[] requests, boolean blocking) {
        boolean polled = false;
        for (R request : requests) {
            if (blocking) {
                await(request);
            } else if (isPending(request)) {
                if (polled || !test(request)) {
                    return false;
                }
                polled = true;
            }
        }
        return true;
    }

    /** Returns the index of the first that is done, {@link #NONE_ACTIVE}, or unless it blocks {@link #NONE_DONE}. */
    public final int any(R[] requests, boolean blocking) {
        int index = scan(requests);
        if (index != NONE_DONE) {
            return index;
        }
        if (blocking) {
            await(null, requests);
        } else {
            engine.pollPolitely();
        }
        return scan(requests);
    }

    /** Returns the indices of those that are done, or null if none is active. */
    public final int @Nullable [] some(R[] requests, boolean blocking) {
        // A request that is always done at once must not starve the others.
        engine.pollForTest();
        if (any(requests, blocking) == NONE_ACTIVE) {
            return null;
        }
        int count = 0;
        for (R request : requests) {
            count += isDone(request) ? 1 : 0;
        }
        int[] indices = new int[count];
        for (int i = 0, next = 0; next < count; i++) {
            if (isDone(requests[i])) {
                indices[next++] = i;
            }
        }
        return indices;
    }

    private boolean isDone(R request) {
        Operation operation = operationOf(request);
        return operation != null && operation.isDone();
    }

    @Inline
    private boolean isPending(R request) {
        Operation operation = operationOf(request);
        if (operation == null || operation.isDone()) {
            return false;
        }
        engine.noteWait(operation);
        return true;
    }

    private int scan(R[] requests) {
        int result = NONE_ACTIVE;
        for (int i = 0; i < requests.length; i++) {
            if (isPending(requests[i])) {
                result = NONE_DONE;
            } else if (operationOf(requests[i]) != null) {
                return i;
            }
        }
        return result;
    }

    @Hot(apart = true)
    private void await(@Nullable R one, R @Nullable [] any) {
        Wait wait = idle != null ? idle : new Wait();
        idle = null;
        wait.one = one;
        wait.any = any;
        WaitResult result = engine.await(wait, null, true, ProgressEngine.FOREVER);
        wait.one = null;
        wait.any = null;
        idle = wait;
        if (result != WaitResult.DONE) {
            throw MpiError.interrupted(ErrorClass.PENDING, "the wait has completed no request, and may be repeated");
        }
    }

    private final class Wait implements Awaitable {
        private @Nullable R one;
        private R @Nullable [] any;

        @Override
        @Hot
        public boolean isDone() {
            return one != null ? !isPending(one) : any == null || scan(any) != NONE_DONE;
        }
    }
}
