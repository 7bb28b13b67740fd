package mpi;

import io.verbena.platform.jit.Cold;
import io.verbena.platform.jit.Hot;
import io.verbena.runtime.diagnosis.LeakCheck;
import io.verbena.runtime.progress.CallSite;
import java.util.IdentityHashMap;
import org.jspecify.annotations.Nullable;

/** In checking mode, remembers where requests were started, to name those that are never completed. */
@Hot
final class OpenRequests {
    private static final int LEAST_PRUNED = 1024;

    /** Null outside checking mode. Guarded by the progress token. */
    private static @Nullable IdentityHashMap<Request, CallSite> started;

    private static int pruneAt = LEAST_PRUNED;

    private OpenRequests() {}

    static void track() {
        started = new IdentityHashMap<>();
    }

    static void add(Request request) {
        if (started != null) {
            remember(started, request);
        }
    }

    @Cold
    private static void remember(IdentityHashMap<Request, CallSite> open, Request request) {
        if (open.size() >= pruneAt) {
            open.keySet().removeIf(known -> known.operation == null);
            pruneAt = Math.max(LEAST_PRUNED, 2 * open.size());
        }
        open.put(request, CallSite.here());
    }

    /** Warns of the requests, and of the messages, that the application is leaving behind. */
    static void warnAtFinalize(Library library) {
        if (started != null) {
            LeakCheck leftovers = new LeakCheck(library.instance, library.communicators);
            started.forEach((request, site) -> {
                if (request.operation != null) {
                    leftovers.addRequest(request.operation, site);
                }
            });
            leftovers.warn();
        }
    }
}
