package io.verbena.btl.openib.transport;

import io.verbena.btl.openib.memory.RegisteredBuffer;
import io.verbena.btl.openib.verbs.VerbsException;
import io.verbena.btl.openib.verbs.WorkQueue;
import io.verbena.platform.jit.Hot;
import io.verbena.platform.jit.Inline;
import java.util.Collection;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What has been posted to one queue pair and is not known to have arrived. A completion vouches for all the work before
 * it, so most short frames ask for none. Every frame is kept until then, to be resent if the path fails.
 */
final class SendQueue {
    /** Marks the ids of this queue's work, whose other bits count it. A receive's id is never negative. */
    private static final long SEND_ID = Long.MIN_VALUE;

    final WorkQueue queuePair;

    private final OpenibEndpoint path;
    private final OpenibCounters counters;
    private final int maxInline;
    private final int signalInterval;
    private final Work[] work;

    /** The depth, or 0 once halted. */
    private int capacity;

    private long posted;
    private long retired;

    /** The work before this will be reported. */
    private long signalled;

    private static final class Work {
        @Nullable
        CreditChannel channel;

        @Nullable
        RegisteredBuffer frame;

        int length;

        @Nullable
        RdmaOperation ending;
    }

    SendQueue(OpenibEndpoint path, WorkQueue queuePair, int depth, int maxInline) {
        this.path = path;
        this.queuePair = queuePair;
        this.maxInline = maxInline;
        counters = path.transport.counters;
        // By the time that we finalize and ask what has arrived, another job may have ended.
        signalInterval = path.peer().isOfOtherJob() ? 1 : path.transport.signalInterval;
        capacity = depth;
        work = new Work[Integer.highestOneBit(2 * depth - 1)];
        for (int index = 0; index < work.length; index++) {
            work[index] = new Work();
        }
    }

    boolean hasRoom() {
        return posted - retired < capacity;
    }

    boolean isHalted() {
        return capacity == 0;
    }

    @Inline
    void send(CreditChannel channel, RegisteredBuffer frame, int length, boolean signal) {
        int size = OpenibFrame.HEADER + length;
        long id = keep(channel, frame, length);
        try {
            queuePair.send(id, frame.address, size, frame.localKey, frameFlags(size, signal));
        } catch (VerbsException e) {
            path.lose(e);
        }
    }

    @Inline
    void write(
            CreditChannel channel,
            RegisteredBuffer frame,
            int length,
            int size,
            long remoteAddress,
            int remoteKey,
            boolean signal) {
        long id = keep(channel, frame, length);
        try {
            queuePair.write(
                    id, frame.address, size, frame.localKey, remoteAddress, remoteKey, frameFlags(size, signal));
        } catch (VerbsException e) {
            path.lose(e);
        }
    }

    /** Writes a channel's entry into the peer's credit buffer. */
    void writeEntry(
            long address,
            int localKey,
            long remoteAddress,
            int remoteKey,
            @Nullable RdmaOperation ending,
            boolean signal) {
        at(posted).ending = ending;
        long id = SEND_ID | posted++;
        try {
            queuePair.write(
                    id,
                    address,
                    CreditChannel.ENTRY,
                    localKey,
                    remoteAddress,
                    remoteKey,
                    flags(CreditChannel.ENTRY, signal));
        } catch (VerbsException e) {
            path.lose(e);
        }
    }

    /** Posts a piece of a transfer, which this queue ends if the piece is its last. */
    void post(RdmaOperation transfer, int length) {
        at(posted).ending = length == transfer.unposted() ? transfer : null;
        long id = SEND_ID | posted++;
        signalled = posted;
        try {
            transfer.post(queuePair, id, length);
        } catch (VerbsException e) {
            path.lose(e);
        }
    }

    @Inline
    private long keep(CreditChannel channel, RegisteredBuffer frame, int length) {
        Work entry = at(posted);
        entry.channel = channel;
        entry.frame = frame;
        entry.length = length;
        return SEND_ID | posted++;
    }

    @Inline
    private int frameFlags(int size, boolean signal) {
        counters.inlineFrames += size <= maxInline ? 1 : 0;
        return flags(size, signal);
    }

    /** A long frame's buffer is wanted back soon, and a full queue would otherwise never hear that it has emptied. */
    @Inline
    private int flags(int size, boolean signal) {
        int inline = size <= maxInline ? WorkQueue.INLINE : 0;
        if (signal || inline == 0 || posted - signalled >= signalInterval || !hasRoom()) {
            signalled = posted;
            return inline | WorkQueue.SIGNALED;
        }
        return inline;
    }

    static boolean isSend(long id) {
        return id < 0;
    }

    /** Ends the work up to this id. A transfer's completion may post more, and may even halt this queue. */
    @Hot(apart = true)
    void retire(long id) {
        while (retired <= (id & ~SEND_ID) && !isHalted()) {
            Work entry = at(retired++);
            RegisteredBuffer frame = entry.frame;
            RdmaOperation ending = entry.ending;
            if (frame != null) {
                entry.frame = null;
                frame.release();
                Objects.requireNonNull(entry.channel).onDelivered();
            } else if (ending != null) {
                entry.ending = null;
                ending.end(true);
            }
        }
    }

    /** Whether a fragment or transfer has yet to be vouched for. Control frames and credits are of no use to a peer that is finalizing. */
    boolean hasUnconfirmed() {
        for (long position = retired; position < posted; position++) {
            Work entry = at(position);
            if (entry.ending != null
                    || (entry.frame != null
                            && OpenibFrame.carriesFragments(OpenibFrame.sequence(entry.frame.address)))) {
                return true;
            }
        }
        return false;
    }

    boolean hasUnsignalled() {
        return signalled < posted;
    }

    /** Stops the queue pair, and gives up all that has not been vouched for. */
    void halt(Collection<PendingFrame> frames, Collection<RdmaOperation> transfers) {
        queuePair.halt();
        capacity = 0;
        for (; retired < posted; retired++) {
            Work entry = at(retired);
            if (entry.frame != null) {
                frames.add(PendingFrame.copyOf(entry.frame.address, entry.length));
                entry.frame.release();
            } else if (entry.ending != null) {
                transfers.add(entry.ending);
            }
        }
    }

    private Work at(long position) {
        return work[(int) position & (work.length - 1)];
    }
}
