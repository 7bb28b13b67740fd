package io.verbena.runtime.value;

import io.verbena.platform.jit.Cold;
import io.verbena.platform.jit.Hot;
import io.verbena.platform.jit.HotCode;
import io.verbena.platform.jit.Inline;
import io.verbena.platform.memory.Memory;
import io.verbena.platform.memory.MemoryCache;
import io.verbena.runtime.buffer.Access;
import io.verbena.runtime.buffer.StagedCopy;
import io.verbena.runtime.buffer.UserBuffers;
import io.verbena.runtime.comm.CommCore;
import io.verbena.runtime.comm.Groups;
import io.verbena.runtime.datatype.TypeMap;
import io.verbena.runtime.error.ErrorClass;
import io.verbena.runtime.error.MpiError;
import io.verbena.runtime.p2p.CompletedOperation;
import io.verbena.runtime.p2p.PointToPoint;
import io.verbena.runtime.p2p.Requests;
import io.verbena.spi.memory.BufferLostException;
import io.verbena.spi.memory.Payload;
import io.verbena.spi.pml.Pml;
import io.verbena.spi.progress.Operation;
import io.verbena.spi.progress.Outcome;
import io.verbena.spi.progress.Purpose;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Sends and receives values on one stream of an intracommunicator. Call with the progress token held. Tags and counts have
 * been checked; ranks and buffers are checked here, before any byte moves.
 *
 * <p>A {@link Frame} has the application's tag. A body has that tag in its low bits, and above them a number that comes round
 * only long after the receive of its frame has posted the body's.
 */
@Hot(onFirstUse = true)
public final class ValueMessages implements Operation.Listener {
    private static final int TAG_BITS = 16;
    public static final int MAX_TAG = (1 << TAG_BITS) - 1;

    /** With these, tags fit the 24 bits that every PML has. */
    private static final int BODY_NUMBERS = 255;

    private static final int MOST_IDLE = 64;

    final CommCore comm;
    final UserBuffers buffers;
    private final int stream;
    private final int context;
    private final Requests requests;
    private final PointToPoint plain;
    private final Pml pml;

    // Shared by all threads, so done with before any wait.
    private final Frame frame = new Frame();
    private final Payload framed = new Payload();
    private final Payload elements = new Payload();
    private final FramedElements framedElements = new FramedElements(frame, elements);

    private @Nullable Arrival idle;
    private int idleCount;
    private int lastBody;
    private @Nullable Seals seals;

    public ValueMessages(CommCore comm, int stream, Requests requests, PointToPoint plain) {
        this.comm = comm;
        this.stream = stream;
        this.requests = requests;
        this.plain = plain;
        context = comm.context(stream);
        buffers = comm.instance().buffers();
        pml = comm.instance().pml();
    }

    /** Has the classes that a value's way refers to initialised, so that it can be compiled. */
    public static void prepare() {
        for (Class<?> type : List.of(ValueKind.class, Parcel.class, Frame.class, FramedElements.class, Arrival.class)) {
            HotCode.prepare(type);
        }
    }

    public Seals seals() {
        if (seals == null) {
            seals = new Seals(comm);
        }
        return seals;
    }

    /** Throws unless a rank is a member or {@link CommCore#PROC_NULL}. */
    public void checkRank(int rank) {
        if (rank != CommCore.PROC_NULL) {
            Groups.checkRank(comm.remote().group(), rank);
        }
    }

    /** Throws what a send of these elements would. */
    public void checkSent(ValueKind kind, Object data, long count) {
        buffers.check(data, count, kind.type, Access.READ);
    }

    /** Throws what a receive into this buffer would. */
    @Inline
    public void checkReceived(ValueKind kind, Object buffer, long capacity) {
        if (MemoryCache.plain(buffer, capacity * kind.width, 0, true, true) == null) {
            buffers.check(buffer, capacity, kind.type, Access.WRITE);
        }
    }

    /** Starts to send a scalar, and returns null if that is over already. */
    @Hot(apart = true)
    public @Nullable Operation startSend(ValueKind kind, long bits, int to, int tag) {
        if (to < 0 || to >= comm.soundRanks) {
            Operation refused = refuseSend(to);
            if (refused != null) {
                return refused;
            }
        }
        frame.setScalar(kind, bits, 0);
        return sendFrame(Frame.HEADER + kind.width, to, tag);
    }

    /**
     * Starts to send the first elements of a buffer, and returns null if that is over already.
     *
     * @param call the number of the collective call, or 0
     * @param blocking whether this thread stays in the library until the operation is done
     */
    @Hot(apart = true)
    public @Nullable Operation startSend(
            ValueKind kind, Object data, long count, int to, int tag, int call, boolean blocking) {
        if (to < 0 || to >= comm.soundRanks) {
            Operation refused = refuseSend(to);
            if (refused != null) {
                return refused;
            }
        }
        long bytes = count * kind.width;
        StagedCopy copy = elements.trySet(data, count, kind.type, false, blocking)
                ? null
                : buffers.open(elements, data, count, kind.type, Access.READ, blocking);
        if (bytes > Frame.MOST_INSIDE) {
            return sendWithBody(kind, count, to, tag, call, copy);
        }
        frame.begin(kind, count, call);
        if (bytes > Long.BYTES
                && copy == null
                && !elements.memory().mayVanish()
                && comm.sendNow(stream, to, tag, framed.setBytes(framedElements.memory, 0, Frame.HEADER + bytes))) {
            elements.clear();
            return null;
        }
        fill(frame, bytes, copy);
        return sendFrame(Frame.HEADER + bytes, to, tag);
    }

    /** Whether a send may still read these elements after it has been started. */
    public boolean isReadLater(ValueKind kind, long count) {
        return count * kind.width > Frame.MOST_INSIDE;
    }

    /** Like the other {@code startSend}, from a copy, so that the buffer may be received into meanwhile. */
    public @Nullable Operation startCopiedSend(ValueKind kind, Object data, long count, int to, int tag) {
        Operation refused = refuseSend(to);
        return refused != null
                ? refused
                : sendWithBody(kind, count, to, tag, 0, buffers.stage(elements, data, count, kind.type, Access.READ));
    }

    /** Writes a frame with the elements inside, which must fit. */
    @Hot
    public void pack(Frame into, ValueKind kind, Object data, long count) {
        into.begin(kind, count, 0);
        fill(
                into,
                count * kind.width,
                elements.trySet(data, count, kind.type, false, true)
                        ? null
                        : buffers.open(elements, data, count, kind.type, Access.READ, true));
    }

    /** The reverse of {@link #pack}. */
    @Hot
    public void unpack(Frame from, ValueKind kind, Object data, long count) {
        if (elements.trySet(data, count, kind.type, true, true)) {
            elements.unpack(0, from.memory, Frame.HEADER, count * kind.width);
            elements.clear();
        } else {
            buffers.check(data, count, kind.type, Access.WRITE);
            buffers.unpack(data, 0, kind.type, from.memory, Frame.HEADER, count * kind.width);
        }
    }

    @Inline
    private void fill(Frame into, long bytes, @Nullable StagedCopy copy) {
        try {
            elements.pack(0, into.memory, Frame.HEADER, bytes);
        } catch (BufferLostException e) {
            throw new MpiError(ErrorClass.BUFFER, BufferLostException.WHAT, e);
        }
        elements.clear();
        if (copy != null) {
            copy.discard();
        }
    }

    @Hot(apart = true)
    private Operation sendWithBody(ValueKind kind, long count, int to, int tag, int call, @Nullable StagedCopy copy) {
        lastBody = lastBody % BODY_NUMBERS + 1;
        int bodyTag = lastBody << TAG_BITS | tag;
        frame.announce(kind, count, bodyTag, call);
        Operation first = sendFrame(Frame.SHORTEST, to, tag);
        if (first != null) {
            first.whenDone(this);
            first.release();
        }
        Operation body = comm.send(stream, to, bodyTag, elements, false).madeFor(Purpose.Kind.SEND, context, to, tag);
        elements.clear();
        body.setEpilogue(copy);
        return body;
    }

    /** Ends the send of a frame whose body is waited for in its place. */
    @Override
    public void onDone(Operation send) {
        Requests.deliver(send);
    }

    @Inline
    private @Nullable Operation sendFrame(long bytes, int to, int tag) {
        return comm.sendNow(stream, to, tag, framed.setBytes(frame.memory, 0, bytes))
                ? null
                : queueFrame(bytes, to, tag);
    }

    @Hot(apart = true)
    private Operation queueFrame(long bytes, int to, int tag) {
        StagedCopy copy = buffers.stage(framed, frame.bytes, bytes, TypeMap.BYTE, Access.READ);
        Operation send = comm.send(stream, to, tag, framed, false);
        send.setEpilogue(copy);
        return send;
    }

    /** Returns a send that has ended, or null if the rank can be sent to after all. */
    @Cold
    private @Nullable Operation refuseSend(int to) {
        checkRank(to);
        Outcome outlook = to == CommCore.PROC_NULL ? Outcome.OK : outlookFor(to);
        return to == CommCore.PROC_NULL || outlook != Outcome.OK ? new CompletedOperation(outlook) : null;
    }

    /**
     * Posts a receive from a member, or from {@link Pml#ANY}.
     *
     * @param wanted the kind of the buffer, or the scalar to be read by {@link Arrival#bits()}; null for a parcel of any kind
     * @param buffer null unless an array or a segment is wanted
     */
    @Hot(apart = true)
    public Arrival startReceive(
            @Nullable ValueKind wanted,
            @Nullable Object buffer,
            long capacity,
            int from,
            int tag,
            int call,
            boolean blocking) {
        boolean sound = from >= Pml.ANY && from < comm.soundRanks;
        if (!sound && from != Pml.ANY) {
            Groups.checkRank(comm.remote().group(), from);
        }
        Arrival arrival = idle != null ? idle : newArrival();
        Memory room = arrival.frame.memory;
        if (buffer != null && wanted != null) {
            if (!arrival.target.trySet(buffer, capacity, wanted.type, true, blocking)) {
                open(arrival, wanted, buffer, capacity, blocking);
            }
            arrival.framedTarget.wanted = wanted;
            room = arrival.framedTarget.memory;
        }
        framed.setBytes(room, 0, Frame.HEADER + Frame.MOST_INSIDE);
        idle = arrival.nextIdle;
        idleCount--;
        arrival.madeFor(Purpose.Kind.RECEIVE, context, from, tag);
        arrival.begin(
                wanted,
                capacity,
                call,
                sound ? comm.receive(stream, from, tag, framed) : receiveAfterFailure(from, tag));
        return arrival;
    }

    @Cold
    private Arrival newArrival() {
        Arrival made = new Arrival(this);
        recycle(made);
        return made;
    }

    @Cold
    private void open(Arrival arrival, ValueKind kind, Object buffer, long capacity, boolean blocking) {
        StagedCopy copy = buffers.open(arrival.target, buffer, capacity, kind.type, Access.WRITE, blocking);
        if (copy != null && !blocking && copy.isConfined()) {
            copy.discard();
            arrival.target.clear();
            throw new MpiError(
                    ErrorClass.BUFFER,
                    "the segment's arena is confined to this thread, so no other can complete the receive; use"
                            + " Arena.ofShared() or Arena.ofAuto()");
        }
        arrival.setEpilogue(copy);
    }

    /** What has arrived from a rank can be received after the rank is lost. */
    @Cold
    private Operation receiveAfterFailure(int from, int tag) {
        Outcome outlook = outlookFor(from);
        if (outlook == Outcome.OK) {
            return comm.receive(stream, from, tag, framed);
        }
        if (outlook == Outcome.REVOKED
                || stream != CommCore.VALUES
                || from == Pml.ANY
                || pml.probe(context, from, tag) == null) {
            return new CompletedOperation(outlook);
        }
        Operation receive = comm.receive(stream, from, tag, framed);
        // Only a part of it may have arrived.
        pml.failReceivesNaming(context, from, outlook);
        return receive;
    }

    @Inline
    Operation receiveBody(int from, int bodyTag, Payload into) {
        return comm.soundRanks >= 0 || outlookFor(from) == Outcome.OK
                ? comm.receive(stream, from, bodyTag, into)
                : new CompletedOperation(outlookFor(from));
    }

    /** A collective needs every member. */
    private Outcome outlookFor(int rank) {
        Outcome outlook = comm.outlookFor(rank);
        return outlook == Outcome.OK && stream == CommCore.COLLECTIVE_VALUES && comm.soundRanks < 0
                ? Outcome.PROC_FAILED
                : outlook;
    }

    /** Waits for a receive and concludes it. An interrupt withdraws one that has not matched, and throws. */
    @Inline
    public Arrival finish(Arrival arrival) {
        requests.conclude(plain.awaitReceive(arrival));
        return arrival;
    }

    /** Waits for a send, if it is not over. */
    @Inline
    public void finishSend(@Nullable Operation send) {
        if (send != null) {
            requests.finish(send);
        }
    }

    public Requests requests() {
        return requests;
    }

    /** A parcel with room for a value that is on its way to this rank, or else a failure. */
    public Parcel allocate(ValueKind kind, long count) {
        return Parcel.allocate(kind, count, comm.rank());
    }

    @Inline
    void recycle(Arrival arrival) {
        if (idleCount < MOST_IDLE) {
            arrival.nextIdle = idle;
            idle = arrival;
            idleCount++;
        }
    }
}
