package io.verbena.launcher.job;

import io.verbena.launcher.cli.JobRequest;
import io.verbena.launcher.daemon.Signals;
import io.verbena.launcher.link.RmlMessage;
import io.verbena.launcher.link.Threads;
import io.verbena.launcher.placement.JobMap;
import io.verbena.launcher.report.DeadlockWatch;
import io.verbena.launcher.report.JobProfile;
import io.verbena.launcher.report.RankId;
import io.verbena.launcher.report.RankStateQuery;
import io.verbena.mca.Settings;
import io.verbena.mca.VerbenaException;
import io.verbena.platform.report.ControlMessage;
import io.verbena.platform.report.DiagnosisParams;
import io.verbena.platform.report.RankProfile;
import io.verbena.platform.report.RankState;
import io.verbena.platform.report.Stall;
import io.verbena.platform.report.TerminationReport;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What mpirun does to show what is wrong with a job, or where its time goes. */
final class JobDiagnostics {
    private static final int FIRST_JOB = 1;

    /** Whoever has signalled the job wants it gone. */
    private static final int SIGNALLED_TIMEOUT_SECONDS = 2;

    /** A rank that has let an exception go ends the job by itself, and sooner. */
    private static final Duration RELEASE_TIMEOUT = Duration.ofSeconds(5);

    private final Consumer<RmlMessage> down;
    private final Consumer<RmlMessage> up;
    private final Settings settings;
    private final OutputForwarder iof;
    private final RankStateQuery query;
    private final @Nullable JobProfile profile;
    private @Nullable DeadlockWatch deadlocks;
    private int firstJobSize;

    /** {@code down} sends a message to the daemons, and {@code up} to the state machine. */
    JobDiagnostics(JobRequest request, OutputForwarder iof, Consumer<RmlMessage> down, Consumer<RmlMessage> up) {
        this.down = down;
        this.up = up;
        settings = request.settings();
        this.iof = iof;
        query = new RankStateQuery(settings, () -> down.accept(new RmlMessage.Control(ControlMessage.INQUIRE)));
        profile = JobProfile.ifWanted(
                settings, request.apps().getFirst().program().words());
    }

    /** Call before the job is launched. */
    void jobStarts(int job, JobMap map) {
        List<String> hosts =
                map.ranks().stream().map(rank -> rank.host().name()).toList();
        if (job == FIRST_JOB) {
            firstJobSize = hosts.size();
            announceDebugging(hosts);
        }
        query.jobStarted(job, hosts);
    }

    private void announceDebugging(List<String> hosts) {
        int rank = settings.get(DiagnosisParams.DEBUG_RANK);
        if (rank >= hosts.size()) {
            throw new VerbenaException(
                    "--debug-rank names rank " + rank + ", but the job has " + hosts.size() + " ranks.",
                    "Ranks count from 0.");
        }
        if (rank >= 0) {
            iof.say(
                    "mpirun: rank " + rank + " waits for a debugger at 127.0.0.1:"
                            + settings.get(DiagnosisParams.DEBUG_PORT) + " on host " + hosts.get(rank) + ".\n",
                    true);
        }
    }

    void take(RmlMessage.Reported message) {
        RankId rank = new RankId(message.job(), message.rank());
        switch (message.report()) {
            case RankState state -> query.answered(rank, state);
            case TerminationReport words -> query.diedSaying(rank, words.state());
            case Stall stall -> {
                if (deadlocks == null) {
                    deadlocks = new DeadlockWatch(query, new DeadlockListener());
                }
                deadlocks.hinted(rank, stall.stalled());
            }
            case RankProfile figures -> {
                if (profile != null && message.job() == FIRST_JOB) {
                    profile.add(message.rank(), figures);
                }
            }
        }
    }

    void lost(RankId rank) {
        if (deadlocks != null) {
            deadlocks.hinted(rank, false);
        }
    }

    /** Call when a rank has reported or exited. */
    void review(Map<Integer, JobState> jobs) {
        if (deadlocks != null) {
            Map<Integer, Integer> running = new HashMap<>();
            jobs.forEach((number, job) -> {
                if (!job.isOver()) {
                    running.put(number, job.survivors());
                }
            });
            deadlocks.review(running);
        }
    }

    /** Like {@link #whereRanksAre}, for a job that a signal is ending. */
    String whereRanksWere() throws InterruptedException {
        return query.run(SIGNALLED_TIMEOUT_SECONDS);
    }

    /** Asks the ranks, and returns whole lines. It waits for {@link #take}, so call it on another thread. */
    String whereRanksAre() throws InterruptedException {
        return query.run();
    }

    /** From now on, SIGURG shows where the ranks are and lets them go on. */
    void answerSignal() {
        Signals.handle(
                "URG",
                _ -> Threads.start(
                        "inquiry",
                        () -> iof.say("mpirun: the job goes on. Where its ranks are:\n" + whereRanksAre(), true)));
    }

    void writeProfile() {
        if (profile != null && !profile.write(firstJobSize)) {
            iof.say("mpirun: warning: no profile was written, since no rank reached Finalize.\n", true);
        }
    }

    private final class DeadlockListener implements DeadlockWatch.Listener {
        @Override
        public void certain(String report, boolean holdsException) throws InterruptedException {
            String text = "the job is deadlocked: every rank waits in MPI, and nothing can move.\n" + report;
            if (holdsException) {
                iof.say("mpirun: " + text, true);
                down.accept(new RmlMessage.Control(ControlMessage.RELEASE));
                Thread.sleep(RELEASE_TIMEOUT);
            }
            up.accept(new RmlMessage.Failure(1, holdsException ? "" : text));
        }

        @Override
        public void likely(String doubt, String report) {
            iof.say(
                    "mpirun: the job may be deadlocked: every rank waits, and nothing moves. It goes on, since " + doubt
                            + ".\n" + report,
                    true);
        }
    }
}
