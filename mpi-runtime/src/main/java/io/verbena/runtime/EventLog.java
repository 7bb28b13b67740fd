package io.verbena.runtime;

import io.verbena.runtime.comm.CommCore;
import io.verbena.runtime.comm.Communicators;
import io.verbena.runtime.instance.Instance;
import io.verbena.runtime.instance.InstanceDeclarations;
import io.verbena.runtime.progress.CallObserver;
import io.verbena.runtime.progress.CallSite;
import io.verbena.spi.job.Peer;
import io.verbena.spi.pml.Envelope;
import io.verbena.spi.pml.PmlObserver;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Collects the events of MPI_T that somebody listens for. Many happen in the middle of a poll, where no code of the
 * application's may run, so all wait in a queue until one of its calls is about to return. Nothing is hooked into the message
 * path while there is no listener.
 */
public final class EventLog {
    /** Called with the progress token held, where it may call MPI. */
    public interface Listener {
        /** The time is that of {@link System#nanoTime}. */
        void onEvent(long time, List<Object> values);

        /** So many events found the queue full. */
        void onDropped(long count);
    }

    private record Entry(Subscription to, long time, List<Object> values) {}

    private final Instance instance;
    private final int capacity;
    private final List<Subscription> subscriptions = new ArrayList<>();
    private final ArrayDeque<Entry> queue = new ArrayDeque<>();
    private @Nullable Visits visits;

    /** The thread whose listeners are running. One that waits in MPI lets other threads in. */
    private @Nullable Thread deliverer;

    EventLog(Instance instance) {
        this.instance = instance;
        capacity = instance.context().settings().get(InstanceDeclarations.EVENT_QUEUE);
    }

    /** Those that can happen in this process. */
    public List<EventKind> kinds() {
        return Stream.of(EventKind.values())
                .filter(kind -> !kind.isOfOb1() || instance.pmlName().equals("ob1"))
                .toList();
    }

    /** Any thread may call. */
    public Subscription subscribe(EventKind kind, Listener listener) {
        Subscription subscription = new Subscription(kind, listener);
        instance.engine().enter();
        try {
            subscriptions.add(subscription);
            adjustHooks();
        } finally {
            instance.engine().exit();
        }
        return subscription;
    }

    void noteCommunicator(EventKind kind, CommCore comm) {
        note(kind, idOf(comm), (long) comm.rank(), (long) comm.size());
    }

    private static long idOf(CommCore comm) {
        return comm.context(CommCore.POINT_TO_POINT);
    }

    private void adjustHooks() {
        if (visits == null && !subscriptions.isEmpty()) {
            visits = new Visits();
            instance.engine().observeCalls(visits);
        } else if (visits != null && subscriptions.isEmpty()) {
            instance.engine().stopObserving(visits);
            visits = null;
        }
        instance.pml().observe(isWanted(EventKind.UNEXPECTED) || isWanted(EventKind.THROTTLED) ? new Arrivals() : null);
    }

    private boolean isWanted(EventKind kind) {
        for (Subscription subscription : subscriptions) {
            if (subscription.kind == kind) {
                return true;
            }
        }
        return false;
    }

    private void note(EventKind kind, Object... values) {
        long time = System.nanoTime();
        for (Subscription subscription : subscriptions) {
            if (subscription.kind == kind && queue.size() < capacity) {
                queue.add(new Entry(subscription, time, List.of(values)));
            } else if (subscription.kind == kind) {
                subscription.dropped++;
            }
        }
    }

    /** What the listeners themselves cause waits for the next call, so that this ends. */
    private void deliver() {
        if (deliverer != null || queue.isEmpty()) {
            return;
        }
        Thread thread = Thread.currentThread();
        deliverer = thread;
        try {
            for (int left = queue.size(); left > 0; left--) {
                Entry entry = queue.remove();
                if (subscriptions.contains(entry.to())) {
                    entry.to().listener.onEvent(entry.time(), entry.values());
                }
            }
            List.copyOf(subscriptions).forEach(Subscription::reportDrops);
        } catch (RuntimeException e) {
            // The call that is returning has done its work, and must not seem to have failed.
            thread.getUncaughtExceptionHandler().uncaughtException(thread, e);
        } finally {
            deliverer = null;
        }
    }

    /** One listener's interest in one kind. */
    public final class Subscription {
        private final EventKind kind;
        private final Listener listener;
        private long dropped;

        private Subscription(EventKind kind, Listener listener) {
            this.kind = kind;
            this.listener = listener;
        }

        /** Delivers what is waiting, and then nothing more. Any thread may call, also twice. */
        public void cancel() {
            instance.engine().enter();
            try {
                deliver();
                subscriptions.remove(this);
                adjustHooks();
            } finally {
                instance.engine().exit();
            }
        }

        private void reportDrops() {
            long count = dropped;
            dropped = 0;
            if (count > 0) {
                listener.onDropped(count);
            }
        }
    }

    private static final class Visit {
        int depth;
        long start;
    }

    private final class Visits implements CallObserver {
        @SuppressWarnings("ThreadLocalUsage") // Counts from an earlier time of listening would be wrong.
        private final ThreadLocal<Visit> current = ThreadLocal.withInitial(Visit::new);

        @Override
        public void entered() {
            Visit visit = current.get();
            if (visit.depth++ == 0) {
                visit.start = System.nanoTime();
            }
        }

        @Override
        public void leaving() {
            Visit visit = current.get();
            if (visit.depth == 0 || --visit.depth > 0 || Thread.currentThread().equals(deliverer)) {
                return;
            }
            if (isWanted(EventKind.CALL)) {
                long nanos = System.nanoTime() - visit.start;
                CallSite site = CallSite.here();
                if (!site.call().isEmpty()) {
                    note(EventKind.CALL, site.call(), site.caller(), nanos);
                }
            }
            deliver();
        }
    }

    private final class Arrivals implements PmlObserver {
        @Override
        public void unexpected(int context, Envelope message) {
            if (Communicators.isPointToPoint(context)) {
                note(
                        EventKind.UNEXPECTED,
                        (long) context,
                        (long) message.source(),
                        (long) message.tag(),
                        message.bytes());
            }
        }

        @Override
        public void throttled(Peer sender, long bytes) {
            note(EventKind.THROTTLED, sender.isOfOtherJob() ? -1L : sender.rank(), bytes);
        }
    }
}
