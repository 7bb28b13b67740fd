package io.verbena.runtime.value;

import io.verbena.platform.jit.Cold;
import io.verbena.platform.jit.Hot;
import io.verbena.platform.memory.Memory;
import io.verbena.runtime.buffer.Access;
import io.verbena.runtime.buffer.StagedCopy;
import io.verbena.runtime.error.ErrorClass;
import io.verbena.runtime.error.MpiError;
import io.verbena.runtime.p2p.Requests;
import io.verbena.spi.memory.BufferLostException;
import io.verbena.spi.memory.Payload;
import io.verbena.spi.progress.Operation;
import io.verbena.spi.progress.Outcome;
import org.jspecify.annotations.Nullable;

/**
 * The receive of one value: its {@link Frame}, and then any body. A value of the kind that was asked for goes into the
 * caller's buffer if it fits. Every other one becomes a {@link Parcel}, so that no sender is left waiting.
 *
 * <p>Pooled. What has arrived can be read after it is concluded, until the progress token is given up or the next receive starts.
 */
@Hot(onFirstUse = true)
public final class Arrival extends Operation implements Operation.Listener {
    final Frame frame = new Frame();

    /** The caller's buffer, if it gave one. */
    final Payload target = new Payload();

    final FramedElements framedTarget = new FramedElements(frame, target);

    @Nullable
    Arrival nextIdle;

    private final ValueMessages owner;
    private @Nullable ValueKind wanted;
    private long capacity;
    private int call;
    private @Nullable Operation frameReceive;
    private long count;
    private long bits;
    private @Nullable Parcel parcel;

    Arrival(ValueMessages owner) {
        this.owner = owner;
    }

    /** The number of elements. */
    public long count() {
        return count;
    }

    /** The scalar that was asked for, if there is no parcel. */
    public long bits() {
        return bits;
    }

    /** Hands over the value, once; null if it was as asked for. */
    public @Nullable Parcel takeParcel() {
        Parcel taken = parcel;
        parcel = null;
        return taken;
    }

    @Hot
    void begin(@Nullable ValueKind wanted, long capacity, int call, Operation frameReceive) {
        this.wanted = wanted;
        this.capacity = capacity;
        this.call = call;
        this.frameReceive = frameReceive;
        parcel = null;
        count = 0;
        frameReceive.whenDone(this);
        frameReceive.release();
    }

    /** The body's receive is posted here and now, so that bodies meet their receives in the order of their frames. */
    @Override
    @Hot(apart = true)
    public void onDone(Operation part) {
        if (frameReceive == null) {
            endBody(part);
            return;
        }
        frameReceive = null;
        long header = frame.header();
        if (framedTarget.takeDelivered() && part.outcome() == Outcome.OK) {
            count = Frame.number(header);
            setStatus(part.source(), part.tag(), part.bytes() - Frame.HEADER);
            complete(Outcome.OK);
        } else {
            read(header, part);
        }
    }

    @Hot(apart = true)
    private void read(long header, Operation part) {
        if (part.outcome() != Outcome.OK || !Frame.isWhole(header, part.bytes())) {
            endWithoutValue(part);
            return;
        }
        ValueKind kind = Frame.kind(header);
        count = frame.count(header);
        boolean asked = kind == wanted && count <= capacity;
        setStatus(part.source(), part.tag(), asked ? count * kind.width : 0);
        if (!asked) {
            receiveParcel(header, kind);
        } else if (kind.scalar) {
            bits = frame.scalar(kind);
            complete(Outcome.OK);
        } else {
            receive(header, target, count * kind.width, null);
        }
    }

    @Hot(apart = true)
    private void receiveParcel(long header, ValueKind kind) {
        Parcel made = owner.allocate(kind, count);
        parcel = Frame.call(header) == call ? made : outOfStep(Frame.call(header));
        // A new array would only crowd the cache of memories, and hashing it is a call into the JVM.
        Memory array = Memory.ofArray(made.data());
        if (made.kind() != kind) {
            drop(header);
        } else if (array != null) {
            receive(header, target.setBytes(array, 0, array.size()), array.size(), null);
        } else {
            receiveStaged(header, made);
        }
    }

    @Cold
    private void receiveStaged(long header, Parcel made) {
        StagedCopy copy;
        try {
            copy = owner.buffers.open(target, made.data(), count, made.kind().type, Access.WRITE, false);
        } catch (MpiError e) {
            parcel = Parcel.ofFailure(e.errorClass(), e.detail());
            drop(header);
            return;
        }
        receive(header, target, target.size(), copy);
    }

    @Hot
    private void receive(long header, Payload into, long length, @Nullable StagedCopy copy) {
        if (Frame.hasBody(header)) {
            Operation body = owner.receiveBody(source(), Frame.number(header), into);
            body.setEpilogue(copy);
            body.whenDone(this);
            body.release();
            return;
        }
        Outcome outcome = Outcome.OK;
        try {
            into.unpack(0, frame.memory, Frame.HEADER, length);
        } catch (BufferLostException e) {
            outcome = Outcome.BUFFER_LOST;
        }
        if (copy != null) {
            copy.finish(length);
        }
        complete(outcome);
    }

    /** Takes a body for which there is no room, since its sender may be waiting. */
    @Cold
    private void drop(long header) {
        receive(header, target.setBytes(frame.memory, 0, Frame.SHORTEST), 0, null);
    }

    @Hot
    private void endBody(Operation body) {
        Requests.deliver(body);
        if (body.outcome() != Outcome.OK) {
            setStatus(source(), tag(), 0);
        }
        complete(body.outcome() == Outcome.TRUNCATED && parcel != null ? Outcome.OK : body.outcome());
    }

    @Cold
    private void endWithoutValue(Operation part) {
        boolean arrived = part.outcome() == Outcome.OK || part.outcome() == Outcome.TRUNCATED;
        setStatus(part.source(), part.tag(), 0);
        if (arrived) {
            parcel = Parcel.ofFailure(ErrorClass.TYPE, "the message from rank " + source() + " is no value");
        }
        complete(arrived ? Outcome.OK : part.outcome());
    }

    private Parcel outOfStep(int theirs) {
        return Parcel.ofFailure(
                ErrorClass.OTHER,
                "rank " + owner.comm.rank() + " is in " + CallNumbers.describe(call) + ", but got rank " + source()
                        + "'s part of " + CallNumbers.describe(theirs)
                        + "; every rank must make the same collective calls, in the same order");
    }

    @Override
    public void cancel() {
        if (frameReceive != null) {
            frameReceive.cancel();
        }
    }

    @Override
    @Hot
    protected void recycle() {
        target.clear();
        owner.recycle(this);
    }
}
