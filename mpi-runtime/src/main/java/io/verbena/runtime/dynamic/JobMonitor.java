package io.verbena.runtime.dynamic;

import io.verbena.mca.VerbenaException;
import io.verbena.runtime.comm.CommCore;
import io.verbena.runtime.comm.Recovery;
import io.verbena.runtime.instance.Instance;
import io.verbena.spi.job.Peer;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Notices the death of a connected job, which no launcher would report and shared memory does not show. The line on
 * which two leaders met stays open, and one whose whole job has finalized says goodbye on it.
 */
final class JobMonitor {
    private final Instance instance;
    private final Set<PortConnection> lines = ConcurrentHashMap.newKeySet();

    JobMonitor(Instance instance) {
        this.instance = instance;
    }

    /** Takes over the line on which an intercommunicator was made. */
    void watch(PortConnection line, CommCore made) {
        Peer other = made.peer(0);
        Recovery recovery = made.recovery();
        if (!other.isOfOtherJob() || (recovery != null && recovery.watches(other))) {
            // If a side holds ranks of several jobs, the other leader may be watching all the same.
            part(line);
            return;
        }
        String description = "the job on host " + other.card().host();
        lines.add(line);
        Thread.ofVirtual().name("verbena-job-monitor").start(() -> {
            try (line) {
                line.awaitSignal();
            } catch (IOException e) {
                if (lines.contains(line) && other.job().isInUse()) {
                    lose(
                            made,
                            new VerbenaException(
                                    description + " that this job is connected to has ended without MPI.Finalize.",
                                    "Look for the cause in that job's output. To outlive another job, disconnect from it."));
                }
            } finally {
                lines.remove(line);
            }
        });
    }

    /** Only the leader hears of it, so a side of several ranks cannot go on. */
    private void lose(CommCore made, VerbenaException cause) {
        if (made.size() > 1) {
            instance.awaitLaunchersVerdict();
            throw instance.context().fail(cause);
        }
        instance.engine().enter();
        try {
            for (int rank = 0; instance.isOpen() && rank < made.remote().group().size(); rank++) {
                instance.context().peerLost(made.peer(rank), cause);
            }
        } finally {
            instance.engine().exit();
        }
    }

    void sayGoodbye() {
        for (PortConnection line : List.copyOf(lines)) {
            lines.remove(line);
            part(line);
        }
    }

    private static void part(PortConnection line) {
        try (line) {
            line.signal();
        } catch (IOException alreadyGone) {
            // Nobody is left to tell.
        }
    }
}
