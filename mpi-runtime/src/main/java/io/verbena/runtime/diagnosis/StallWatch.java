package io.verbena.runtime.diagnosis;

import io.verbena.platform.report.Stall;
import io.verbena.runtime.instance.Instance;
import io.verbena.runtime.progress.ProgressEngine;
import java.util.List;

/**
 * Notices from two counters that this rank has stopped moving, and hints so to mpirun, which examines the job only once
 * every rank has. A rank that moves costs two reads a look. Time is counted in looks, which a pause does not advance.
 */
final class StallWatch {
    /** How far {@link ProgressEngine#moves} may be out, in either of two readings. */
    private static final int SLACK = 2;

    private static final int LOOKS_BETWEEN_CENSUSES = 4;
    private static final int MOST_LOOKS_BETWEEN_HINTS = 256;

    private final Instance instance;
    private final Thread initThread;
    private final int delayLooks;
    private int moves;
    private int vainPolls;
    private int stillLooks;
    private int hintAt;
    private int backOff;
    private boolean hinted;
    private boolean confirming;
    private boolean seemedDeserted;

    StallWatch(Instance instance, Thread initThread, int delayLooks) {
        this.instance = instance;
        this.initThread = initThread;
        this.delayLooks = delayLooks;
        hintAt = delayLooks;
        backOff = delayLooks;
    }

    void look() {
        ProgressEngine engine = instance.engine();
        boolean waits = engine.vainPolls() != vainPolls;
        vainPolls = engine.vainPolls();
        if (Math.abs(engine.moves() - moves) > SLACK || !(waits || mayBeDeserted())) {
            moves = engine.moves();
            restart();
            return;
        }
        stillLooks++;
        if (!waits && stillLooks % LOOKS_BETWEEN_CENSUSES == 0) {
            endIfDeserted();
        }
        if (!hinted && stillLooks >= hintAt && (waits || !initThread.isAlive()) && !seemedDeserted) {
            hinted = true;
            instance.context().wireUp().report(new Stall(true));
        }
    }

    /** Call when an inquiry has been answered, which uses up the hint. */
    void answered(boolean stoodStill, boolean onlyTests) {
        hinted = false;
        confirming = stoodStill && !confirming;
        // A program may compute for hours between its tests, and is then looked at ever more rarely.
        backOff = onlyTests && !stoodStill ? Math.min(2 * backOff, MOST_LOOKS_BETWEEN_HINTS) : delayLooks;
        hintAt = Math.max(delayLooks, stillLooks + (confirming ? 0 : backOff));
    }

    private void restart() {
        if (hinted) {
            instance.context().wireUp().report(new Stall(false));
        }
        hinted = false;
        confirming = false;
        seemedDeserted = false;
        stillLooks = 0;
        hintAt = delayLooks;
        backOff = delayLooks;
    }

    /** A thread other than the main one that has called Init may have gone back to its pool. */
    private boolean mayBeDeserted() {
        return !initThread.isAlive()
                || (initThread.getState() == Thread.State.WAITING
                        && !initThread.getName().equals("main"));
    }

    /** It must be seen twice, since a worker that has just been given a task still looks idle. */
    private void endIfDeserted() {
        ThreadCensus census = new ThreadCensus();
        List<Thread> threads = census.applications();
        List<Thread> keepers = threads.stream()
                .filter(thread -> !thread.isDaemon() && thread.getState() == Thread.State.WAITING)
                .toList();
        boolean deserted = !keepers.isEmpty()
                && threads.stream().allMatch(census::isUnemployed)
                && census.named(ThreadCensus.OURS + "futures").isEmpty()
                && census.virtual().stream().allMatch(entry -> entry.name().startsWith(ThreadCensus.OURS));
        if (deserted && seemedDeserted && instance.isOpen()) {
            throw instance.abort(
                    1,
                    "main has returned without calling MPI.Finalize(), and only the idle thread \""
                            + keepers.getFirst().getName() + "\" keeps the process alive.\n"
                            + "  Fix:   Call MPI.Finalize() in every rank, and shut down the thread's pool or timer.");
        }
        seemedDeserted = deserted;
    }
}
