package mpi;

import static mpi.RequestArrays.check;

import io.verbena.runtime.p2p.RequestWaits;
import org.jspecify.annotations.Nullable;

/** The tests on arrays of requests that leave them active. */
final class RequestQueries {
    private RequestQueries() {}

    static @Nullable Status any(Request[] requests) throws MPIException {
        return Calls.<@Nullable Status>call(runtime -> {
            int index = Request.waits.any(check(requests), false);
            if (index < 0) {
                return index == RequestWaits.NONE_DONE ? null : new Status().at(MPI.UNDEFINED);
            }
            return requests[index].peek(runtime).at(index);
        });
    }

    static Status @Nullable [] all(Request[] requests) throws MPIException {
        return Calls.<Status @Nullable []>call(runtime -> {
            if (!Request.waits.all(check(requests), false)) {
                return null;
            }
            Status[] statuses = new Status[requests.length];
            for (int i = 0; i < statuses.length; i++) {
                statuses[i] = requests[i].peek(runtime).at(i);
            }
            return statuses;
        });
    }

    static Status @Nullable [] some(Request[] requests) throws MPIException {
        return Calls.<Status @Nullable []>call(runtime -> {
            int[] indices = Request.waits.some(check(requests), false);
            if (indices == null) {
                return null;
            }
            Status[] statuses = new Status[indices.length];
            for (int i = 0; i < statuses.length; i++) {
                statuses[i] = requests[indices[i]].peek(runtime).at(indices[i]);
            }
            return statuses;
        });
    }
}
