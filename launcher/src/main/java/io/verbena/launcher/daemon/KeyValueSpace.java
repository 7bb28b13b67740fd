package io.verbena.launcher.daemon;

import io.verbena.launcher.link.JobPlan;
import io.verbena.launcher.link.RmlMessage;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One daemon's copy of a job's keys and values.
 *
 * <p>A fence gathers the new values up the tree and hands all of them down, so a host receives each value once, and a
 * rank's {@code get} never leaves its host.
 */
final class KeyValueSpace {
    private final DaemonContext context;
    private final int job;
    private final int parties;
    private final Map<String, String> values = new HashMap<>();
    private Map<String, String> fresh = new HashMap<>();
    private final List<Runnable> waiting = new ArrayList<>();
    private int arrived;

    /** The parties to a fence are this host's ranks, and the child daemons below which the job has any. */
    KeyValueSpace(DaemonContext context, JobPlan plan, int parties) {
        this.context = context;
        this.job = plan.number();
        this.parties = parties;
        values.put("PMI_process_mapping", plan.processMapping());
    }

    synchronized void put(String key, String value) {
        fresh.put(key, value);
    }

    synchronized @Nullable String get(String key) {
        return values.get(key);
    }

    synchronized void rankArrives(Runnable release) {
        waiting.add(release);
        arrive();
    }

    synchronized void childArrives(Map<String, String> itsValues) {
        fresh.putAll(itsValues);
        arrive();
    }

    synchronized void finishFence(Map<String, String> everyonesValues) {
        values.putAll(everyonesValues);
        for (Runnable release : waiting) {
            release.run();
        }
        waiting.clear();
    }

    private void arrive() {
        if (++arrived == parties) {
            context.send(new RmlMessage.Fence(job, fresh));
            fresh = new HashMap<>();
            arrived = 0;
        }
    }
}
