package io.verbena.launcher.job;

import io.verbena.launcher.link.AppContext;
import io.verbena.launcher.link.JobPlan;
import io.verbena.launcher.link.RmlMessage;
import io.verbena.launcher.placement.JobMap;
import io.verbena.mca.VerbenaException;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/** How far one job has come. */
final class JobState {
    private final JobPlan plan;
    private final JobMap map;
    private int running;
    private int mostInits;
    private final BitSet ended = new BitSet();
    private final BitSet lost = new BitSet();

    /** The id by which its ranks know it, once they have asked to outlive one another. */
    @Nullable
    Long id;

    /** Whether they have also passed Init's last fence, before which no rank can be spared. */
    boolean outlivesRanks;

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
        if (ended.get(exit.rank())) {
            return;
        }
        ended.set(exit.rank());
        running--;
        if (earliest == null || exit.inits() < earliest.inits()) {
            earliest = exit;
        }
    }

    int daemonOf(int rank) {
        return plan.ranks().get(rank).daemon();
    }

    boolean hasEnded(int rank) {
        return ended.get(rank);
    }

    boolean isLost(int rank) {
        return lost.get(rank);
    }

    /** How many have not been lost. */
    int survivors() {
        return size() - lost.cardinality();
    }

    void lose(int rank) {
        running--;
        ended.set(rank);
        lost.set(rank);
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
