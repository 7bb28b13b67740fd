package io.verbena;

import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import mpi.GeneralizedRequest;
import mpi.Intracomm;
import mpi.MPIException;
import org.jspecify.annotations.Nullable;

/**
 * Runs collectives for futures: one after another on a thread of its own, and on a duplicate of their communicator, so that
 * they cannot meet the application's later calls.
 */
final class BackgroundCollectives {
    private static final long IDLE_SECONDS = 1;

    private final Intracomm duplicate;
    private final CompletableFuture<?> formed;
    private final ThreadPoolExecutor thread = new ThreadPoolExecutor(
            0,
            1,
            IDLE_SECONDS,
            TimeUnit.SECONDS,
            new LinkedBlockingQueue<>(),
            Thread.ofPlatform().daemon().name("verbena-collectives").factory());

    private CompletableFuture<?> last = CompletableFuture.completedFuture(null);

    /** Collective, but waits for no other rank. */
    BackgroundCollectives(Intracomm comm) {
        try {
            duplicate = comm.iDup();
            formed = Objects.requireNonNull(duplicate.getRequest()).toFuture();
        } catch (MPIException e) {
            throw CommunicationException.of(e);
        }
    }

    /** Call with the progress token held, which puts the calls in order. */
    <R extends @Nullable Object> CompletableFuture<R> start(
            Function<? super Communicator, ? extends R> calls, @Nullable Serializer serializer) {
        CompletableFuture<R> ran = CompletableFuture.supplyAsync(
                () -> {
                    formed.join();
                    return calls.apply(new Communicator(Binding.of(duplicate), 0, serializer));
                },
                thread);
        last = ran;
        // What depends on the result may wait for a later collective, and so must not hold up this thread.
        return ran.whenCompleteAsync((_, _) -> {}, Thread::startVirtualThread);
    }

    /** Lets the collectives end first, since other ranks need them. The wait is MPI's, which gives up the progress token. */
    @SuppressWarnings("FutureReturnValueIgnored")
    void free() throws MPIException {
        if (!last.isDone()) {
            GeneralizedRequest ended = new GeneralizedRequest(_ -> {});
            last.whenComplete((_, _) -> {
                try {
                    ended.markDone();
                } catch (MPIException e) {
                    throw CommunicationException.of(e);
                }
            });
            ended.waitFor();
        }
        thread.shutdown();
        duplicate.close();
    }
}
