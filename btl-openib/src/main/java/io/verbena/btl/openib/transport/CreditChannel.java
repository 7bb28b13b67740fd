package io.verbena.btl.openib.transport;

import io.verbena.btl.openib.memory.RegisteredBuffer;
import io.verbena.platform.jit.Hot;
import io.verbena.platform.jit.Inline;
import io.verbena.platform.memory.RawMemory;
import java.lang.invoke.VarHandle;
import org.jspecify.annotations.Nullable;

/**
 * One ordered stream of frames each way within a {@link OpenibConnection}, and its flow control.
 *
 * <p>Credits are running totals, so hearing one twice or late does no harm. Each frame carries its channel's total. When no
 * frame is going that way, the total is written by RDMA into the peer's credit buffer, which needs no credit itself and is
 * read only by a sender that has run out. A credit buffer entry is the total and its complement, so that a half-written one
 * shows.
 */
abstract class CreditChannel {
    /** The bytes of a channel's entry in a credit buffer. */
    static final int ENTRY = 16;

    final OpenibConnection connection;
    final SendQueue queue;

    /** Frames that we have sent, and that we may send in all. */
    long sent;

    long allowed;

    /** Frames that we have received, that the peer may send in all, and that it has been told it may. */
    long received;

    long granted;
    long reported;

    /** Credits that gather before they are written by themselves. */
    int window = 1;

    private final int entryOffset;

    /** Where the peer writes its total, and where ours lies while the device reads it. */
    private final long theirTotal;

    private final long ourTotal;
    private boolean owesReport;

    CreditChannel(
            OpenibConnection connection, SendQueue queue, RegisteredBuffer creditBuffer, int index, int channels) {
        this.connection = connection;
        this.queue = queue;
        entryOffset = index * ENTRY;
        theirTotal = creditBuffer.address + entryOffset;
        ourTotal = theirTotal + (long) channels * ENTRY;
    }

    /** Hands a filled frame to the device. Call only if {@link #hasRoom()}. */
    abstract void transmit(RegisteredBuffer frame, int length, boolean signal);

    /** The device has delivered one of this channel's frames. */
    void onDelivered() {}

    @Inline
    final boolean hasRoom() {
        if (sent == allowed) {
            allowed = Math.max(allowed, readCredits());
        }
        return sent != allowed && queue.hasRoom();
    }

    /** The peer's total, or -1 if it has written none yet. */
    final long readCredits() {
        long total = RawMemory.getLong(theirTotal);
        long complement = RawMemory.getLong(theirTotal + Long.BYTES);
        VarHandle.acquireFence();
        return total == ~complement ? total : -1;
    }

    /** The total to put on a frame that is about to leave. */
    final long creditsToCarry() {
        reported = granted;
        return granted;
    }

    final void takeCreditsOf(long frame) {
        allowed += Math.max(0, OpenibFrame.creditsBeyond(frame, allowed));
    }

    /** Call after each frame that was received. A peer that has used all it knows of is not kept waiting for the window. */
    @Inline
    final void reportIfDue() {
        if (granted - reported >= window || (reported == received && granted != reported)) {
            report(false);
        }
    }

    final void reportIfOwed() {
        if (owesReport) {
            report(false);
        }
    }

    /** Writes our total to the peer, now or when there is room. */
    @Hot(apart = true)
    final void report(boolean signal) {
        owesReport = !connection.isEstablished() || !queue.hasRoom();
        if (!owesReport) {
            connection.counters.creditWrites++;
            writeTotal(null, signal);
        }
    }

    /** Call only if the send queue has room. The write also stands in for a transfer of no bytes. */
    final void writeTotal(@Nullable RdmaOperation ending, boolean signal) {
        RawMemory.putLong(ourTotal, creditsToCarry());
        RawMemory.putLong(ourTotal + Long.BYTES, ~granted);
        queue.writeEntry(
                ourTotal,
                connection.creditBuffer.localKey,
                connection.remoteCreditBuffer + entryOffset,
                connection.remoteCreditKey,
                ending,
                signal);
    }
}
