package io.verbena.runtime.diagnosis;

import io.verbena.runtime.comm.Communicators;
import io.verbena.runtime.progress.CallSite;
import io.verbena.runtime.progress.ProgressEngine;
import io.verbena.runtime.session.Session;
import io.verbena.spi.progress.Purpose;
import io.verbena.spi.report.RankState;
import io.verbena.spi.report.RankState.Line;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** One look at where this rank is. */
final class Examination {
    private static final Duration GATHERING = Duration.ofMillis(150);
    private static final Duration WATCHING = Duration.ofMillis(250);

    /** A thread may hold the progress token for good, in a user's operation or a file system that hangs. */
    private static final Duration PATIENCE = Duration.ofMillis(2500);

    private static final int MOST_PURPOSES = 8;
    private static final int MOST_COMMUNICATORS = 1000;

    private final Session session;
    private final Communicators communicators;
    private final Thread initThread;
    private final Wording wording;
    private volatile @Nullable RankState found;

    Examination(Session session, Communicators communicators, Thread initThread) {
        this.session = session;
        this.communicators = communicators;
        this.initThread = initThread;
        wording = new Wording(session, communicators);
    }

    RankState run() {
        try {
            Thread.ofPlatform()
                    .daemon()
                    .name("verbena-examination")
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
        sites().forEach((thread, site) -> lines.add(Line.of(nameOf(thread) + describe(site))));
        return new RankState(lines, List.of(), Map.of());
    }

    private void watch() {
        Waits waits = new Waits();
        ProgressEngine engine = session.engine();
        locked(() -> engine.watchWaits(waits));
        LockSupport.parkNanos(GATHERING.toNanos());
        locked(waits::stopGathering);
        LockSupport.parkNanos(WATCHING.toNanos());
        // Taken before the token, which a thread that calls MPI would otherwise be seen waiting for.
        Map<Thread, CallSite> sites = sites();
        locked(() -> {
            engine.watchWaits(null);
            for (Thread thread : waits.threads()) {
                sites.putIfAbsent(thread, CallSite.of(thread.getStackTrace()));
            }
            if (Session.current() != null) {
                session.reportProfile();
                found = state(sites, waits);
            }
        });
    }

    private void locked(Runnable action) {
        session.engine().enter();
        try {
            action.run();
        } finally {
            session.engine().exit();
        }
    }

    /** Where the thread that called Init is, and every thread that is in MPI. */
    private Map<Thread, CallSite> sites() {
        Map<Thread, CallSite> sites = new TreeMap<>(Comparator.comparingLong(Thread::threadId));
        sites.put(initThread, CallSite.of(initThread.getStackTrace()));
        Thread.getAllStackTraces().forEach((thread, stack) -> {
            CallSite site = CallSite.of(stack);
            if (!site.call().isEmpty() && !thread.getName().startsWith("verbena-")) {
                sites.put(thread, site);
            }
        });
        return sites;
    }

    private RankState state(Map<Thread, CallSite> sites, Waits waits) {
        List<Line> lines = new ArrayList<>();
        List<RankState.Wait> blockers = new ArrayList<>();
        sites.forEach((thread, site) -> {
            Waits.Stuck stuck = waits.of(thread);
            if (stuck == null) {
                boolean moves = waits.threads().contains(thread);
                lines.add(Line.of(nameOf(thread) + describe(site) + (moves ? ", and getting on" : "")));
                if (site.call().equals("Finalize")) {
                    blockers.add(new RankState.InFinalize());
                }
                return;
            }
            lines.add(Line.of(nameOf(thread) + describe(stuck.site())));
            List<Purpose> purposes = stuck.purposes();
            purposes.stream().limit(MOST_PURPOSES).forEach(purpose -> wording.addWait(purpose, lines));
            if (purposes.size() > MOST_PURPOSES) {
                lines.add(Line.of("  and for more"));
            }
            RankState.Wait blocker = purposes.size() == 1 ? wording.blocker(purposes.getFirst()) : null;
            if (blocker != null) {
                blockers.add(blocker);
            }
        });
        lines.addAll(wording.unmatched());
        Map<String, Integer> collectives = new HashMap<>();
        communicators.all().stream()
                .limit(MOST_COMMUNICATORS)
                .forEach(comm -> collectives.put(wording.keyOf(comm), comm.collectives()));
        return new RankState(lines, sites.size() == 1 ? blockers : List.of(), collectives);
    }

    private String nameOf(Thread thread) {
        return thread.equals(initThread) ? "" : "thread \"" + thread.getName() + "\" ";
    }

    private static String describe(CallSite site) {
        return site.call().isEmpty() ? "outside MPI, at " + site.caller() : "in " + site;
    }
}
