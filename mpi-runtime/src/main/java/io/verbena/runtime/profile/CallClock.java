package io.verbena.runtime.profile;

import io.verbena.runtime.progress.CallObserver;
import io.verbena.runtime.progress.CallSite;
import java.util.HashMap;
import java.util.Map;

/** Times the application's calls. */
final class CallClock implements CallObserver {
    /** Finding a call's name takes some microseconds, so it is done only for calls that take far longer. */
    private static final long NAMED_FROM_NANOS = 100_000;

    private static final String SHORT_CALLS = "all calls under 0.1 ms";

    private final ThreadLocal<Visit> visits = ThreadLocal.withInitial(Visit::new);
    private final Map<String, Long> named = new HashMap<>();
    private long shortNanos;
    private long started;
    private int threadsInside;
    private long occupiedSince;
    private long occupiedNanos;

    private static final class Visit {
        int depth;
        long began;
    }

    void start() {
        started = System.nanoTime();
    }

    @Override
    public void entered() {
        Visit visit = visits.get();
        if (visit.depth++ == 0) {
            visit.began = System.nanoTime();
            if (threadsInside++ == 0) {
                occupiedSince = visit.began;
            }
        }
    }

    @Override
    public void leaving() {
        Visit visit = visits.get();
        if (visit.depth == 0 || --visit.depth > 0) {
            return;
        }
        long now = System.nanoTime();
        if (--threadsInside == 0) {
            occupiedNanos += now - occupiedSince;
        }
        long took = now - visit.began;
        if (took < NAMED_FROM_NANOS) {
            shortNanos += took;
        } else {
            named.merge(CallSite.here().call(), took, Long::sum);
        }
    }

    long elapsedNanos() {
        return System.nanoTime() - started;
    }

    long mpiNanos() {
        return occupiedNanos + (threadsInside > 0 ? System.nanoTime() - occupiedSince : 0);
    }

    Map<String, Long> nanosByCall() {
        Map<String, Long> calls = new HashMap<>(named);
        calls.put(SHORT_CALLS, shortNanos);
        return calls;
    }
}
