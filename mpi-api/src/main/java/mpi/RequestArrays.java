package mpi;

import io.verbena.platform.jit.Hot;
import io.verbena.runtime.MpiRuntime;
import io.verbena.runtime.error.ErrorClass;
import io.verbena.runtime.error.MpiError;
import io.verbena.runtime.p2p.RequestWaits;
import org.jspecify.annotations.Nullable;

/** The waits and tests on arrays of requests. Each method waits if {@code blocking}, and else tests. */
@Hot(onFirstUse = true)
final class RequestArrays {

    private RequestArrays() {}

    static int anyIndex(Request[] requests, boolean blocking) throws MPIException {
        MpiRuntime runtime = Calls.enter();
        try {
            int index = Request.waits.any(check(requests), blocking);
            if (index < 0) {
                return MPI.UNDEFINED;
            }
            try {
                requests[index].complete(runtime);
            } catch (MpiError e) {
                throw requests[index].raise(e);
            }
            return index;
        } catch (MpiError e) {
            throw Calls.raise(e);
        } finally {
            runtime.exit();
        }
    }

    static @Nullable Status anyStatus(Request[] requests, boolean blocking) throws MPIException {
        MpiRuntime runtime = Calls.enter();
        try {
            int index = Request.waits.any(check(requests), blocking);
            if (index < 0) {
                return index == RequestWaits.NONE_DONE ? null : new Status().at(MPI.UNDEFINED);
            }
            try {
                return requests[index].completeWithStatus(runtime).at(index);
            } catch (MpiError e) {
                throw requests[index].raise(e);
            }
        } catch (MpiError e) {
            throw Calls.raise(e);
        } finally {
            runtime.exit();
        }
    }

    @Hot(apart = true)
    static boolean all(Request[] requests, boolean blocking) throws MPIException {
        MpiRuntime runtime = Calls.enter();
        try {
            if (!Request.waits.all(check(requests), blocking)) {
                return false;
            }
            complete(runtime, requests, null, null);
            return true;
        } catch (MpiError e) {
            throw Calls.raise(e);
        } finally {
            runtime.exit();
        }
    }

    static Status @Nullable [] allStatuses(Request[] requests, boolean blocking) throws MPIException {
        MpiRuntime runtime = Calls.enter();
        try {
            if (!Request.waits.all(check(requests), blocking)) {
                return null;
            }
            Status[] statuses = new Status[requests.length];
            complete(runtime, requests, null, statuses);
            return statuses;
        } catch (MpiError e) {
            throw Calls.raise(e);
        } finally {
            runtime.exit();
        }
    }

    static int @Nullable [] someIndices(Request[] requests, boolean blocking) throws MPIException {
        MpiRuntime runtime = Calls.enter();
        try {
            int[] indices = Request.waits.some(check(requests), blocking);
            if (indices != null) {
                complete(runtime, requests, indices, null);
            }
            return indices;
        } catch (MpiError e) {
            throw Calls.raise(e);
        } finally {
            runtime.exit();
        }
    }

    static Status @Nullable [] someStatuses(Request[] requests, boolean blocking) throws MPIException {
        MpiRuntime runtime = Calls.enter();
        try {
            int[] indices = Request.waits.some(check(requests), blocking);
            if (indices == null) {
                return null;
            }
            Status[] statuses = new Status[indices.length];
            complete(runtime, requests, indices, statuses);
            return statuses;
        } catch (MpiError e) {
            throw Calls.raise(e);
        } finally {
            runtime.exit();
        }
    }

    @Hot
    static <R extends Request> R[] check(R[] requests) {
        if (requests == null) {
            throw new MpiError(ErrorClass.REQUEST, "the array of requests is null");
        }
        for (int i = 0; i < requests.length; i++) {
            if (requests[i] == null) {
                throw new MpiError(ErrorClass.REQUEST, "request " + i + " of the array is null; use MPI.REQUEST_NULL");
            }
        }
        return requests;
    }

    /** Completes the requests at these indices, or all, even if some fail. */
    @Hot
    private static void complete(
            MpiRuntime runtime, Request[] requests, int @Nullable [] indices, Status @Nullable [] statuses)
            throws MPIException {
        Request failed = null;
        MpiError failure = null;
        for (int i = 0; i < (indices == null ? requests.length : indices.length); i++) {
            int index = indices == null ? i : indices[i];
            try {
                if (statuses != null) {
                    statuses[i] = requests[index].status().at(index);
                }
                requests[index].complete(runtime);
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
}
