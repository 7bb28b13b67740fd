package io.verbena.btl.openib.transport;

import io.verbena.btl.openib.memory.Block;
import io.verbena.platform.jit.Hot;
import io.verbena.platform.jit.Inline;
import io.verbena.platform.memory.RawMemory;
import java.lang.invoke.VarHandle;
import org.jspecify.annotations.Nullable;

/**
 * One ordered stream of frames each way within a {@link Connection}, and its flow control.
 *
 * <p>Credits are running totals, so hearing one twice or late does no harm. Each frame carries its lane's total. When no
 * frame is going that way, the total is written by RDMA into the peer's mailbox, which needs no credit itself and is
 * read only by a sender that has run out. A mailbox entry is the total and its complement, so that a half-written one
 * shows.
 */
abstract class Lane {
    /** The bytes of a lane's entry in a mailbox. */
    static final int ENTRY = 16;

    final Connection connection;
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
    private final long inbox;

    private final long outbox;
    private boolean owesReport;

    Lane(Connection connection, SendQueue queue, Block mailbox, int index, int lanes) {
        this.connection = connection;
        this.queue = queue;
        entryOffset = index * ENTRY;
        inbox = mailbox.address + entryOffset;
        outbox = inbox + (long) lanes * ENTRY;
    }

    /** Hands a filled frame to the device. Call only if {@link #hasRoom()}. */
    abstract void transmit(Block frame, int length, boolean signal);

    /** The device has delivered one of this lane's frames. */
    void onDelivered() {}

    @Inline
    final boolean hasRoom() {
        if (sent == allowed) {
            allowed = Math.max(allowed, readMailbox());
        }
        return sent != allowed && queue.hasRoom();
    }

    /** The peer's total, or -1 if it has written none yet. */
    final long readMailbox() {
        long total = RawMemory.getLong(inbox);
        long complement = RawMemory.getLong(inbox + Long.BYTES);
        VarHandle.acquireFence();
        return total == ~complement ? total : -1;
    }

    /** The total to put on a frame that is about to leave. */
    final long creditsToCarry() {
        reported = granted;
        return granted;
    }

    final void takeCreditsOf(long frame) {
        allowed += Math.max(0, Frame.creditsBeyond(frame, allowed));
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
    final void writeTotal(@Nullable Transfer ending, boolean signal) {
        RawMemory.putLong(outbox, creditsToCarry());
        RawMemory.putLong(outbox + Long.BYTES, ~granted);
        queue.writeEntry(
                outbox,
                connection.mailbox.localKey,
                connection.remoteMailbox + entryOffset,
                connection.remoteMailboxKey,
                ending,
                signal);
    }
}
