package io.verbena.btl.openib.transport;

import io.verbena.btl.openib.memory.RegisteredBuffer;
import io.verbena.platform.jit.Cold;
import io.verbena.platform.jit.Hot;
import io.verbena.platform.memory.RawMemory;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * Eager RDMA: frames are written straight into slots that the receiver polls, which spares it a receive buffer and a
 * completion. A frame ends where its slot ends, so the mark that says it has arrived is always in the same place. The mark
 * counts frames, so a slot needs no clearing. Each direction has a ring or not by itself.
 *
 * <p>The mark is the last thing written only on a device that vouches for it. On any other, a frame has a checksum, and has
 * arrived when that is right.
 */
final class EagerRdmaChannel extends CreditChannel {
    private static final int SHAPE_BYTES = 3 * Integer.BYTES;

    /** Payload bytes that a slot of the peer's holds; -1 until it has offered a ring. */
    int capacity = -1;

    private final Ring theirs = new Ring();
    private final Ring ours = new Ring();
    private int remoteKey;
    private @Nullable RegisteredBuffer memory;

    /** When a mark was first seen without all of its frame, or 0. */
    private long tornSince;

    /** Slots that are used in turn. */
    private static final class Ring {
        long start;
        long limit;
        int slotSize;

        /** The bytes of a frame's checksum, or 0. */
        int checksum;

        /** The end of the slot that is next. */
        long slotEnd;

        void set(long address, int slots, int size, int checksumBytes) {
            checksum = checksumBytes;
            start = address;
            slotSize = size;
            limit = address + (long) slots * size;
            slotEnd = address + size;
        }

        int capacity() {
            return slotSize - OpenibFrame.HEADER - checksum - OpenibFrame.FOOTER;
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

    /** Takes memory as our ring, and returns the control frame that offers it to the peer. */
    PendingFrame open(RegisteredBuffer block, int slots, int slotSize, boolean checked) {
        memory = block;
        RawMemory.ALL.asSlice(block.address, (long) slots * slotSize).fill((byte) 0);
        ours.set(block.address, slots, slotSize, checked ? OpenibFrame.CHECKSUM : 0);
        granted = slots;
        reported = slots;
        window = Math.max(1, slots / 2);
        byte[] shape = ByteBuffer.allocate(SHAPE_BYTES)
                .putInt(slots)
                .putInt(slotSize)
                .putInt(ours.checksum)
                .array();
        long generationAndKey = (long) connection.generation << Integer.SIZE | Integer.toUnsignedLong(block.remoteKey);
        return PendingFrame.of(block.address, generationAndKey, OpenibFrame.RING_OFFER, connection.path.index, shape);
    }

    /** Delivers what is left in our ring, and frees it. Returns false if there was none. */
    boolean close() {
        if (memory == null) {
            return false;
        }
        for (int frames = 1; frames > 0; ) {
            frames = poll();
        }
        memory.release();
        return true;
    }

    void onOffer(long frame, int length) {
        if (length != SHAPE_BYTES) {
            throw connection.path.damaged("it offers a ring in " + length + " bytes");
        }
        ByteBuffer shape =
                RawMemory.ALL.asSlice(frame + OpenibFrame.HEADER, length).asByteBuffer();
        int slots = shape.getInt();
        int slotSize = shape.getInt();
        int checksum = shape.getInt() == 0 ? 0 : OpenibFrame.CHECKSUM;
        if (slots <= 0 || slotSize < OpenibFrame.sizeInRing(0) + checksum || slotSize % Long.BYTES != 0) {
            throw connection.path.damaged("it offers a ring of " + slots + " slots of " + slotSize + " bytes");
        }
        if (capacity < 0 && OpenibFrame.header1(frame) >> Integer.SIZE == connection.generation) {
            theirs.set(OpenibFrame.header0(frame), slots, slotSize, checksum);
            remoteKey = (int) OpenibFrame.header1(frame);
            allowed = Math.max(allowed, slots);
            capacity = theirs.capacity();
        }
    }

    @Override
    @Hot(apart = true)
    void transmit(RegisteredBuffer frame, int length, boolean signal) {
        int size = OpenibFrame.sizeInRing(length) + theirs.checksum;
        OpenibFrame.writeFooter(frame.address + size, length, (int) ++sent);
        if (theirs.checksum != 0) {
            long end = frame.address + size;
            RawMemory.putLong(
                    end - OpenibFrame.FOOTER - OpenibFrame.CHECKSUM, OpenibFrame.checksum(frame.address, end));
        }
        connection.counters.ringFrames++;
        queue.write(this, frame, length, size, theirs.advance() - size, remoteKey, signal);
    }

    /** Delivers what has arrived, up to one lot of credits, so that a busy peer does not shut out the others. */
    @Hot(apart = true)
    int poll() {
        int frames = 0;
        while (frames < window
                && OpenibFrame.mark(ours.slotEnd) == (int) (received + 1)
                && (ours.checksum == 0 || isWhole(ours.slotEnd))) {
            long end = ours.advance();
            int length = OpenibFrame.length(end);
            if (Integer.compareUnsigned(length, ours.capacity()) > 0) {
                throw connection.path.damaged("it is longer than its slot");
            }
            long frame = end - OpenibFrame.sizeInRing(length) - ours.checksum;
            takeCreditsOf(frame);
            connection.deliver(frame, length);
            received++;
            granted++;
            reportIfDue();
            frames++;
        }
        return frames;
    }

    @Hot(apart = true)
    private boolean isWhole(long end) {
        int length = OpenibFrame.length(end);
        if (Integer.compareUnsigned(length, ours.capacity()) <= 0
                && OpenibFrame.checksum(end - OpenibFrame.mostBytes(length), end)
                        == RawMemory.getLong(end - OpenibFrame.FOOTER - OpenibFrame.CHECKSUM)) {
            tornSince = 0;
            return true;
        }
        checkPatience();
        return false;
    }

    /** The rest may be waiting for a link to come back, but then one of the two ends gives up first. */
    @Cold
    private void checkPatience() {
        OpenibTransport transport = connection.path.transport;
        long now = System.nanoTime();
        tornSince = tornSince == 0 ? now : tornSince;
        if ((now - tornSince) / 1_000_000 > transport.retryMillis + transport.connectTimeoutMillis
                && !queue.isHalted()) {
            throw connection.path.damaged("its checksum stays wrong");
        }
    }
}
