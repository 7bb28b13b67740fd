package io.verbena.runtime;

import io.verbena.platform.jit.Hot;
import io.verbena.platform.jit.Inline;
import io.verbena.runtime.coll.Collective;
import io.verbena.runtime.datatype.TypeMap;
import io.verbena.runtime.value.Frame;
import io.verbena.runtime.value.Parcel;
import io.verbena.runtime.value.ValueKind;
import io.verbena.runtime.value.ValueMessages;
import org.jspecify.annotations.Nullable;

/**
 * Broadcasts a value by ordinary broadcasts: one of its {@link Frame}, and one of its body if it does not fit. A rank takes
 * the body that the frame announces even if it wanted another value. Call with the progress token held.
 */
@Hot(onFirstUse = true)
public final class ValueBroadcast {
    /** The frame of a scalar, and of a value whose size only the root knows. */
    private static final int SHORT_FRAME = 32;

    /** Beyond this, a second broadcast, for which the root need not wait, costs less than copying through the frame. */
    private static final int MOST_INSIDE = 512;

    private final ValueMessages messages;
    private final CollectiveCalls calls;
    private final int rank;
    private final Frame frame = new Frame();

    ValueBroadcast(ValueMessages messages, CollectiveCalls calls, int rank) {
        this.messages = messages;
        this.calls = calls;
        this.rank = rank;
    }

    /** Returns the root's parcel. That of the other ranks is not read. */
    @Hot
    public Parcel ofParcel(Parcel own, int root) {
        if (rank == root) {
            send(own.kind(), own.data(), own.count(), SHORT_FRAME, root);
            return own;
        }
        return receiveParcel(receiveFrame(SHORT_FRAME, root), root);
    }

    /** Returns null if the root's scalar is of this kind, and {@link #scalar} has it; else the root's parcel. */
    @Hot
    public @Nullable Parcel ofScalar(ValueKind kind, long bits, int root) {
        frame.setScalar(kind, bits, 0);
        long header = receiveFrame(SHORT_FRAME, root);
        return Frame.kind(header) == kind ? null : receiveParcel(header, root);
    }

    public long scalar(ValueKind kind) {
        return frame.scalar(kind);
    }

    /** Returns null if the root's elements are of this kind and number, and are now in the buffer; else the root's parcel. */
    @Hot(apart = true)
    public @Nullable Parcel into(ValueKind kind, Object buffer, long count, int root) {
        long bytes = count * kind.width;
        int frameBytes = bytes > MOST_INSIDE ? SHORT_FRAME : Math.max(SHORT_FRAME, Frame.HEADER + (int) bytes);
        if (rank == root) {
            send(kind, buffer, count, frameBytes, root);
            return null;
        }
        long header = receiveFrame(frameBytes, root);
        if (Frame.kind(header) != kind || frame.count(header) != count) {
            return receiveParcel(header, root);
        }
        receive(header, kind, buffer, count, root);
        return null;
    }

    @Hot
    private void send(ValueKind kind, Object data, long count, int frameBytes, int root) {
        boolean inside = Frame.HEADER + count * kind.width <= frameBytes;
        if (inside) {
            messages.pack(frame, kind, data, count);
        } else {
            messages.checkSent(kind, data, count);
            frame.announce(kind, count, 0, 0);
        }
        move(frame.bytes, frameBytes, TypeMap.BYTE, root);
        if (!inside) {
            move(data, count, kind.type, root);
        }
    }

    @Inline
    private long receiveFrame(int frameBytes, int root) {
        move(frame.bytes, frameBytes, TypeMap.BYTE, root);
        return frame.header();
    }

    @Hot
    private Parcel receiveParcel(long header, int root) {
        ValueKind kind = Frame.kind(header);
        Parcel made = messages.allocate(kind, frame.count(header));
        if (made.kind() == kind) {
            receive(header, kind, made.data(), made.count(), root);
        } else if (Frame.hasBody(header)) {
            // The ranks that get the body through this one must not go on without it.
            calls.refuse(made.toError());
        }
        return made;
    }

    @Inline
    private void receive(long header, ValueKind kind, Object buffer, long count, int root) {
        if (Frame.hasBody(header)) {
            move(buffer, count, kind.type, root);
        } else {
            messages.unpack(frame, kind, buffer, count);
        }
    }

    @Hot(apart = true)
    private void move(Object buffer, long count, TypeMap type, int root) {
        calls.move(true, Collective.BCAST, null, 0, null, buffer, count, type, root);
    }
}
