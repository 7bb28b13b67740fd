package mpi;

import io.verbena.platform.jit.Hot;
import io.verbena.platform.jit.Inline;
import io.verbena.runtime.error.ErrorClass;
import io.verbena.runtime.error.MpiError;
import io.verbena.runtime.progress.ProgressEngine;
import io.verbena.spi.progress.Operation;
import org.jspecify.annotations.Nullable;

/** The waits and tests on arrays of requests. Each method waits if {@code blocking}, and else tests. */
@Hot(onFirstUse = true)
final class RequestArrays {
    private static final int NONE_DONE = -1;

    private RequestArrays() {}

    static int anyIndex(Request[] requests, boolean blocking) throws MPIException {
        Library library = Library.enter();
        try {
            int index = firstDone(library.engine, requests, blocking);
            if (index < 0) {
                return MPI.UNDEFINED;
            }
            try {
                requests[index].complete();
            } catch (MpiError e) {
                throw requests[index].raise(e);
            }
            return index;
        } finally {
            library.exit();
        }
    }

    static @Nullable Status anyStatus(Request[] requests, boolean blocking) throws MPIException {
        Library library = Library.enter();
        try {
            int index = firstDone(library.engine, requests, blocking);
            if (index < 0) {
                return index == NONE_DONE ? null : new Status().at(MPI.UNDEFINED);
            }
            try {
                return requests[index].completeWithStatus().at(index);
            } catch (MpiError e) {
                throw requests[index].raise(e);
            }
        } finally {
            library.exit();
        }
    }

    @Hot(apart = true)
    static boolean all(Request[] requests, boolean blocking) throws MPIException {
        Library library = Library.enter();
        try {
            if (!allDone(library.engine, requests, blocking)) {
                return false;
            }
            complete(requests, null, null);
            return true;
        } finally {
            library.exit();
        }
    }

    static Status @Nullable [] allStatuses(Request[] requests, boolean blocking) throws MPIException {
        Library library = Library.enter();
        try {
            if (!allDone(library.engine, requests, blocking)) {
                return null;
            }
            Status[] statuses = new Status[requests.length];
            complete(requests, null, statuses);
            return statuses;
        } finally {
            library.exit();
        }
    }

    static int @Nullable [] someIndices(Request[] requests, boolean blocking) throws MPIException {
        Library library = Library.enter();
        try {
            int[] indices = thoseDone(library.engine, requests, blocking);
            if (indices != null) {
                complete(requests, indices, null);
            }
            return indices;
        } finally {
            library.exit();
        }
    }

    static Status @Nullable [] someStatuses(Request[] requests, boolean blocking) throws MPIException {
        Library library = Library.enter();
        try {
            int[] indices = thoseDone(library.engine, requests, blocking);
            if (indices == null) {
                return null;
            }
            Status[] statuses = new Status[indices.length];
            complete(requests, indices, statuses);
            return statuses;
        } finally {
            library.exit();
        }
    }

    @Hot
    static void check(@Nullable Request @Nullable [] requests) throws MPIException {
        if (requests == null) {
            throw Library.raise(new MpiError(ErrorClass.REQUEST, "the array of requests is null"));
        }
        for (int i = 0; i < requests.length; i++) {
            if (requests[i] == null) {
                throw Library.raise(new MpiError(
                        ErrorClass.REQUEST, "request " + i + " of the array is null; use MPI.REQUEST_NULL"));
            }
        }
    }

    /** Completes the requests at these indices, or all, even if some fail. */
    @Hot
    private static void complete(Request[] requests, int @Nullable [] indices, Status @Nullable [] statuses)
            throws MPIException {
        Request failed = null;
        MpiError failure = null;
        for (int i = 0; i < (indices == null ? requests.length : indices.length); i++) {
            int index = indices == null ? i : indices[i];
            try {
                if (statuses != null) {
                    statuses[i] = requests[index].status().at(index);
                }
                requests[index].complete();
            } catch (MpiError e) {
                if (statuses != null) {
                    statuses[i].setError(e.errorClass().code());
                }
                if (failure == null) {
                    failed = requests[index];
                    failure = e;
                }
            }
        }
        if (failed != null && failure != null) {
            MPIException first = failed.raise(failure);
            throw statuses == null ? first : new MPIException(first, statuses);
        }
    }

    @Inline
    private static boolean allDone(ProgressEngine engine, Request[] requests, boolean blocking) throws MPIException {
        check(requests);
        boolean polled = false;
        for (Request request : requests) {
            if (blocking) {
                request.await(engine);
            } else if (!polled && request.isAwaited(engine)) {
                engine.pollPolitely();
                polled = true;
            }
            if (request.isPending()) {
                return false;
            }
        }
        return true;
    }

    /** Returns an index, {@link #NONE_DONE}, or {@code MPI.UNDEFINED} if no request is active. */
    private static int firstDone(ProgressEngine engine, Request[] requests, boolean blocking) throws MPIException {
        check(requests);
        int index = scan(engine, requests);
        if (index == NONE_DONE && !blocking) {
            engine.pollPolitely();
            return scan(engine, requests);
        }
        for (long idle = 0; index == NONE_DONE; ) {
            idle = engine.step(idle);
            index = scan(engine, requests);
            if (index == NONE_DONE && ProgressEngine.isInterrupted(idle)) {
                throw Request.interrupted();
            }
        }
        return index;
    }

    private static int scan(ProgressEngine engine, Request[] requests) {
        int result = MPI.UNDEFINED;
        for (int i = 0; i < requests.length; i++) {
            Operation operation = requests[i].operation;
            if (operation != null) {
                if (operation.isDone()) {
                    return i;
                }
                engine.noteWait(operation);
                result = NONE_DONE;
            }
        }
        return result;
    }

    private static int @Nullable [] thoseDone(ProgressEngine engine, Request[] requests, boolean blocking)
            throws MPIException {
        // A request that is always done at once must not starve the others.
        engine.pollForTest();
        if (firstDone(engine, requests, blocking) == MPI.UNDEFINED) {
            return null;
        }
        int count = 0;
        for (Request request : requests) {
            count += isReady(request) ? 1 : 0;
        }
        int[] indices = new int[count];
        for (int i = 0, next = 0; next < count; i++) {
            if (isReady(requests[i])) {
                indices[next++] = i;
            }
        }
        return indices;
    }

    private static boolean isReady(Request request) {
        return request.operation != null && request.operation.isDone();
    }
}
