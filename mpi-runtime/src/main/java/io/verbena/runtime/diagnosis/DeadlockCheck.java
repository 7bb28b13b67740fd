package io.verbena.runtime.diagnosis;

import io.verbena.platform.linux.ProcFs;
import io.verbena.platform.linux.TcpTables;
import io.verbena.platform.report.RankState.Standstill;
import io.verbena.runtime.comm.CommCore;
import io.verbena.runtime.comm.CommGroup;
import io.verbena.runtime.comm.Communicators;
import io.verbena.runtime.instance.Instance;
import io.verbena.runtime.progress.CallSite;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Judges whether a rank in which no message moves is only waiting, and for good. Use with the progress token held. */
final class DeadlockCheck {
    private static final String FUTURES = ThreadCensus.OURS + "futures";
    private static final String LIFELINE = ThreadCensus.OURS + "lifeline";

    private final Instance instance;
    private final Communicators communicators;
    private final Thread initThread;
    private final ThreadCensus census;

    DeadlockCheck(Instance instance, Communicators communicators, Thread initThread, ThreadCensus census) {
        this.instance = instance;
        this.communicators = communicators;
        this.initThread = initThread;
        this.census = census;
    }

    /**
     * Returns null if the rank is at work, or something of its own is under way.
     *
     * @param resting the threads that sleep or yield between their tests
     */
    @Nullable
    Standstill judge(Waits waits, Set<Thread> resting, boolean holdsException) {
        List<Thread> waiting = waits.threads().stream()
                .filter(thread -> !thread.getName().equals(FUTURES))
                .toList();
        if (!waiting.stream()
                .allMatch(thread -> waits.isBlocked(thread) || waits.onlyTests(thread, resting.contains(thread)))) {
            return null;
        }
        List<Thread> others = census.applications().stream()
                .filter(thread -> !waiting.contains(thread))
                .toList();
        if ((waiting.isEmpty() && initThread.isAlive() && !awaitsFuture())
                || others.stream().anyMatch(thread -> isAtWork(thread, waiting.isEmpty()))
                || isUnderWay()) {
            return null;
        }
        Set<Long> ids = waiting.stream().map(Thread::threadId).collect(Collectors.toSet());
        List<VirtualThreads.Entry> virtual = census.virtual().stream()
                .filter(entry -> !ids.contains(entry.id()) && !entry.name().equals(LIFELINE))
                .toList();
        if (virtual.stream().anyMatch(VirtualThreads.Entry::runs)) {
            return null;
        }
        String doubt = waits.testers().isEmpty() ? doubt(others, virtual) : "loops on a test or a probe";
        return new Standstill(instance.engine().moves(), doubt, holdsException);
    }

    private boolean awaitsFuture() {
        return !census.named(FUTURES).isEmpty()
                && census.isIn(initThread, "java.util.concurrent.CompletableFuture", "waitingGet");
    }

    /** Beside a thread that waits in MPI, one that sleeps or reads is taken for a bystander, unless it is the main one. */
    private boolean isAtWork(Thread thread, boolean nobodyWaits) {
        return census.computes(thread)
                || !CallSite.of(census.stackOf(thread)).call().isEmpty()
                || (census.sleeps(thread) && (nobodyWaits || thread.equals(initThread)))
                || (thread.equals(initThread) && thread.getState() == Thread.State.RUNNABLE);
    }

    /** A file access, a connection that is being set up, or bytes that the network has yet to deliver. */
    private boolean isUnderWay() {
        return census.named(ThreadCensus.OURS + "io").stream().anyMatch(thread -> !census.isUnemployed(thread))
                || !instance.pml().isFlushed()
                || TcpTables.areSending();
    }

    private String doubt(List<Thread> others, List<VirtualThreads.Entry> virtual) {
        if (!others.isEmpty()) {
            return "has another thread, \"" + others.getFirst().getName() + "\"";
        }
        if (communicators.all().stream().anyMatch(this::reachesOtherJob)) {
            return "is connected to another job";
        }
        if (!virtual.isEmpty()) {
            return virtual.getFirst().name().startsWith(ThreadCensus.OURS)
                    ? "has an open port, or is meeting another job"
                    : "has a virtual thread";
        }
        if (!census.named(FUTURES).isEmpty()) {
            return "has a future pending";
        }
        return isDebugged() ? "runs under a debugger" : "";
    }

    private boolean reachesOtherJob(CommCore comm) {
        int own = instance.context().peers().ownJob().size();
        for (CommGroup side : List.of(comm.local(), comm.remote())) {
            for (int rank = 0; rank < side.group().size(); rank++) {
                if (side.group().peerId(rank) >= own) {
                    return true;
                }
            }
        }
        return false;
    }

    private static boolean isDebugged() {
        try {
            return ProcFs.maps().contains("/libjdwp.so");
        } catch (IOException unknown) {
            return false;
        }
    }
}
