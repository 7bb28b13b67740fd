package io.verbena.runtime.diagnosis;

import io.verbena.runtime.progress.CallObserver;
import io.verbena.runtime.progress.CallSite;
import io.verbena.runtime.progress.WaitWatcher;
import io.verbena.spi.progress.Operation;
import io.verbena.spi.progress.Purpose;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Finds what threads are stuck on. It first gathers what they wait for; after {@link #stopGathering} it only watches for
 * signs of life. What is then still unfinished has been so all along. Use with the progress token held.
 */
final class Waits implements WaitWatcher, CallObserver {
    private static final int MOST_A_THREAD = 64;

    /** A loop that stays out of MPI for longer between two tests has work of its own. */
    private static final long LONGEST_IDLE_GAP_NANOS = 20_000;

    private final Map<Thread, Waiter> waiters = new LinkedHashMap<>();
    private boolean gathering = true;
    private long watchedSince;

    /** A thread that has stood still in a call, or has kept repeating one in vain. */
    record Stuck(CallSite site, List<Purpose> purposes) {}

    private record Use(Operation operation, int number) {
        boolean isUnfinished() {
            return operation.uses() == number && !operation.isDone();
        }
    }

    private static final class Waiter {
        final CallSite site = CallSite.here();
        final Set<Use> operations = new LinkedHashSet<>();
        final Set<Purpose> probes = new LinkedHashSet<>();
        boolean foundMessage;
        boolean stillLooks;
        boolean sleeps;
        boolean tests;
        long enteredAt;

        /** When it left its last vain test, or 0 during one. Any other call counts as time outside. */
        long leftAt;

        long nanosOutside;
        long gaps;
    }

    void stopGathering() {
        gathering = false;
        watchedSince = System.nanoTime();
    }

    @Override
    public void polledInVain(boolean blocking) {
        Waiter waiter = waiter();
        waiter.sleeps |= blocking;
        waiter.tests |= !blocking;
        if (waiter.leftAt != 0) {
            waiter.nanosOutside += Math.max(0, waiter.enteredAt - waiter.leftAt);
            waiter.gaps++;
            waiter.leftAt = 0;
        }
    }

    @Override
    public void entered() {
        long now = System.nanoTime();
        Waiter waiter = waiters.get(Thread.currentThread());
        if (waiter != null) {
            waiter.enteredAt = now;
        }
    }

    @Override
    public void leaving() {
        Waiter waiter = waiters.get(Thread.currentThread());
        if (waiter != null && waiter.leftAt == 0) {
            waiter.leftAt = System.nanoTime();
        }
    }

    @Override
    public void waitsFor(Operation operation) {
        Waiter waiter = waiter();
        if (gathering && waiter.operations.size() < MOST_A_THREAD) {
            waiter.operations.add(new Use(operation, operation.uses()));
        }
    }

    @Override
    public void probed(int context, int source, int tag, boolean found) {
        Waiter waiter = waiter();
        waiter.foundMessage |= found;
        if (gathering && waiter.probes.size() < MOST_A_THREAD) {
            waiter.probes.add(new Purpose(Purpose.Kind.RECEIVE, context, source, tag));
        }
    }

    private Waiter waiter() {
        Waiter waiter = waiters.computeIfAbsent(Thread.currentThread(), _ -> new Waiter());
        waiter.stillLooks = !gathering;
        return waiter;
    }

    /** Every thread that has waited at all. */
    Set<Thread> threads() {
        return waiters.keySet();
    }

    /** The threads that have tested or probed in vain. */
    List<Thread> testers() {
        return waiters.keySet().stream()
                .filter(thread -> has(thread, waiter -> waiter.tests))
                .toList();
    }

    /** Whether the thread has slept in a blocking call, and still does. */
    boolean isBlocked(Thread thread) {
        return has(thread, waiter -> waiter.stillLooks && waiter.sleeps && !waiter.tests) && !getsOn(thread);
    }

    /** Whether the thread keeps testing in vain, and does next to nothing else unless it is known to {@code rest}. */
    boolean onlyTests(Thread thread, boolean rest) {
        long now = System.nanoTime();
        return !getsOn(thread)
                && has(thread, waiter -> {
                    long outside = waiter.nanosOutside + (waiter.leftAt == 0 ? 0 : now - waiter.leftAt);
                    return waiter.tests
                            && waiter.stillLooks
                            && (rest
                                    || outside
                                            < Math.min((now - watchedSince) / 2, waiter.gaps * LONGEST_IDLE_GAP_NANOS));
                });
    }

    /** Whether the thread has waited for certain things, and has got one or has left off. */
    boolean getsOn(Thread thread) {
        return has(thread, waiter -> !waiter.operations.isEmpty() || !waiter.probes.isEmpty()) && of(thread) == null;
    }

    private boolean has(Thread thread, Predicate<Waiter> property) {
        Waiter waiter = waiters.get(thread);
        return waiter != null && property.test(waiter);
    }

    /** Null for a thread that has not waited, or has got something of what it waited for. */
    @Nullable
    Stuck of(Thread thread) {
        Waiter waiter = waiters.get(thread);
        if (waiter == null || !waiter.stillLooks || waiter.foundMessage) {
            return null;
        }
        List<Purpose> purposes = new ArrayList<>(waiter.probes);
        for (Use use : waiter.operations) {
            if (!use.isUnfinished()) {
                return null;
            }
            purposes.add(use.operation().purpose());
        }
        return purposes.isEmpty() ? null : new Stuck(waiter.site, purposes);
    }
}
