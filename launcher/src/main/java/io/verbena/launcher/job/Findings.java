package io.verbena.launcher.job;

import io.verbena.launcher.cli.Request;
import io.verbena.launcher.link.Message;
import io.verbena.launcher.link.Threads;
import io.verbena.launcher.placement.JobMap;
import io.verbena.launcher.report.Inquiry;
import io.verbena.launcher.report.Profile;
import io.verbena.launcher.report.RankId;
import io.verbena.mca.Settings;
import io.verbena.mca.VerbenaException;
import io.verbena.spi.report.DiagnosisParams;
import io.verbena.spi.report.RankProfile;
import io.verbena.spi.report.RankState;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What mpirun does to show what is wrong with a job, or where its time goes. */
final class Findings {
    private static final int FIRST_JOB = 1;

    private final Settings settings;
    private final Display display;
    private final Inquiry inquiry;
    private final @Nullable Profile profile;
    private int firstJobSize;

    /** {@code down} sends a message to the daemons. */
    Findings(Request request, Display display, Consumer<Message> down) {
        settings = request.settings();
        this.display = display;
        inquiry = new Inquiry(settings, () -> down.accept(new Message.Inquire()));
        profile = Profile.ifWanted(settings, request.apps().getFirst().program().words());
    }

    /** Call before the job is launched. */
    void jobStarts(int job, JobMap map) {
        List<String> hosts =
                map.ranks().stream().map(rank -> rank.host().name()).toList();
        if (job == FIRST_JOB) {
            firstJobSize = hosts.size();
            announceDebugging(hosts);
        }
        inquiry.jobStarted(job, hosts);
    }

    private void announceDebugging(List<String> hosts) {
        int rank = settings.get(DiagnosisParams.DEBUG_RANK);
        if (rank >= hosts.size()) {
            throw new VerbenaException(
                    "--debug-rank names rank " + rank + ", but the job has " + hosts.size() + " ranks.",
                    "Ranks count from 0.");
        }
        if (rank >= 0) {
            display.say(
                    "mpirun: rank " + rank + " waits for a debugger at 127.0.0.1:"
                            + settings.get(DiagnosisParams.DEBUG_PORT) + " on host " + hosts.get(rank) + ".\n",
                    true);
        }
    }

    void take(Message.Reported message) {
        switch (message.report()) {
            case RankState state -> inquiry.answered(new RankId(message.job(), message.rank()), state);
            case RankProfile figures -> {
                if (profile != null && message.job() == FIRST_JOB) {
                    profile.add(message.rank(), figures);
                }
            }
        }
    }

    /** Asks the ranks, and returns whole lines. It waits for {@link #take}, so call it on another thread. */
    String whereRanksAre() throws InterruptedException {
        return inquiry.run();
    }

    /** From now on, SIGURG shows where the ranks are and lets them go on. */
    void answerSignal() {
        Signals.handle(
                "URG",
                _ -> Threads.start(
                        "inquiry",
                        () -> display.say("mpirun: the job goes on. Where its ranks are:\n" + whereRanksAre(), true)));
    }

    void writeProfile() {
        if (profile != null && !profile.write(firstJobSize)) {
            display.say("mpirun: warning: no profile was written, since no rank reached Finalize.\n", true);
        }
    }
}
