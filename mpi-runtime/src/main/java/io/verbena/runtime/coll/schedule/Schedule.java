package io.verbena.runtime.coll.schedule;

import io.verbena.platform.jit.Cold;
import io.verbena.platform.jit.Hot;
import io.verbena.platform.jit.Inline;
import io.verbena.platform.memory.Copies;
import io.verbena.platform.memory.Lifetime;
import io.verbena.platform.memory.Memory;
import io.verbena.runtime.datatype.TypeMap;
import io.verbena.runtime.error.ErrorClass;
import io.verbena.runtime.error.MpiError;
import io.verbena.runtime.op.NativeSum;
import io.verbena.runtime.op.ReduceOp;
import io.verbena.spi.job.Peer;
import io.verbena.spi.job.ProcessContext;
import io.verbena.spi.memory.BufferLostException;
import io.verbena.spi.memory.Payload;
import io.verbena.spi.pml.Pml;
import io.verbena.spi.progress.Operation;
import io.verbena.spi.progress.Outcome;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * This process's part in one collective: some {@link Lane}s, and the memory that they work on. Pooled.
 *
 * <p>A step that fails is remembered and the rest still run, so that no other rank is left waiting. They pass on {@link Poison}.
 */
public final class Schedule {
    /** The most lanes in a schedule, and so the tags that it takes. */
    public static final int MAX_LANES = 32;

    /** The places of the buffers that were given to {@link #placeOperands}. */
    public static final long SOURCE = 1L << Places.OFFSET_BITS;

    public static final long TARGET = 2L << Places.OFFSET_BITS;

    /** Most scratch memory that a schedule holds between its runs. */
    private static final long MOST_KEPT = 512 << 10;

    private final ProcessContext context;
    private final Pml pml;
    private final Places places;
    private final Payload payload = new Payload();
    private Lane[] lanes = {};
    private int laneCount;
    private int operandPlaces;

    private @Nullable CollGroup group;
    private int rank;
    private int size;
    private int firstTag;
    private long callBytes;

    /** A place in a buffer that no step writes, or 0. */
    private long untouched;

    private boolean skippedReceive;
    private boolean wholeMessages;
    private boolean broadcast;
    private boolean once;
    private boolean kept;
    private @Nullable ReduceOp reduction;
    private TypeMap type = TypeMap.BYTE;
    private @Nullable MpiError failure;

    public Schedule(ProcessContext context, Pml pml) {
        this.context = context;
        this.pml = pml;
        places = new Places(context.scratch());
    }

    /** Prepares for a first round of planning. The places made so far last until {@link #clear}. */
    public void begin(CollGroup group, int firstTag) {
        this.group = group;
        this.firstTag = firstTag;
        rank = group.rank();
        size = group.size();
        operandPlaces = places.count();
    }

    /** Drops steps that have run, and their scratch memory, for another round of planning. */
    public void nextRound() {
        once = true;
        laneCount = 0;
        places.truncate(operandPlaces);
    }

    /** Lets go of everything. */
    public void clear() {
        once = false;
        kept = false;
        untouched = 0;
        skippedReceive = false;
        laneCount = 0;
        places.truncate(1);
        payload.clear();
        group = null;
        reduction = null;
        type = TypeMap.BYTE;
        failure = null;
    }

    /** Starts an empty schedule with two buffers, at {@link #SOURCE} and {@link #TARGET}. */
    public void placeOperands(Memory source, Memory target) {
        places.setOperands(source, target);
    }

    /** Names a place in a buffer that holds the user's input, and that no step writes. */
    public void setUntouched(long place) {
        untouched = place;
    }

    /** Whether an empty receive has been left out, so that a rank whose count differs would leave a message behind. */
    public boolean hasSkippedReceive() {
        return skippedReceive;
    }

    /** Says whether the receives that are planned from now on fail if they get less than they have room for. */
    public void wantWholeMessages(boolean wanted) {
        wholeMessages = wanted;
    }

    boolean wantsWholeMessages() {
        return wholeMessages;
    }

    int skipReceive() {
        skippedReceive = true;
        return Lane.NO_TICKET;
    }

    /** Says that the next call like this one would be planned differently, or that planning it changes some state. */
    public void planOnlyOnce() {
        once = true;
    }

    /** Lets go of the two operands, and returns whether the steps, which have run, may be {@linkplain #restart restarted}. */
    @Inline
    public boolean keep() {
        places.setOperands(Memory.EMPTY, Memory.EMPTY);
        payload.clear();
        kept = kept || (!once && places.borrowed() <= MOST_KEPT);
        return kept;
    }

    /** Prepares to run the same steps on other operands and with other tags. */
    @Inline
    public void restart(Memory source, Memory target, int firstTag) {
        places.setOperands(source, target);
        rewind(firstTag);
    }

    /** Prepares to run the same steps with other tags. */
    @Inline
    public void rewind(int firstTag) {
        this.firstTag = firstTag;
        for (int i = 0; i < laneCount; i++) {
            lanes[i].rewind();
        }
    }

    /** Whether the steps, which have run, may be {@linkplain #rewind rewound}. */
    public boolean isRepeatable() {
        return !once && failure == null;
    }

    /** Goes back to where it was before {@link #begin}. */
    public void forgetSteps() {
        nextRound();
        once = false;
        skippedReceive = false;
        failure = null;
    }

    public void setReduction(ReduceOp reduction, TypeMap type) {
        this.reduction = reduction;
        this.type = type;
    }

    /** Null unless the call is a reduction. */
    public @Nullable ReduceOp reduction() {
        return reduction;
    }

    /** The datatype of the reduction. */
    public TypeMap type() {
        return type;
    }

    /** The bytes of one packed element of the reduction, which must not be cut; 1 if there is none, or it is empty. */
    public long elementBytes() {
        return Math.max(1, type.size());
    }

    /** Whether ranks' contributions may be combined in any order. */
    public boolean isCommutative() {
        return reduction == null || reduction.isCommutative();
    }

    /** Whether no order of combining them could change a bit of the result. */
    public boolean isExact() {
        return reduction == null || reduction.isExact(type);
    }

    /** Sets the size of the call, which must be the same on every rank, for flags to carry and check. */
    public void setCallBytes(long callBytes, boolean broadcast) {
        this.callBytes = callBytes;
        this.broadcast = broadcast;
    }

    /** Whether the call is a broadcast of just so many bytes. Open MPI lets its root send fewer, and programs do. */
    public boolean isBroadcastOf(long bytes) {
        return broadcast && bytes == callBytes;
    }

    long callBytes() {
        return callBytes;
    }

    /** The place of a buffer's first byte. */
    public long place(Memory memory) {
        return places.of(memory);
    }

    /** A place with room for some bytes, which any lane may use. */
    public long scratch(long bytes) {
        return bytes == 0 ? 0 : places.borrow(bytes);
    }

    /** The buffer that a place lies in. */
    public Memory memory(long place) {
        return places.memory(place);
    }

    /** Where a place lies in its {@link #memory}. */
    public static long offset(long place) {
        return Places.offset(place);
    }

    /** The tag of a lane's messages. */
    public int tagOf(int lane) {
        return firstTag + lane;
    }

    /** Adds a lane among the whole local group. */
    public Lane lane() {
        return lane(laneCount, null, rank, size);
    }

    /**
     * Adds a lane among some ranks.
     *
     * @param index above that of earlier lanes, and the same in every member, since it picks the tag
     * @param own this process's index in {@code ranks}
     */
    public Lane lane(int index, int[] ranks, int own) {
        while (laneCount < index) {
            lane();
        }
        return lane(index, ranks, own, ranks.length);
    }

    private Lane lane(int index, int @Nullable [] ranks, int own, int count) {
        if (index == lanes.length) {
            lanes = Arrays.copyOf(lanes, Objects.checkIndex(index, MAX_LANES) + 1);
            lanes[index] = new Lane(this, index);
        }
        lanes[index].reset(ranks, own, count);
        laneCount = index + 1;
        return lanes[index];
    }

    /** Runs what can run, and returns whether anything did. */
    @Inline
    public boolean advance() {
        boolean moved = false;
        for (int i = 0; i < laneCount; i++) {
            moved |= lanes[i].cursor.advance();
        }
        return moved;
    }

    @Inline
    public boolean isDone() {
        for (int i = 0; i < laneCount; i++) {
            if (!lanes[i].cursor.isDone()) {
                return false;
            }
        }
        return true;
    }

    /** The first thing that went wrong, if anything did. */
    public @Nullable MpiError failure() {
        return failure;
    }

    Lane laneAt(int index) {
        return lanes[index];
    }

    /** Ranks from {@code size} on are the remote group's, which likewise sees ours after its own. */
    @Nullable
    @Inline
    Operation send(int lane, int to, long from, long bytes) {
        CollGroup group = Objects.requireNonNull(this.group);
        boolean local = to < size;
        Peer peer = local ? group.peer(to) : group.remotePeer(to - size);
        int theirs = local ? group.context(to) : group.remoteContext(to - size);
        int source = local ? rank : group.remoteSize() + rank;
        describe(from, bytes);
        if (failure != null) {
            spoil(from, bytes);
        }
        return pml.sendNow(peer, theirs, source, firstTag + lane, payload)
                ? null
                : start(peer, theirs, source, firstTag + lane);
    }

    /** What the user has given is as good as ever, and the rest may have been computed from what is missing. */
    @Cold
    private void spoil(long place, long bytes) {
        if (bytes > 0 && (untouched == 0 || (place ^ untouched) >>> Places.OFFSET_BITS != 0)) {
            payload.setBytes(Poison.MESSAGE, 0, Poison.BYTES);
        }
    }

    @Hot(apart = true)
    private Operation start(Peer peer, int theirs, int source, int tag) {
        Operation send = pml.send(peer, theirs, source, tag, payload, false);
        if (send.isDone() && send.outcome() == Outcome.BUFFER_LOST && !pml.tellsOfLostBuffers()) {
            send.release();
            fail(bufferLost());
            return pml.send(peer, theirs, source, tag, payload.setBytes(Poison.MESSAGE, 0, Poison.BYTES), false);
        }
        return send;
    }

    @Inline
    Operation receive(int lane, int from, long into, long bytes) {
        describe(into, bytes);
        return pml.receive(Objects.requireNonNull(group).context(rank), from, firstTag + lane, payload);
    }

    @Inline
    private void describe(long place, long bytes) {
        if (bytes == 0) {
            payload.clear();
            return;
        }
        Memory memory = places.memory(place);
        // A transport may use the address unchecked.
        payload.setBytes(memory, Objects.checkFromIndexSize(Places.offset(place), bytes, memory.size()), bytes);
    }

    @Hot(apart = true)
    void copy(long from, long to, long bytes) {
        try {
            Copies.copy(places.memory(from), Places.offset(from), places.memory(to), Places.offset(to), bytes);
        } catch (IllegalStateException closed) {
            fail(bufferLost());
        }
    }

    @Inline
    void combine(long left, long right, long out, long bytes) {
        Memory x = places.memory(left);
        Memory y = places.memory(right);
        Memory sum = places.memory(out);
        // Only our own memory, as one operand, can be what another core has just written.
        if ((x.lifetime() == Lifetime.LIBRARY || y.lifetime() == Lifetime.LIBRARY)
                && NativeSum.serves(Objects.requireNonNull(reduction), type, x, y, sum)) {
            NativeSum.add(x, Places.offset(left), y, Places.offset(right), sum, Places.offset(out), bytes);
        } else {
            reduce(left, right, out, bytes);
        }
    }

    @Hot(apart = true)
    private void reduce(long left, long right, long out, long bytes) {
        Memory lower = places.memory(left);
        Memory upper = places.memory(right);
        Memory result = places.memory(out);
        try {
            Objects.requireNonNull(reduction)
                    .reduce(
                            lower,
                            Places.offset(left),
                            upper,
                            Places.offset(right),
                            result,
                            Places.offset(out),
                            bytes / type.size(),
                            type);
        } catch (MpiError e) {
            fail(e);
        } catch (RuntimeException | Error e) {
            failInOperation(e, lower, upper, result);
        }
    }

    @Cold
    void failFor(Operation message, long target) {
        int source = message.source() < size ? message.source() : message.source() - size;
        if (message.outcome() == Outcome.TRUNCATED && beginsWithPoison(target, message.bytes())) {
            fail(Poison.received());
        } else if (message.outcome() == Outcome.TRUNCATED) {
            failTruncated(source, message.bytes());
        } else if (message.outcome() == Outcome.BUFFER_LOST) {
            fail(bufferLost());
        } else {
            fail(new MpiError(
                    ErrorClass.OTHER,
                    "rank " + source
                            + " closed its buffer's arena, or its mapped file was cut short, during the collective"));
        }
    }

    /** Looks at a message of the size of poison. */
    @Hot(apart = true)
    void checkForPoison(long place) {
        try {
            if (Poison.isAt(places.memory(place), Places.offset(place))) {
                fail(Poison.received());
            }
        } catch (IllegalStateException lost) {
            fail(bufferLost());
        }
    }

    private boolean beginsWithPoison(long place, long bytes) {
        try {
            return bytes > 0 && Poison.beginsAt(places.memory(place), Places.offset(place), bytes);
        } catch (IllegalStateException lost) {
            return false;
        }
    }

    @Cold
    void failShort(Operation message, long wanted) {
        fail(new MpiError(
                ErrorClass.COUNT,
                "rank " + (message.source() < size ? message.source() : message.source() - size) + " sent "
                        + message.bytes() + " bytes where rank " + rank + " expected " + wanted
                        + "; the ranks' counts and datatypes must agree"));
    }

    void failTruncated(int source, long room) {
        fail(new MpiError(
                ErrorClass.TRUNCATE,
                "rank " + source + " sent more than the " + room + " bytes that rank " + rank
                        + " expected; the ranks' counts and datatypes must agree"));
    }

    @Cold
    void failUnequal(long ours, long theirs, int tolerance) {
        fail(Flags.unequal(context, rank, ours, theirs, tolerance));
    }

    @Cold
    public static MpiError bufferLost() {
        return new MpiError(ErrorClass.BUFFER, BufferLostException.WHAT + " during the collective");
    }

    /** Fails, and runs no more steps. It is done once no message uses its memory. */
    public void abort(MpiError error) {
        fail(error);
        for (int i = 0; i < laneCount; i++) {
            lanes[i].cursor.abort();
        }
    }

    /** Keeps an error, if it is the first. */
    @Cold
    public void fail(MpiError error) {
        if (failure == null) {
            failure = error;
        }
    }

    @Cold
    private void failInOperation(Throwable cause, Memory lower, Memory upper, Memory result) {
        boolean alive = lower.scope().isAlive()
                && upper.scope().isAlive()
                && result.scope().isAlive();
        fail(
                alive
                                && !(cause instanceof IllegalStateException
                                        && (lower.mayBeFile() || upper.mayBeFile() || result.mayBeFile()))
                        ? new MpiError(ErrorClass.OP, "the reduction operation threw " + cause, cause)
                        : bufferLost());
    }
}
