package io.verbena.btl.openib.transport;

import io.verbena.btl.openib.memory.RegisteredBuffer;
import io.verbena.platform.jit.Hot;
import io.verbena.platform.memory.RawMemory;
import java.nio.ByteBuffer;

/**
 * Eager RDMA: frames are written straight into slots that the receiver polls, which spares it a receive buffer and a
 * completion. A frame ends where its slot ends, so the mark that says it has arrived is always in the same place and is
 * the last thing written. The mark counts frames, so a slot needs no clearing. Each direction has a ring or not by itself.
 */
final class EagerRdmaChannel extends CreditChannel {
    private static final int SHAPE_BYTES = 2 * Integer.BYTES;

    /** Payload bytes that a slot of the peer's holds; -1 until it has offered a ring. */
    int capacity = -1;

    private final Ring theirs = new Ring();
    private final Ring ours = new Ring();
    private int remoteKey;

    /** Slots that are used in turn. */
    private static final class Ring {
        long start;
        long limit;
        int slotSize;

        /** The end of the slot that is next. */
        long slotEnd;

        void set(long address, int slots, int size) {
            start = address;
            slotSize = size;
            limit = address + (long) slots * size;
            slotEnd = address + size;
        }

        long advance() {
            long end = slotEnd;
            slotEnd = (end == limit ? start : end) + slotSize;
            return end;
        }
    }

    EagerRdmaChannel(
            OpenibConnection connection, SendQueue queue, RegisteredBuffer creditBuffer, int index, int channels) {
        super(connection, queue, creditBuffer, index, channels);
    }

    /** Takes zeroed memory as our ring, and returns the control frame that offers it to the peer. */
    PendingFrame open(RegisteredBuffer memory, int slots, int slotSize, int path) {
        ours.set(memory.address, slots, slotSize);
        granted = slots;
        reported = slots;
        window = Math.max(1, slots / 2);
        byte[] shape =
                ByteBuffer.allocate(SHAPE_BYTES).putInt(slots).putInt(slotSize).array();
        return PendingFrame.of(memory.address, memory.remoteKey, OpenibFrame.RING_OFFER, path, shape);
    }

    void onOffer(long frame, int length) {
        if (length != SHAPE_BYTES) {
            throw connection.path.damaged("it offers a ring in " + length + " bytes");
        }
        ByteBuffer shape =
                RawMemory.ALL.asSlice(frame + OpenibFrame.HEADER, length).asByteBuffer();
        int slots = shape.getInt();
        int slotSize = shape.getInt();
        if (slots <= 0 || slotSize < OpenibFrame.sizeInRing(0) || slotSize % Long.BYTES != 0) {
            throw connection.path.damaged("it offers a ring of " + slots + " slots of " + slotSize + " bytes");
        }
        if (capacity < 0) {
            theirs.set(OpenibFrame.header0(frame), slots, slotSize);
            remoteKey = (int) OpenibFrame.header1(frame);
            allowed = Math.max(allowed, slots);
            capacity = theirs.slotSize - OpenibFrame.HEADER - OpenibFrame.FOOTER;
        }
    }

    @Override
    @Hot(apart = true)
    void transmit(RegisteredBuffer frame, int length, boolean signal) {
        int size = OpenibFrame.sizeInRing(length);
        OpenibFrame.writeFooter(frame.address + size, length, (int) ++sent);
        connection.counters.ringFrames++;
        queue.write(this, frame, length, theirs.advance() - size, remoteKey, signal);
    }

    /** Delivers what has arrived, up to one lot of credits, so that a busy peer does not shut out the others. */
    @Hot(apart = true)
    int poll() {
        int frames = 0;
        while (frames < window && OpenibFrame.mark(ours.slotEnd) == (int) (received + 1)) {
            long end = ours.advance();
            int length = OpenibFrame.length(end);
            if (Integer.compareUnsigned(length, ours.slotSize - OpenibFrame.HEADER - OpenibFrame.FOOTER) > 0) {
                throw connection.path.damaged("it is longer than its slot");
            }
            long frame = end - OpenibFrame.sizeInRing(length);
            takeCreditsOf(frame);
            connection.deliver(frame, length);
            received++;
            granted++;
            reportIfDue();
            frames++;
        }
        return frames;
    }
}
