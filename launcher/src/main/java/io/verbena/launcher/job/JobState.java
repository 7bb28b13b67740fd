package io.verbena.launcher.job;

import io.verbena.launcher.link.AppContext;
import io.verbena.launcher.link.JobPlan;
import io.verbena.launcher.link.RmlMessage;
import io.verbena.launcher.placement.JobMap;
import io.verbena.mca.VerbenaException;
import org.jspecify.annotations.Nullable;

/** How far one job has come. */
final class JobState {
    private final JobPlan plan;
    private final JobMap map;
    private int running;
    private int mostInits;

    /** Of the ranks that have exited, the first of those that called Init least often. */
    private RmlMessage.@Nullable Exited earliest;

    JobState(JobPlan plan, JobMap map) {
        this.map = map;
        this.plan = plan;
        running = plan.ranks().size();
    }

    int size() {
        return plan.ranks().size();
    }

    JobMap map() {
        return map;
    }

    AppContext programOf(int rank) {
        return plan.programs().get(plan.ranks().get(rank).program());
    }

    boolean usesMpi() {
        return mostInits > 0;
    }

    boolean isOver() {
        return running == 0;
    }

    void registered(int inits) {
        mostInits = Math.max(mostInits, inits);
    }

    void exited(RmlMessage.Exited exit) {
        running--;
        if (earliest == null || exit.inits() < earliest.inits()) {
            earliest = exit;
        }
    }

    /** The failure of a job whose ranks wait in Init for one that has gone; otherwise null. */
    @Nullable
    VerbenaException missingInit() {
        if (earliest == null || earliest.inits() >= mostInits) {
            return null;
        }
        return new VerbenaException(
                earliest.who() + " exited without calling MPI.Init()" + (earliest.inits() == 0 ? "" : " again")
                        + ", in which other ranks wait for it.",
                earliest.inits() == 0
                        ? "Call Init and Finalize in every rank, or in none."
                        : "Have the script run each MPI program in every rank.");
    }
}
