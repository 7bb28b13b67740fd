package io.verbena.launcher.report;

import io.verbena.mca.Settings;
import io.verbena.platform.report.DiagnosisParams;
import io.verbena.platform.report.RankState;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;

/** Asks every rank where it is, and puts the answers together. Any thread may call. */
public final class RankStateQuery {
    private final Runnable ask;
    private final int timeoutSeconds;
    private final Object asking = new Object();
    private final Map<Integer, List<String>> hostsByJob = new TreeMap<>();
    private final Map<RankId, RankState> answers = new HashMap<>();
    private final Map<RankId, RankState> lastWords = new HashMap<>();

    /** {@code ask} sends the question on its way. */
    public RankStateQuery(Settings settings, Runnable ask) {
        this.ask = ask;
        timeoutSeconds = settings.get(DiagnosisParams.PATIENCE);
    }

    /** Takes the names of a job's hosts, by rank. */
    public synchronized void jobStarted(int job, List<String> hosts) {
        hostsByJob.put(job, hosts);
    }

    public synchronized void answered(RankId rank, RankState state) {
        answers.put(rank, state);
        notifyAll();
    }

    /** What a rank says as a signal ends it stands for every later answer, which its daemon would give. */
    public synchronized void diedSaying(RankId rank, RankState state) {
        lastWords.put(rank, state);
        answered(rank, state);
    }

    /** Returns whole lines, or none if no job has started. */
    public String run() throws InterruptedException {
        return run(timeoutSeconds);
    }

    /** The same, for one who waits no longer than this. */
    public String run(int mostSeconds) throws InterruptedException {
        int seconds = Math.min(mostSeconds, timeoutSeconds);
        return describe(ask(seconds), seconds);
    }

    /** Returns the answers that come in time. */
    Map<RankId, RankState> ask() throws InterruptedException {
        return ask(timeoutSeconds);
    }

    String describe(Map<RankId, RankState> states) {
        return describe(states, timeoutSeconds);
    }

    private Map<RankId, RankState> ask(int seconds) throws InterruptedException {
        synchronized (asking) {
            synchronized (this) {
                answers.clear();
                answers.putAll(lastWords);
            }
            ask.run();
            return collect(seconds);
        }
    }

    private synchronized Map<RankId, RankState> collect(int seconds) throws InterruptedException {
        int ranks = hostsByJob.values().stream().mapToInt(List::size).sum();
        long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(seconds);
        while (answers.size() < ranks && deadline - System.nanoTime() > 0) {
            TimeUnit.NANOSECONDS.timedWait(this, deadline - System.nanoTime());
        }
        answers.putAll(lastWords);
        return Map.copyOf(answers);
    }

    private synchronized String describe(Map<RankId, RankState> known, int seconds) {
        RankState silent =
                RankState.of("no answer in " + seconds + " s: still in Init, stopped, swapping or collecting garbage");
        StringBuilder text = new StringBuilder();
        hostsByJob.forEach((job, hosts) -> {
            List<RankState> states = IntStream.range(0, hosts.size())
                    .mapToObj(rank -> known.getOrDefault(new RankId(job, rank), silent))
                    .toList();
            text.append(hostsByJob.size() > 1 ? "Job " + job + ":\n" : "")
                    .append(new StuckReport(states, hosts).text());
        });
        return text.toString();
    }
}
