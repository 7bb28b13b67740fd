package io.verbena.runtime.profile;

import io.verbena.platform.report.DiagnosisParams;
import io.verbena.platform.report.RankProfile;
import io.verbena.runtime.progress.CallObserver;
import io.verbena.spi.job.ProcessContext;
import io.verbena.spi.pml.Pml;

/** One rank's profile. It exists only if one is wanted. Use with the progress token held. */
public final class Profiler {
    private final ProcessContext context;
    private final CountingPml pml;
    private final CallClock clock = new CallClock();

    public Profiler(ProcessContext context, Pml pml) {
        this.context = context;
        this.pml = new CountingPml(pml);
    }

    /** What must stand in for the PML. */
    public Pml countingPml() {
        return pml;
    }

    /** Returns what must hear of the application's calls. */
    public CallObserver startClock() {
        clock.start();
        return clock;
    }

    /** Sends mpirun the figures so far. */
    public void report() {
        RankProfile profile = new RankProfile(
                context.self().card().host(),
                clock.elapsedNanos(),
                clock.mpiNanos(),
                clock.nanosByCall(),
                pml.sizes(),
                pml.flows(context.peers().ownJob().size()));
        if (!context.wireUp().report(profile) && context.self().rank() == 0) {
            context.warn(DiagnosisParams.PROFILE.name() + " is set, but only a job that mpirun starts gets a profile.");
        }
    }
}
