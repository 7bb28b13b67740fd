package io.verbena.launcher.report;

import io.verbena.mca.Settings;
import io.verbena.spi.report.DiagnosisParams;
import io.verbena.spi.report.RankState;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;

/** Asks every rank where it is, and puts the answers together. Any thread may call. */
public final class Inquiry {
    private final Runnable ask;
    private final int patienceSeconds;
    private final Object asking = new Object();
    private final Map<Integer, List<String>> hostsByJob = new TreeMap<>();
    private final Map<RankId, RankState> answers = new HashMap<>();

    /** {@code ask} sends the question on its way. */
    public Inquiry(Settings settings, Runnable ask) {
        this.ask = ask;
        patienceSeconds = settings.get(DiagnosisParams.PATIENCE);
    }

    /** Takes the names of a job's hosts, by rank. */
    public synchronized void jobStarted(int job, List<String> hosts) {
        hostsByJob.put(job, hosts);
    }

    public synchronized void answered(RankId rank, RankState state) {
        answers.put(rank, state);
        notifyAll();
    }

    /** Returns whole lines, or none if no job has started. */
    public String run() throws InterruptedException {
        synchronized (asking) {
            synchronized (this) {
                answers.clear();
            }
            ask.run();
            return collect();
        }
    }

    private synchronized String collect() throws InterruptedException {
        int ranks = hostsByJob.values().stream().mapToInt(List::size).sum();
        long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(patienceSeconds);
        while (answers.size() < ranks && deadline - System.nanoTime() > 0) {
            TimeUnit.NANOSECONDS.timedWait(this, deadline - System.nanoTime());
        }
        RankState silent = RankState.of(
                "no answer in " + patienceSeconds + " s: still in Init, stopped, swapping or collecting garbage");
        StringBuilder text = new StringBuilder();
        hostsByJob.forEach((job, hosts) -> {
            List<RankState> states = IntStream.range(0, hosts.size())
                    .mapToObj(rank -> answers.getOrDefault(new RankId(job, rank), silent))
                    .toList();
            text.append(hostsByJob.size() > 1 ? "Job " + job + ":\n" : "")
                    .append(new StuckReport(states, hosts).text());
        });
        return text.toString();
    }
}
