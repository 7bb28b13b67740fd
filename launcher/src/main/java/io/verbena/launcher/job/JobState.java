package io.verbena.launcher.job;

import io.verbena.launcher.link.JobPlan;
import io.verbena.launcher.link.Message;
import io.verbena.launcher.link.Program;
import io.verbena.launcher.placement.JobMap;
import io.verbena.mca.VerbenaException;
import org.jspecify.annotations.Nullable;

/** How far one job has come. */
final class JobState {
    private final JobPlan plan;
    private final JobMap map;
    private int running;
    private boolean usesMpi;
    private @Nullable String leftWithoutInit;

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

    Program programOf(int rank) {
        return plan.programs().get(plan.ranks().get(rank).program());
    }

    boolean isOver() {
        return running == 0;
    }

    void joined() {
        usesMpi = true;
        checkThatInitCanEnd();
    }

    void exited(Message.Exited exit) {
        running--;
        if (!exit.joined() && leftWithoutInit == null) {
            leftWithoutInit = exit.who();
        }
        checkThatInitCanEnd();
    }

    private void checkThatInitCanEnd() {
        if (usesMpi && leftWithoutInit != null) {
            throw new VerbenaException(
                    leftWithoutInit + " exited without calling MPI.Init(), in which other ranks wait for it.",
                    "Call Init and Finalize in every rank, or in none.");
        }
    }
}
