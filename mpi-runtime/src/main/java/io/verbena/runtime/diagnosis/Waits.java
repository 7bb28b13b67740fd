package io.verbena.runtime.diagnosis;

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
import org.jspecify.annotations.Nullable;

/**
 * Finds what threads are stuck on. It first gathers what they wait for; after {@link #stopGathering} it only watches for
 * signs of life. What is then still unfinished has been so all along. Use with the progress token held.
 */
final class Waits implements WaitWatcher {
    private static final int MOST_A_THREAD = 64;

    private final Map<Thread, Waiter> waiters = new LinkedHashMap<>();
    private boolean gathering = true;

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
    }

    void stopGathering() {
        gathering = false;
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
