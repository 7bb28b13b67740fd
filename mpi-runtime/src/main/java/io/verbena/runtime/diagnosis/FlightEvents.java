package io.verbena.runtime.diagnosis;

import io.verbena.runtime.progress.CallObserver;
import io.verbena.runtime.progress.CallSite;
import jdk.jfr.Category;
import jdk.jfr.Description;
import jdk.jfr.Event;
import jdk.jfr.Label;
import jdk.jfr.Name;
import org.jspecify.annotations.Nullable;

/** Makes a flight-recorder event of each of the application's calls. */
final class FlightEvents implements CallObserver {
    private final ThreadLocal<Visit> visits = ThreadLocal.withInitial(Visit::new);
    private final int rank;

    @Name("mpi.Call")
    @Label("MPI Call")
    @Category("MPI")
    @Description("A call from the application into MPI")
    static final class CallEvent extends Event {
        @Label("Call")
        String call = "";

        @Label("Rank")
        int rank;
    }

    private static final class Visit {
        int depth;

        @Nullable
        CallEvent event;
    }

    FlightEvents(int rank) {
        this.rank = rank;
    }

    @Override
    public void entered() {
        Visit visit = visits.get();
        if (visit.depth++ == 0) {
            CallEvent event = new CallEvent();
            if (event.isEnabled()) {
                visit.event = event;
                event.begin();
            }
        }
    }

    @Override
    public void leaving() {
        Visit visit = visits.get();
        CallEvent event = visit.event;
        if (visit.depth == 0 || --visit.depth > 0 || event == null) {
            return;
        }
        visit.event = null;
        event.end();
        if (event.shouldCommit()) {
            event.call = CallSite.here().call();
            event.rank = rank;
            event.commit();
        }
    }
}
