package io.verbena.runtime.diagnosis;

import io.verbena.platform.report.RankState;
import io.verbena.platform.report.RankState.Line;
import io.verbena.runtime.comm.Communicators;
import io.verbena.runtime.instance.Instance;
import io.verbena.runtime.progress.CallSite;
import io.verbena.runtime.progress.ProgressEngine;
import io.verbena.spi.progress.Purpose;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** One look at where this rank is. */
final class RankSnapshot {
    private static final Duration GATHERING = Duration.ofMillis(150);
    private static final Duration WATCHING = Duration.ofMillis(250);

    /** A thread may hold the progress token for good, in a user's operation or a file system that hangs. */
    private static final Duration PATIENCE = Duration.ofMillis(2500);

    private static final int SAMPLES = 10;
    private static final int MOST_PURPOSES = 8;
    private static final int MOST_COMMUNICATORS = 1000;

    private final Instance instance;
    private final Communicators communicators;
    private final Thread initThread;
    private final WaitDescriptions descriptions;
    private final CloseGuard closeGuard;
    private int movesBefore;
    private volatile boolean onlyTests;
    private volatile @Nullable RankState found;

    RankSnapshot(Instance instance, Communicators communicators, Thread initThread, CloseGuard closeGuard) {
        this.closeGuard = closeGuard;
        this.instance = instance;
        this.communicators = communicators;
        this.initThread = initThread;
        descriptions = new WaitDescriptions(instance, communicators);
    }

    RankState run() {
        try {
            Thread.ofPlatform()
                    .daemon()
                    .name("verbena-snapshot")
                    .start(this::watch)
                    .join(PATIENCE);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        RankState state = found;
        if (state != null) {
            return state;
        }
        List<Line> lines = new ArrayList<>();
        sites(new ThreadCensus()).forEach((thread, site) -> lines.add(Line.of(nameOf(thread) + describe(site))));
        return new RankState(lines, List.of(), Map.of());
    }

    /** Whether the run found a thread that tests, and none that is blocked. */
    boolean foundOnlyTests() {
        return onlyTests;
    }

    private void watch() {
        Waits waits = new Waits();
        ProgressEngine engine = instance.engine();
        List<Thread> testers = new ArrayList<>();
        locked(() -> engine.watchWaits(waits));
        LockSupport.parkNanos(GATHERING.toNanos());
        locked(() -> {
            waits.stopGathering();
            movesBefore = engine.moves();
            testers.addAll(waits.testers());
            if (!testers.isEmpty()) {
                engine.observeCalls(waits);
            }
        });
        Set<Thread> resting = watchResting(testers);
        // Taken before the token, which a thread that calls MPI would otherwise be seen waiting for.
        ThreadCensus census = new ThreadCensus();
        Map<Thread, CallSite> sites = sites(census);
        locked(() -> {
            engine.watchWaits(null);
            engine.stopObserving(waits);
            for (Thread thread : waits.threads()) {
                if (!ThreadCensus.isOurs(thread) || waits.of(thread) != null) {
                    sites.putIfAbsent(thread, CallSite.of(thread.getStackTrace()));
                }
            }
            if (instance.isOpen()) {
                onlyTests = !testers.isEmpty() && waits.threads().stream().noneMatch(waits::isBlocked);
                RankState.Standstill standstill = engine.moves() == movesBefore
                        ? new DeadlockCheck(instance, communicators, initThread, census)
                                .judge(waits, resting, closeGuard.holdException())
                        : null;
                instance.reportProfile();
                found = state(sites, waits, standstill);
            }
        });
    }

    /** Lets the time of watching pass, and returns those of the threads that slept or yielded nearly all through it. */
    private static Set<Thread> watchResting(List<Thread> threads) {
        Map<Thread, Integer> rests = new HashMap<>();
        for (int sample = 0; sample < SAMPLES; sample++) {
            LockSupport.parkNanos(WATCHING.toNanos() / SAMPLES);
            for (Thread thread : threads) {
                rests.merge(thread, ThreadCensus.rests(thread) ? 1 : 0, Integer::sum);
            }
        }
        rests.values().removeIf(count -> count < SAMPLES * 3 / 4);
        return rests.keySet();
    }

    private void locked(Runnable action) {
        instance.engine().enter();
        try {
            action.run();
        } finally {
            instance.engine().exit();
        }
    }

    /** Where the thread that called Init is, and every thread that is in MPI. */
    private Map<Thread, CallSite> sites(ThreadCensus census) {
        Map<Thread, CallSite> sites = new TreeMap<>(Comparator.comparingLong(Thread::threadId));
        sites.put(initThread, CallSite.of(initThread.getStackTrace()));
        census.stacks().forEach((thread, stack) -> {
            CallSite site = CallSite.of(stack);
            if (!site.call().isEmpty() && !ThreadCensus.isOurs(thread)) {
                sites.put(thread, site);
            }
        });
        return sites;
    }

    private RankState state(Map<Thread, CallSite> sites, Waits waits, RankState.@Nullable Standstill standstill) {
        List<Line> lines = new ArrayList<>();
        List<RankState.Wait> blockers = new ArrayList<>();
        Thread leaver = instance.leaver();
        sites.forEach((thread, site) -> {
            if (thread.equals(leaver)) {
                lines.add(Line.of("is exiting with its sessions closed, and waits for the other ranks to exit"));
                blockers.add(new RankState.InFinalize());
                return;
            }
            if (leaver != null && !thread.isAlive()) {
                return;
            }
            Waits.Stuck stuck = waits.of(thread);
            if (stuck == null) {
                lines.add(Line.of(
                        thread.equals(initThread) && !thread.isAlive()
                                ? "thread \"" + thread.getName() + "\" has returned without calling MPI.Finalize()"
                                : nameOf(thread) + describe(site) + (waits.getsOn(thread) ? ", and getting on" : "")));
                if (site.call().equals("Finalize")) {
                    blockers.add(new RankState.InFinalize());
                }
                return;
            }
            lines.add(Line.of(nameOf(thread) + describe(stuck.site())));
            List<Purpose> purposes = stuck.purposes();
            purposes.stream().limit(MOST_PURPOSES).forEach(purpose -> descriptions.addWait(purpose, lines));
            if (purposes.size() > MOST_PURPOSES) {
                lines.add(Line.of("  and for more"));
            }
            RankState.Wait blocker = purposes.size() == 1 ? descriptions.blocker(purposes.getFirst()) : null;
            if (blocker != null) {
                blockers.add(blocker);
            }
        });
        if (closeGuard.holdException()) {
            lines.add(Line.of("an exception has been thrown, and is held up by that call"));
        }
        lines.addAll(descriptions.unmatched());
        Map<String, Integer> collectives = new HashMap<>();
        communicators.all().stream()
                .limit(MOST_COMMUNICATORS)
                .forEach(comm -> collectives.put(descriptions.keyOf(comm), comm.collectiveCalls()));
        return new RankState(lines, sites.size() == 1 ? blockers : List.of(), collectives, standstill);
    }

    private String nameOf(Thread thread) {
        return thread.equals(initThread) ? "" : "thread \"" + thread.getName() + "\" ";
    }

    private static String describe(CallSite site) {
        return site.call().isEmpty() ? "outside MPI, at " + site.caller() : "in " + site;
    }
}
