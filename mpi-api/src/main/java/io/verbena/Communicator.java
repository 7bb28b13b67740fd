package io.verbena;

import io.verbena.platform.jit.Hot;
import io.verbena.runtime.coll.Collective;
import io.verbena.runtime.value.ValueKind;
import io.verbena.runtime.value.ValueMessages;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import mpi.Comm;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import org.jspecify.annotations.Nullable;

/**
 * Ranks that exchange values: scalars, primitive arrays, {@link Slice}s, memory segments, strings, records, collections and
 * other objects, or null. What arrives is a copy.
 *
 * <p><b>Point-to-point calls.</b> The values from one rank to another arrive in the order in which they were sent. A send of
 * more than about 4 KiB may wait for its receive, so ranks that send to each other at once use {@link #exchange} or
 * {@link #sendAsync}. Any thread may call.
 *
 * <p><b>Collectives</b>, from {@link #barrier} on, must be called by every rank, in the same order and the same form, and by one
 * thread at a time. The <i>root</i> is the one rank that gives or gets everything.
 *
 * <p>The calls whose names end in {@code Into} fill the caller's array, slice or segment, and make no garbage. Every call
 * throws {@link CommunicationException} if it fails.
 */
@Hot(onFirstUse = true)
public sealed class Communicator implements AutoCloseable permits World {
    /** As the rank to receive from: whichever sends first. */
    public static final int ANY_SOURCE = -1;

    /** As a rank, such as the neighbour beyond an edge: nothing is sent to it, and null or no elements come from it at once. */
    public static final int NO_RANK = -2;

    /** As a root, within this package. */
    static final int EVERY_RANK = Integer.MIN_VALUE;

    private final Binding binding;
    private final Parcels parcels;
    private final Transfers transfers;
    private final NumberCollectives numbers;

    Communicator(Binding binding, int tag, @Nullable Serializer serializer) {
        this(binding, tag, new Parcels(binding.messages, binding.rank, serializer));
    }

    private Communicator(Binding binding, int tag, Parcels parcels) {
        this.binding = binding;
        this.parcels = parcels;
        transfers = new Transfers(binding, parcels, tag);
        numbers = new NumberCollectives(binding, parcels);
    }

    /**
     * Returns this API's view of an intracommunicator of package {@code mpi}. Calls of the two may be mixed, but a send meets only
     * a receive of its own package.
     */
    public static Communicator of(Comm comm) {
        if (!(Objects.requireNonNull(comm, "comm") instanceof Intracomm within)) {
            throw new CommunicationException(
                    "an intercommunicator has two groups of ranks; pass the result of its merge()", MPI.ERR_COMM, null);
        }
        return new Communicator(Binding.of(within), 0, (Serializer) null);
    }

    /** Returns the same communicator in package {@code mpi}, which has windows, files, topologies and the rest of MPI. */
    public final Intracomm toComm() {
        return binding.comm;
    }

    /** Returns this process's number, from 0 to {@code size() - 1}. */
    public final int rank() {
        return binding.rank;
    }

    /** Returns the number of ranks. */
    public final int size() {
        return binding.size;
    }

    /** Returns a view whose sends meet only the receives of a view with the same tag, from 0 to 65,535. The first tag is 0. */
    public final Communicator withTag(int tag) {
        if (tag < 0 || tag > ValueMessages.MAX_TAG) {
            throw new CommunicationException(
                    "the tag is " + tag + "; tags run from 0 to " + ValueMessages.MAX_TAG, MPI.ERR_TAG, null);
        }
        return new Communicator(binding, tag, parcels);
    }

    /** Returns a view that gives a serializer of the application's the objects that need one. Their receivers must use it too. */
    public final Communicator withSerializer(Serializer serializer) {
        return new Communicator(binding, transfers.tag, Objects.requireNonNull(serializer, "serializer"));
    }

    final @Nullable Serializer serializer() {
        return parcels.serializer();
    }

    /** Sends a value. The caller may change it as soon as the call returns. If it cannot be sent, the receive fails too. */
    @Hot
    public final void send(@Nullable Object value, int to) {
        transfers.send(value, to);
    }

    /** Sends a {@code boolean}. */
    public final void send(boolean value, int to) {
        transfers.send(ValueKind.BOOLEAN, value ? 1 : 0, to);
    }

    /** Sends a {@code byte}. */
    public final void send(byte value, int to) {
        transfers.send(ValueKind.BYTE, value, to);
    }

    /** Sends a {@code char}. */
    public final void send(char value, int to) {
        transfers.send(ValueKind.CHAR, value, to);
    }

    /** Sends a {@code short}. */
    public final void send(short value, int to) {
        transfers.send(ValueKind.SHORT, value, to);
    }

    /** Sends an {@code int}. */
    @Hot
    public final void send(int value, int to) {
        transfers.send(ValueKind.INT, value, to);
    }

    /** Sends a {@code long}. */
    @Hot
    public final void send(long value, int to) {
        transfers.send(ValueKind.LONG, value, to);
    }

    /** Sends a {@code float}. */
    public final void send(float value, int to) {
        transfers.send(ValueKind.FLOAT, Float.floatToRawIntBits(value), to);
    }

    /** Sends a {@code double}. */
    @Hot
    public final void send(double value, int to) {
        transfers.send(ValueKind.DOUBLE, Double.doubleToRawLongBits(value), to);
    }

    /**
     * Waits for a value, of any length. Returns null only if that was sent, or {@code from} is {@link #NO_RANK}.
     *
     * @param type its class or one above that; a value of another is used up, and the call throws
     */
    @Hot
    public final <T> T receive(Class<T> type, int from) {
        return transfers.exchange(null, NO_RANK, type, from).value();
    }

    /** Like {@link #receive} from {@link #ANY_SOURCE}, and tells who has sent the value. */
    public final <T> Received<T> receiveFromAny(Class<T> type) {
        return transfers.exchange(null, NO_RANK, type, ANY_SOURCE);
    }

    /** Waits for an {@code int}. */
    @Hot
    public final int receiveInt(int from) {
        return (int) transfers.receive(ValueKind.INT, from);
    }

    /** Waits for a {@code long}. */
    @Hot
    public final long receiveLong(int from) {
        return transfers.receive(ValueKind.LONG, from);
    }

    /** Waits for a {@code double}. */
    @Hot
    public final double receiveDouble(int from) {
        return Double.longBitsToDouble(transfers.receive(ValueKind.DOUBLE, from));
    }

    /** Receives into a primitive array, a slice or a segment, and returns the number of elements, which may be fewer than it has. */
    @Hot
    public final long receiveInto(Object buffer, int from) {
        return transfers.exchangeInto(null, NO_RANK, buffer, from);
    }

    /** Sends and {@linkplain #receive receives} at once, so that ranks in a ring do not all wait in their sends. */
    @Hot
    public final <T> T exchange(@Nullable Object value, int to, Class<T> type, int from) {
        return transfers.exchange(value, to, type, from).value();
    }

    /** Sends and {@linkplain #receiveInto receives into a buffer} at once. The buffer may be the value. */
    @Hot
    public final long exchangeInto(@Nullable Object value, int to, Object buffer, int from) {
        return transfers.exchangeInto(value, to, buffer, from);
    }

    /** Starts a {@link #send}. An array, a slice or a segment must stay unchanged until the future is done. */
    public final CompletableFuture<@Nullable Void> sendAsync(@Nullable Object value, int to) {
        return transfers.sendAsync(value, to);
    }

    /** Starts a {@link #receive}. It can be cancelled until a value has met it. */
    public final <T> CompletableFuture<T> receiveAsync(Class<T> type, int from) {
        return transfers.receiveAsync(type, from);
    }

    /** Starts a {@link #receiveInto}. It can be cancelled until a value has met it. */
    public final CompletableFuture<Long> receiveIntoAsync(Object buffer, int from) {
        return transfers.receiveIntoAsync(buffer, from);
    }

    /** Waits until every rank has called it. */
    @Hot
    public final void barrier() {
        numbers.barrier();
    }

    /** Returns the root's value to every rank; to the root, the very object. What the others pass is not read. */
    public final <T> T broadcast(@Nullable T value, int root) {
        return broadcast(value, Object.class, root);
    }

    /** Like {@link #broadcast(Object, int)}, and checks the value's class as {@link #receive} does. */
    @Hot
    public final <T> T broadcast(@Nullable T value, Class<? super T> type, int root) {
        return new ParcelCall(binding, parcels).broadcast(value, type, root);
    }

    /** Returns the root's {@code int} to every rank. */
    @Hot
    public final int broadcast(int value, int root) {
        return (int) numbers.broadcast(ValueKind.INT, value, root);
    }

    /** Returns the root's {@code long} to every rank. */
    public final long broadcast(long value, int root) {
        return numbers.broadcast(ValueKind.LONG, value, root);
    }

    /** Returns the root's {@code float} to every rank. */
    public final float broadcast(float value, int root) {
        return Float.intBitsToFloat((int) numbers.broadcast(ValueKind.FLOAT, Float.floatToRawIntBits(value), root));
    }

    /** Returns the root's {@code double} to every rank. */
    @Hot
    public final double broadcast(double value, int root) {
        return Double.longBitsToDouble(numbers.broadcast(ValueKind.DOUBLE, Double.doubleToRawLongBits(value), root));
    }

    /** Copies the root's array, slice or segment into those of the other ranks, which must be as long. */
    @Hot
    public final void broadcastInto(Object buffer, int root) {
        numbers.broadcastInto(buffer, root);
    }

    /** Returns to the root every rank's value, in their order, and to the others an empty list. */
    public final <T> List<T> gather(T value, int root) {
        return collectively(call -> call.gather(value, root));
    }

    /** Returns to every rank every rank's value, in their order. */
    public final <T> List<T> allGather(T value) {
        return gather(value, EVERY_RANK);
    }

    /** Returns to each rank its element of the root's list, which has one for each. What the others pass is not read. */
    public final <T> T scatter(@Nullable List<? extends T> values, int root) {
        return collectively(call -> call.scatter(values, root));
    }

    /** Sends each rank its element of the list, and returns what each has sent to this one. */
    public final <T> List<T> allToAll(List<? extends T> values) {
        return collectively(call -> call.allToAll(values));
    }

    /**
     * Divides the root's primitive array, segment or list among the ranks, and returns this rank's part. The first ranks get
     * one element more where they do not come out even. What the others pass is not read.
     */
    public final <A> A partition(@Nullable A whole, int root) {
        return collectively(call -> call.partition(whole, root));
    }

    /** Returns to the root the ranks' primitive arrays, segments or lists, of any lengths, joined in their order. */
    public final <A> Optional<A> concatenate(A part, int root) {
        return collectively(call -> Optional.ofNullable(call.<A>concatenate(part, root)));
    }

    /** Like {@link #concatenate}, to every rank. */
    public final <A> A allConcatenate(A part) {
        return concatenate(part, EVERY_RANK).orElseThrow();
    }

    /** Puts the ranks' equally long parts one after another in the root's {@code all}. That of the others is not read. */
    public final void gatherInto(Object part, @Nullable Object all, int root) {
        numbers.move(Collective.GATHER, part, all, root);
    }

    /** Like {@link #gatherInto}, to every rank. */
    @Hot
    public final void allGatherInto(Object part, Object all) {
        numbers.move(Collective.ALLGATHER, part, all, 0);
    }

    /** The reverse of {@link #gatherInto}. */
    public final void scatterInto(@Nullable Object all, Object part, int root) {
        numbers.move(Collective.SCATTER, part, all, root);
    }

    /** Sends each rank its equal part of {@code sent}, and puts what each sends at its place in {@code received}. */
    public final void allToAllInto(Object sent, Object received) {
        numbers.move(Collective.ALLTOALL, sent, received, 0);
    }

    /** Returns the values of this rank's neighbours in the topology of {@link #toComm()}; null for one beyond an edge. */
    public final <T> List<T> neighborAllGather(T value) {
        return collectively(call -> call.neighborAllGather(value));
    }

    /** Like {@link #neighborAllGather}, with a value of its own for each neighbour. */
    public final <T> List<T> neighborAllToAll(List<? extends T> values) {
        return collectively(call -> call.neighborAllToAll(values));
    }

    /** Combines the ranks' {@code int}s, and returns the same result to each. */
    @Hot
    public final int allReduce(int value, Reduction reduction) {
        int[] operand = numbers.anInt;
        operand[0] = value;
        numbers.allReduce(ValueKind.INT, operand, reduction);
        return operand[0];
    }

    /** Combines the ranks' {@code long}s, and returns the same result to each. */
    @Hot
    public final long allReduce(long value, Reduction reduction) {
        long[] operand = numbers.aLong;
        operand[0] = value;
        numbers.allReduce(ValueKind.LONG, operand, reduction);
        return operand[0];
    }

    /** Combines the ranks' {@code float}s, and returns the same result to each. */
    @Hot
    public final float allReduce(float value, Reduction reduction) {
        float[] operand = numbers.aFloat;
        operand[0] = value;
        numbers.allReduce(ValueKind.FLOAT, operand, reduction);
        return operand[0];
    }

    /** Combines the ranks' {@code double}s, and returns the same result to each. */
    @Hot
    public final double allReduce(double value, Reduction reduction) {
        double[] operand = numbers.aDouble;
        operand[0] = value;
        numbers.allReduce(ValueKind.DOUBLE, operand, reduction);
        return operand[0];
    }

    /** Combines the ranks' boxed scalars, or their equally long primitive arrays into a new one, for every rank. */
    public final <T> T allReduce(T value, Reduction reduction) {
        return reduce(Collective.ALLREDUCE, value, reduction, 0);
    }

    /**
     * Combines the ranks' values in their order, and returns the same result to each.
     *
     * @param combine must be associative, and must not communicate; it gets copies, and may change and return either
     */
    public final <T> T allReduce(T value, BinaryOperator<T> combine) {
        return collectively(call -> call.allReduce(value, combine));
    }

    /** Combines the ranks' arrays or slices element by element, into every rank's {@code result}, which may be {@code values}. */
    @Hot
    public final void allReduceInto(Object values, Object result, Reduction reduction) {
        numbers.reduceInto(Collective.ALLREDUCE, values, result, reduction, 0);
    }

    /** Like {@link #allReduce(Object, Reduction)}, for the root alone. */
    public final <T> Optional<T> reduce(T value, Reduction reduction, int root) {
        return Optional.ofNullable(reduce(Collective.REDUCE, value, reduction, root));
    }

    /** Like {@link #allReduce(Object, BinaryOperator)}, for the root alone. */
    public final <T> Optional<T> reduce(T value, BinaryOperator<T> combine, int root) {
        return collectively(call -> Optional.ofNullable(call.reduce(value, combine, root)));
    }

    /** Like {@link #allReduceInto}, for the root alone. The {@code result} of the others is not read. */
    public final void reduceInto(Object values, @Nullable Object result, Reduction reduction, int root) {
        numbers.reduceInto(Collective.REDUCE, values, result, reduction, root);
    }

    /** Combines the ranks' primitive arrays, and returns this rank's {@linkplain #partition part} of the result. */
    public final <A> A reduceScatter(A values, Reduction reduction) {
        return reduce(Collective.REDUCE_SCATTER, values, reduction, 0);
    }

    /** Combines the elements that the ranks' lists have for this rank, in their order. */
    public final <T> T reduceScatter(List<? extends T> values, BinaryOperator<T> combine) {
        List<T> parts = allToAll(values);
        return parts.subList(1, parts.size()).stream().reduce(parts.getFirst(), combine);
    }

    /** Combines the scalars or the primitive arrays of the ranks up to and including this one. */
    public final <T> T scan(T value, Reduction reduction) {
        return reduce(Collective.SCAN, value, reduction, 0);
    }

    /** Combines the values of the ranks up to and including this one. */
    public final <T> T scan(T value, BinaryOperator<T> combine) {
        return collectively(call -> call.scan(value, combine, false));
    }

    /** Combines the scalars or the primitive arrays of the ranks before this one. Rank 0 gets the identity, such as 0 for a sum. */
    public final <T> T exclusiveScan(T value, Reduction reduction) {
        return reduce(Collective.EXSCAN, value, reduction, 0);
    }

    /** Combines the values of the ranks before this one. Rank 0 gets {@code identity}. */
    public final <T> T exclusiveScan(T value, T identity, BinaryOperator<T> combine) {
        T before = collectively(call -> call.scan(value, combine, true));
        return rank() == 0 ? identity : before;
    }

    /**
     * Starts any collectives, as in {@code async(ranks -> ranks.scan(x, SUM))}, and waits for no other rank. They run on another
     * thread, after those that were started before. What they read must stay unchanged until the future is done.
     *
     * @param collectives makes its calls on the communicator that it is given, and on no other
     */
    public final <R extends @Nullable Object> CompletableFuture<R> async(
            Function<? super Communicator, ? extends R> collectives) {
        Objects.requireNonNull(collectives, "collectives");
        return binding.call(() -> binding.background().start(collectives, serializer()));
    }

    /** Starts a {@link #barrier}, by {@link #async}. */
    public final CompletableFuture<@Nullable Void> barrierAsync() {
        return async(ranks -> {
            ranks.barrier();
            return null;
        });
    }

    /** Starts a {@link #broadcast(Object, int)}, by {@link #async}. */
    public final <T> CompletableFuture<T> broadcastAsync(@Nullable T value, int root) {
        return async(ranks -> ranks.broadcast(value, root));
    }

    /** Starts a {@link #gather}, by {@link #async}. */
    public final <T> CompletableFuture<List<T>> gatherAsync(T value, int root) {
        return async(ranks -> ranks.gather(value, root));
    }

    /** Starts an {@link #allGather}, by {@link #async}. */
    public final <T> CompletableFuture<List<T>> allGatherAsync(T value) {
        return async(ranks -> ranks.allGather(value));
    }

    /** Starts an {@link #allReduce(Object, Reduction)}, by {@link #async}. */
    public final <T> CompletableFuture<T> allReduceAsync(T value, Reduction reduction) {
        return async(ranks -> ranks.allReduce(value, reduction));
    }

    /** Starts an {@link #allReduce(Object, BinaryOperator)}, by {@link #async}. */
    public final <T> CompletableFuture<T> allReduceAsync(T value, BinaryOperator<T> combine) {
        return async(ranks -> ranks.allReduce(value, combine));
    }

    /** Makes a communicator of the same ranks, whose calls meet none of this one's, as a library needs. */
    public final Communicator duplicate() {
        return derive(Intracomm::dup);
    }

    /** Makes a communicator for each colour, which is any number from 0 up, and returns this rank's. The ranks keep their order. */
    public final Communicator split(int colour) {
        if (colour < 0) {
            throw new CommunicationException("the colour is " + colour + "; it must be 0 or more", MPI.ERR_ARG, null);
        }
        return derive(comm -> comm.split(colour, 0));
    }

    /** Makes a communicator of the ranks on each host, and returns this rank's. */
    public final Communicator splitByHost() {
        return derive(comm -> comm.splitType(Comm.TYPE_SHARED, 0, MPI.INFO_NULL));
    }

    /** Frees the communicator, with all its views and its {@link #toComm()}. The world stays until {@link World#close()}. */
    @Override
    public void close() {
        try {
            binding.comm.close();
        } catch (MPIException e) {
            throw CommunicationException.of(e);
        }
    }

    @Override
    public String toString() {
        return "rank " + rank() + " of " + size();
    }

    @SuppressWarnings({"unchecked", "NullAway"
    }) // The result is of the value's class, and null only where the caller knows.
    private <T> T reduce(Collective call, T value, Reduction reduction, int root) {
        return (T) numbers.reduce(call, value, reduction, root);
    }

    private <R extends @Nullable Object> R collectively(Function<ParcelCall, R> call) {
        return binding.call(() -> call.apply(new ParcelCall(binding, parcels)));
    }

    private interface Constructor {
        Intracomm make(Intracomm parent) throws MPIException;
    }

    private Communicator derive(Constructor constructor) {
        return binding.call(() -> {
            try {
                return new Communicator(Binding.of(constructor.make(binding.comm)), 0, serializer());
            } catch (MPIException e) {
                throw CommunicationException.of(e);
            }
        });
    }
}
