package io.verbena;

import java.util.Collection;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.Objects;
import java.util.Spliterators;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Consumer;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;

/** The results of one {@code map}. The thread that reads them also submits the inputs, a bounded number ahead. */
final class PoolResults<T extends @Nullable Object, R extends @Nullable Object>
        extends Spliterators.AbstractSpliterator<R> {
    private static final int LEAST_AHEAD = 256;
    private static final int AHEAD_PER_WORKER = 8;

    private final PoolDispatcher dispatcher;
    private final PoolScheduler scheduler;
    private final Iterator<? extends T> inputs;
    private final Pool.Mapping<T, R> function;
    private final int ahead;

    /** Oldest first. */
    private final LinkedHashSet<PoolTask<R>> unread = new LinkedHashSet<>();

    /** Null if results keep the order of the inputs. */
    private final @Nullable BlockingQueue<PoolTask<R>> arrived;

    /** The inputs that the pool's progress counts although they have not been submitted. */
    private long announced;

    private boolean closed;

    private record Application<T extends @Nullable Object, R extends @Nullable Object>(
            Pool.Mapping<T, R> function, T input) implements Callable<R> {
        @Override
        public R call() throws Exception {
            return function.apply(input);
        }
    }

    private PoolResults(
            PoolDispatcher dispatcher,
            PoolScheduler scheduler,
            Iterable<? extends T> inputs,
            Pool.Mapping<T, R> function,
            boolean ordered) {
        super(Long.MAX_VALUE, ordered ? ORDERED : 0);
        this.dispatcher = dispatcher;
        this.scheduler = scheduler;
        this.inputs = inputs.iterator();
        this.function = Objects.requireNonNull(function, "function");
        ahead = Math.max(LEAST_AHEAD, AHEAD_PER_WORKER * scheduler.progress().workers());
        arrived = ordered ? null : new LinkedBlockingQueue<>();
        announced = inputs instanceof Collection<?> all ? all.size() : 0;
        scheduler.announce(announced);
    }

    static <T extends @Nullable Object, R extends @Nullable Object> Stream<R> stream(
            PoolDispatcher dispatcher,
            PoolScheduler scheduler,
            Iterable<? extends T> inputs,
            Pool.Mapping<T, R> function,
            boolean ordered) {
        PoolResults<T, R> results = new PoolResults<>(dispatcher, scheduler, inputs, function, ordered);
        return StreamSupport.stream(results, false).onClose(results::close);
    }

    @Override
    public boolean tryAdvance(Consumer<? super R> action) {
        try {
            submitAhead();
            if (unread.isEmpty()) {
                return false;
            }
            PoolTask<R> next = arrived == null ? unread.getFirst() : arrived.take();
            R result = next.get();
            unread.remove(next);
            action.accept(result);
            return true;
        } catch (ExecutionException e) {
            close();
            throw new CompletionException(e.getCause());
        } catch (InterruptedException e) {
            close();
            Thread.currentThread().interrupt();
            throw new CancellationException("the thread was interrupted while it waited for a result of the pool");
        } catch (RuntimeException | Error e) {
            close();
            throw e;
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // They are the tasks themselves, which are kept.
    private void submitAhead() {
        while (!closed && unread.size() < ahead && inputs.hasNext()) {
            PoolTask<R> task = PoolTask.mapping(new Application<T, R>(function, inputs.next()), announced > 0);
            if (arrived != null) {
                task.whenComplete((_, _) -> arrived.add(task));
            }
            dispatcher.submit(task);
            announced = Math.max(0, announced - 1);
            unread.add(task);
        }
    }

    private void close() {
        closed = true;
        scheduler.announce(-announced);
        announced = 0;
        for (PoolTask<R> task : unread.reversed()) {
            task.cancel(true);
        }
        unread.clear();
    }
}
