package io.verbena;

import io.verbena.platform.jit.Cold;
import io.verbena.platform.jit.Hot;
import io.verbena.platform.jit.Inline;
import io.verbena.platform.memory.Memory;
import io.verbena.platform.memory.MemoryCache;
import io.verbena.runtime.error.MpiError;
import io.verbena.runtime.value.Arrival;
import io.verbena.runtime.value.Parcel;
import io.verbena.runtime.value.ValueKind;
import io.verbena.runtime.value.ValueMessages;
import io.verbena.spi.progress.Operation;
import io.verbena.spi.progress.Outcome;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import mpi.MPI;
import org.jspecify.annotations.Nullable;

/** The point-to-point calls of a {@link Communicator}, which all have one tag. */
@Hot(onFirstUse = true)
final class Transfers {
    private final Binding binding;
    private final ValueMessages messages;
    private final Parcels parcels;
    final int tag;

    Transfers(Binding binding, Parcels parcels, int tag) {
        this.binding = binding;
        this.parcels = parcels;
        this.tag = tag;
        messages = binding.messages;
    }

    @Hot(apart = true)
    void send(ValueKind kind, long bits, int to) {
        binding.enter();
        try {
            messages.finishSend(messages.startSend(kind, bits, to, tag));
        } catch (MpiError e) {
            throw CommunicationException.of(e);
        } finally {
            binding.exit();
        }
    }

    @Hot(apart = true)
    void send(@Nullable Object value, int to) {
        binding.enter();
        try {
            messages.finishSend(startSend(value, to, true));
        } catch (MpiError e) {
            throw CommunicationException.of(e);
        } finally {
            binding.exit();
        }
    }

    @Hot(apart = true)
    long receive(ValueKind kind, int from) {
        binding.enter();
        try {
            Arrival arrival = messages.finish(messages.startReceive(kind, null, 1, from, tag, 0, true));
            check(arrival, kind, 1);
            return arrival.bits();
        } catch (MpiError e) {
            throw CommunicationException.of(e);
        } finally {
            binding.exit();
        }
    }

    /** Sends a value, unless {@code to} is no rank, and receives one at the same time. */
    @Hot(apart = true)
    <T> Received<T> exchange(@Nullable Object value, int to, Class<T> type, int from) {
        Objects.requireNonNull(type, "type");
        binding.enter();
        try {
            Operation send = to == Communicator.NO_RANK ? null : startSendBeside(value, to, from, null);
            try {
                if (from == Communicator.NO_RANK) {
                    return nothing();
                }
                return open(messages.finish(messages.startReceive(null, null, 0, from, tag, 0, true)), type);
            } finally {
                messages.finishSend(send);
            }
        } catch (MpiError e) {
            throw CommunicationException.of(e);
        } finally {
            binding.exit();
        }
    }

    /** The same, into a buffer. */
    @Hot(apart = true)
    long exchangeInto(@Nullable Object value, int to, Object buffer, int from) {
        binding.enter();
        try {
            ValueKind kind = NumberBuffers.requireKind(buffer);
            long capacity = NumberBuffers.countOf(buffer);
            Operation send = to == Communicator.NO_RANK ? null : startSendBeside(value, to, from, buffer);
            try {
                if (from == Communicator.NO_RANK) {
                    return 0;
                }
                Arrival arrival = messages.finish(
                        messages.startReceive(kind, NumberBuffers.dataOf(buffer), capacity, from, tag, 0, true));
                check(arrival, kind, capacity);
                return arrival.count();
            } finally {
                messages.finishSend(send);
            }
        } catch (MpiError e) {
            throw CommunicationException.of(e);
        } finally {
            binding.exit();
        }
    }

    CompletableFuture<@Nullable Void> sendAsync(@Nullable Object value, int to) {
        return binding.<CompletableFuture<@Nullable Void>>call(() -> {
            Operation send = startSend(value, to, false);
            if (send == null) {
                return CompletableFuture.<@Nullable Void>completedFuture(null);
            }
            return this.<@Nullable Void>watch(send, () -> null, false);
        });
    }

    <T> CompletableFuture<T> receiveAsync(Class<T> type, int from) {
        Objects.requireNonNull(type, "type");
        return binding.call(() -> {
            if (from == Communicator.NO_RANK) {
                return CompletableFuture.completedFuture(Transfers.<T>nothing().value());
            }
            Arrival arrival = messages.startReceive(null, null, 0, from, tag, 0, false);
            return watch(arrival, () -> open(arrival, type).value(), true);
        });
    }

    CompletableFuture<Long> receiveIntoAsync(Object buffer, int from) {
        return binding.call(() -> {
            ValueKind kind = NumberBuffers.requireKind(buffer);
            long capacity = NumberBuffers.countOf(buffer);
            if (from == Communicator.NO_RANK) {
                return CompletableFuture.completedFuture(0L);
            }
            Arrival arrival = messages.startReceive(kind, NumberBuffers.dataOf(buffer), capacity, from, tag, 0, false);
            Supplier<Long> count = () -> {
                check(arrival, kind, capacity);
                return arrival.count();
            };
            return watch(arrival, count, true);
        });
    }

    @Inline
    private @Nullable Operation startSend(@Nullable Object value, int to, boolean blocking) {
        ValueKind kind = NumberBuffers.kindOf(value);
        return kind != null && value != null
                ? messages.startSend(
                        kind, NumberBuffers.dataOf(value), NumberBuffers.countOf(value), to, tag, 0, blocking)
                : startPackedSend(value, to);
    }

    /** What cannot be sent goes as a failure, so that the receiver does not wait for it. */
    @Hot(apart = true)
    private @Nullable Operation startPackedSend(@Nullable Object value, int to) {
        messages.checkRank(to);
        Parcel parcel;
        try {
            parcel = parcels.packToSendNow(value);
        } catch (MpiError e) {
            Operation notice = startSend(parcels.failure(e), to);
            if (notice != null) {
                messages.requests().free(notice);
            }
            throw e;
        }
        return startSend(parcel, to);
    }

    private @Nullable Operation startSend(Parcel parcel, int to) {
        return messages.startSend(parcel.kind(), parcel.data(), parcel.count(), to, tag, 0, false);
    }

    /** No byte may leave if the receive is going to be refused, nor be overwritten by it before it has left. */
    @Hot
    private @Nullable Operation startSendBeside(@Nullable Object value, int to, int from, @Nullable Object buffer) {
        if (from < Communicator.NO_RANK || from >= binding.size) {
            messages.checkRank(from);
        }
        if (buffer != null) {
            messages.checkReceived(
                    NumberBuffers.requireKind(buffer), NumberBuffers.dataOf(buffer), NumberBuffers.countOf(buffer));
        }
        ValueKind kind = NumberBuffers.kindOf(value);
        if (kind == null || value == null) {
            return startPackedSend(value, to);
        }
        Object data = NumberBuffers.dataOf(value);
        long count = NumberBuffers.countOf(value);
        return buffer != null && messages.isReadLater(kind, count) && mayOverlap(data, count * kind.width, buffer)
                ? messages.startCopiedSend(kind, data, count, to, tag)
                : messages.startSend(kind, data, count, to, tag, 0, true);
    }

    @Hot
    private static boolean mayOverlap(Object sent, long bytes, Object buffer) {
        long room = NumberBuffers.countOf(buffer) * NumberBuffers.requireKind(buffer).width;
        Memory source = MemoryCache.plain(sent, bytes, 0, false, true);
        Memory target = MemoryCache.plain(NumberBuffers.dataOf(buffer), room, 0, false, true);
        return source == null || target == null || source.overlaps(bytes, target, room);
    }

    @Inline
    private void check(Arrival arrival, ValueKind wanted, long capacity) {
        Parcel other = arrival.takeParcel();
        if (other != null) {
            throw parcels.unwanted(other, wanted, capacity, arrival.source());
        }
    }

    @Inline
    @SuppressWarnings({"unchecked", "NullAway"}) // The class has been checked, and null arrives only where it is sent.
    private <T> Received<T> open(Arrival arrival, Class<T> type) {
        int source = arrival.source();
        return new Received<>((T) parcels.open(Objects.requireNonNull(arrival.takeParcel()), type, source), source);
    }

    @Cold
    @SuppressWarnings("NullAway") // As the calls that take NO_RANK say.
    private static <T> Received<T> nothing() {
        return new Received<>(null, Communicator.NO_RANK);
    }

    /** The result is read with the progress token held, once the operation has been concluded. */
    @SuppressWarnings("FutureReturnValueIgnored")
    private <R extends @Nullable Object> CompletableFuture<R> watch(
            Operation operation, Supplier<R> result, boolean cancellable) {
        CompletableFuture<Optional<R>> watched = messages.requests()
                .watch(
                        operation,
                        () -> {
                            try {
                                boolean cancelled = operation.outcome() == Outcome.CANCELLED;
                                messages.requests().conclude(operation);
                                return cancelled ? null : Optional.ofNullable(result.get());
                            } catch (MpiError e) {
                                throw CommunicationException.of(e);
                            }
                        },
                        () -> new CommunicationException(
                                "the process has left its job before the call was done", MPI.ERR_PENDING, null));
        CompletableFuture<R> future = new CompletableFuture<>() {
            @Override
            public boolean cancel(boolean mayInterruptIfRunning) {
                return cancellable && watched.cancel(mayInterruptIfRunning) && super.cancel(mayInterruptIfRunning);
            }
        };
        watched.whenComplete((value, failure) -> {
            if (failure != null) {
                future.completeExceptionally(failure);
            } else {
                future.complete(value.orElse(null));
            }
        });
        return future;
    }
}
