package io.verbena.runtime.p2p;

import io.verbena.platform.jit.Cold;
import io.verbena.platform.jit.Hot;
import io.verbena.platform.jit.Inline;
import io.verbena.platform.memory.MemoryCache;
import io.verbena.runtime.buffer.Access;
import io.verbena.runtime.buffer.BufferChecks;
import io.verbena.runtime.buffer.StagedCopy;
import io.verbena.runtime.buffer.UserBuffers;
import io.verbena.runtime.comm.CommCore;
import io.verbena.runtime.comm.Groups;
import io.verbena.runtime.datatype.TypeMap;
import io.verbena.runtime.error.ErrorClass;
import io.verbena.runtime.error.MpiError;
import io.verbena.runtime.progress.FailureScope;
import io.verbena.runtime.progress.ProgressEngine;
import io.verbena.runtime.progress.WaitResult;
import io.verbena.spi.memory.Layout;
import io.verbena.spi.memory.Payload;
import io.verbena.spi.pml.Envelope;
import io.verbena.spi.pml.Pml;
import io.verbena.spi.progress.Awaitable;
import io.verbena.spi.progress.Operation;
import io.verbena.spi.progress.Outcome;
import org.jspecify.annotations.Nullable;

/**
 * The application's sends, receives and probes on one communicator. Call with the progress token held. Every method checks its arguments,
 * and throws {@link MpiError} before any byte moves.
 */
public final class PointToPoint {
    private static final int STREAM = CommCore.POINT_TO_POINT;

    private final CommCore comm;
    private final Requests requests;
    private final CompletedOperation completed;
    private final Pml pml;
    private final ProgressEngine engine;
    private final UserBuffers buffers;
    private final int maxTag;

    /** {@link Pml#ANY}; or 0 in a fault-tolerant job, which so sends a wildcard the long way at no cost to any other job. */
    private final int lowestSource;

    /** The account of the process or session, until the communicator has one of its own. */
    private BufferedSends bufferedSends;

    private boolean ownsBufferedSends;

    /** Shared by all threads, so it is emptied before any wait. */
    private final Payload payload = new Payload();

    public PointToPoint(CommCore comm, Requests requests, BufferedSends bufferedSends) {
        this.comm = comm;
        this.requests = requests;
        this.bufferedSends = bufferedSends;
        pml = comm.instance().pml();
        engine = comm.instance().engine();
        buffers = comm.instance().buffers();
        completed = requests.completed;
        maxTag = pml.maxTag();
        lowestSource = comm.instance().isFaultTolerant() ? 0 : Pml.ANY;
    }

    /** The communicator's own account of buffered sends. */
    public BufferedSends bufferedSends() {
        if (!ownsBufferedSends) {
            ownsBufferedSends = true;
            bufferedSends = bufferedSends.nested();
        }
        return bufferedSends;
    }

    /** Puts a new communicator's buffered sends under a session's account, in place of the process's. */
    public void bufferWithin(BufferedSends account) {
        bufferedSends = account;
    }

    /** A blocking standard send. */
    @Inline
    public void send(@Nullable Object buffer, long count, Layout layout, int to, int tag) {
        Operation send = startSend(buffer, count, layout, to, tag, true);
        if (send != null) {
            requests.finish(send);
        }
    }

    /**
     * Starts a standard send.
     *
     * @param blocking whether this thread stays in the library until the operation is done
     * @return null if the send is over already
     */
    @Hot(apart = true)
    public @Nullable Operation startSend(
            @Nullable Object buffer, long count, Layout layout, int to, int tag, boolean blocking) {
        StagedCopy copy = null;
        if (!isAddress(to, tag) || !payload.trySet(buffer, count, layout, false, blocking)) {
            if (!isRealSend(count, to, tag)) {
                return null;
            }
            if (comm.outlookFor(to) != Outcome.OK) {
                return new CompletedOperation(comm.outlookFor(to));
            }
            copy = buffers.openFor(pml, payload, buffer, count, layout, Access.READ, blocking);
        }
        if (!comm.sendNow(STREAM, to, tag, payload)) {
            return started(comm.send(STREAM, to, tag, payload, false), copy);
        }
        payload.clear();
        if (copy != null) {
            copy.discard();
        }
        return null;
    }

    /** Like the other {@code startSend}, in any mode. */
    @Inline
    public @Nullable Operation startSend(
            SendMode mode, @Nullable Object buffer, long count, Layout layout, int to, int tag, boolean blocking) {
        return mode == SendMode.STANDARD
                ? startSend(buffer, count, layout, to, tag, blocking)
                : startSpecialSend(mode, buffer, count, layout, to, tag, blocking);
    }

    private @Nullable Operation startSpecialSend(
            SendMode mode, @Nullable Object buffer, long count, Layout layout, int to, int tag, boolean blocking) {
        if (!isRealSend(count, to, tag)) {
            return null;
        }
        if (comm.outlookFor(to) != Outcome.OK) {
            return new CompletedOperation(comm.outlookFor(to));
        }
        if (mode == SendMode.SYNCHRONOUS) {
            StagedCopy copy = buffers.openFor(pml, payload, buffer, count, layout, Access.READ, blocking);
            return started(comm.send(STREAM, to, tag, payload, true), copy);
        }
        buffers.check(buffer, count, layout, Access.READ);
        long bytes = count * layout.size();
        BufferedSends payer = bufferedSends.payer();
        if (!payer.admits(bytes)) {
            return startSend(buffer, count, layout, to, tag, blocking);
        }
        StagedCopy copy = buffers.stage(payload, buffer, count, layout, Access.READ);
        payer.adopt(comm.send(STREAM, to, tag, payload, false), copy, bytes);
        payload.clear();
        return null;
    }

    /** Posts a receive. */
    @Hot(apart = true)
    public Operation startReceive(
            @Nullable Object buffer, long count, Layout layout, int from, int tag, boolean blocking) {
        StagedCopy copy = null;
        if (!isPattern(from, tag) || !payload.trySet(buffer, count, layout, true, blocking)) {
            if (!isRealReceive(from, tag)) {
                BufferChecks.checkCount(count);
                return completed;
            }
            if (from < lowestSource && !comm.isRevoked()) {
                return startWildcard(buffer, count, layout, tag, blocking);
            }
            if (outlookOfReceive(from, tag) != Outcome.OK) {
                return new CompletedOperation(comm.outlookFor(from));
            }
            copy = buffers.openFor(pml, payload, buffer, count, layout, Access.WRITE, blocking);
            if (comm.outlookFor(from) != Outcome.OK) {
                return startedOnArrived(comm.receive(STREAM, from, tag, payload), copy);
            }
        }
        return started(comm.receive(STREAM, from, tag, payload), copy);
    }

    @Cold
    private Operation startWildcard(@Nullable Object buffer, long count, Layout layout, int tag, boolean blocking) {
        StagedCopy copy = buffers.openFor(pml, payload, buffer, count, layout, Access.WRITE, blocking);
        return started(comm.receiveFromAny(tag, payload), copy);
    }

    /** Starts to receive what {@link #probe} has claimed. */
    public Operation startReceive(
            Envelope claimed, @Nullable Object buffer, long count, Layout layout, boolean blocking) {
        if (claimed instanceof CompletedOperation) {
            return completed;
        }
        StagedCopy copy = buffers.openFor(pml, payload, buffer, count, layout, Access.WRITE, blocking);
        return startedOnArrived(pml.receiveClaimed(claimed, payload), copy);
    }

    @Cold
    private Operation startedOnArrived(Operation receive, @Nullable StagedCopy copy) {
        started(receive, copy);
        comm.failReceivesFromTheLost();
        return receive;
    }

    /** Waits for a blocking receive, which must then be concluded. An interrupt withdraws one that has not matched, and throws. */
    @Inline
    public Operation awaitReceive(Operation receive) {
        if (!receive.isDone() && engine.await(receive, null, true, ProgressEngine.FOREVER) != WaitResult.DONE) {
            withdraw(receive);
        }
        return receive;
    }

    @Cold
    private void withdraw(Operation receive) {
        receive.cancel();
        engine.await(receive);
        if (receive.outcome() == Outcome.CANCELLED) {
            requests.conclude(receive);
            throw MpiError.interrupted(ErrorClass.OTHER, "the receive had matched no message, and is withdrawn");
        }
    }

    /** What has arrived from a rank can be received after the rank is lost. */
    private Outcome outlookOfReceive(int from, int tag) {
        Outcome outlook = comm.outlookFor(from);
        return outlook == Outcome.PROC_FAILED && pml.probe(comm.context(STREAM), from, tag) != null
                ? Outcome.OK
                : outlook;
    }

    /**
     * Sends and receives at once.
     *
     * @param copySent whether the two buffers are one, so that what is sent must be copied first
     * @return the receive, which may not be done yet
     */
    @Inline
    public Operation exchange(
            @Nullable Object out,
            long outCount,
            Layout outLayout,
            int to,
            int outTag,
            @Nullable Object in,
            long inCount,
            Layout inLayout,
            int from,
            int inTag,
            boolean copySent) {
        if (!isPattern(from, inTag)
                || MemoryCache.plain(in, inLayout.reach(inCount), inLayout.primitives(), true, true) == null) {
            // No byte may leave if the receive is going to be refused.
            checkSend(out, outCount, outLayout, to, outTag);
            checkReceive(in, inCount, inLayout, from, inTag);
        }
        Operation send = copySent
                ? startCopiedSend(out, outCount, outLayout, to, outTag)
                : startSend(out, outCount, outLayout, to, outTag, true);

        Operation receive = startReceive(in, inCount, inLayout, from, inTag, true);
        if (send != null) {
            finishSendBeside(receive, send);
        }
        return receive;
    }

    /** Like {@link #exchange}, but waits for neither half. */
    public Operation startExchange(
            @Nullable Object out,
            long outCount,
            Layout outLayout,
            int to,
            int outTag,
            @Nullable Object in,
            long inCount,
            Layout inLayout,
            int from,
            int inTag,
            boolean copySent) {
        checkSend(out, outCount, outLayout, to, outTag);
        checkReceive(in, inCount, inLayout, from, inTag);
        Operation send = copySent
                ? startCopiedSend(out, outCount, outLayout, to, outTag)
                : startSend(out, outCount, outLayout, to, outTag, false);
        try {
            Operation receive = startReceive(in, inCount, inLayout, from, inTag, false);
            return send == null ? receive : Exchange.of(send, receive);
        } catch (MpiError e) {
            if (send != null) {
                requests.free(send);
            }
            throw e;
        }
    }

    @Cold
    private void finishSendBeside(Operation receive, Operation send) {
        try {
            requests.finish(send);
        } catch (MpiError e) {
            receive.cancel();
            requests.finish(receive);
            throw e;
        }
    }

    /** Finishes a standard send here and now, or does nothing. */
    @Inline
    boolean trySendNow(@Nullable Object buffer, long count, Layout layout, int to, int tag) {
        boolean sent = isAddress(to, tag)
                && payload.trySet(buffer, count, layout, false, true)
                && comm.sendNow(STREAM, to, tag, payload);
        payload.clear();
        return sent;
    }

    /** Starts a standard send of a copy of the data. */
    @Cold
    @Nullable
    Operation startCopiedSend(@Nullable Object buffer, long count, Layout layout, int to, int tag) {
        if (!isRealSend(count, to, tag) || comm.outlookFor(to) != Outcome.OK) {
            return startSend(buffer, count, layout, to, tag, true);
        }
        StagedCopy copy = buffers.stage(payload, buffer, count, layout, Access.READ);
        return started(comm.send(STREAM, to, tag, payload, false), copy);
    }

    /** Checks a send that is to start later. */
    @Cold
    public void checkSend(@Nullable Object buffer, long count, Layout layout, int to, int tag) {
        if (isRealSend(count, to, tag)) {
            buffers.check(buffer, count, layout, Access.READ);
        }
    }

    /** Checks a receive that is to start later. */
    @Cold
    public void checkReceive(@Nullable Object buffer, long count, Layout layout, int from, int tag) {
        BufferChecks.checkCount(count);
        if (isRealReceive(from, tag)) {
            buffers.check(buffer, count, layout, Access.WRITE);
        }
    }

    /**
     * Looks for a message.
     *
     * @param claim whether to take it out of matching
     * @return null if there is none and the call is not {@code blocking}
     */
    public @Nullable Envelope probe(int from, int tag, boolean claim, boolean blocking) {
        if (!isRealReceive(from, tag)) {
            return completed;
        }
        Envelope found = look(from, tag, claim);
        if (found == null && !blocking) {
            engine.pollPolitely();
            found = look(from, tag, claim);
            if (found != null || comm.outlookFor(from) == Outcome.OK) {
                return found;
            }
        }
        return found != null ? found : new ProbeWait(from, tag, claim).await(true);
    }

    /** Sends bytes to a rank, and returns those of any length that it sends back. No interrupt ends it. */
    public byte[] swap(int rank, int tag, byte[] own) {
        Groups.checkRank(comm.remote().group(), rank);
        Operation send = startSend(own, own.length, TypeMap.BYTE, rank, tag, true);
        Envelope reply = new ProbeWait(rank, tag, true).await(false);
        byte[] theirs = new byte[Math.toIntExact(reply.bytes())];
        requests.finish(startReceive(reply, theirs, theirs.length, TypeMap.BYTE, true));
        if (send != null) {
            requests.finish(send);
        }
        return theirs;
    }

    private final class ProbeWait implements Awaitable, FailureScope {
        private final int from;
        private final int tag;
        private final boolean claim;
        private @Nullable Envelope found;

        ProbeWait(int from, int tag, boolean claim) {
            this.from = from;
            this.tag = tag;
            this.claim = claim;
        }

        Envelope await(boolean interruptible) {
            engine.await(this, this, interruptible, ProgressEngine.FOREVER);
            if (found != null) {
                return found;
            }
            // Ends the probe for whoever watches waits.
            engine.noteProbe(comm.context(STREAM), from, tag, true);
            MpiError failure = failure();
            throw failure != null ? failure : MpiError.interrupted(ErrorClass.OTHER, "the probe had found no message");
        }

        @Override
        public boolean isDone() {
            found = look(from, tag, claim);
            return found != null;
        }

        @Override
        public @Nullable MpiError failure() {
            Outcome outlook = comm.outlookFor(from);
            return outlook == Outcome.OK ? null : comm.peerFailures().errorFor(outlook);
        }
    }

    public void checkTag(int tag) {
        if (tag < 0 || tag > maxTag) {
            throw badTag(tag);
        }
    }

    private @Nullable Envelope look(int from, int tag, boolean claim) {
        int context = comm.context(STREAM);
        Envelope found = claim ? pml.claim(context, from, tag) : pml.probe(context, from, tag);
        engine.noteProbe(context, from, tag, found != null);
        return found;
    }

    private Operation started(Operation operation, @Nullable StagedCopy copy) {
        payload.clear();
        if (copy != null) {
            operation.setEpilogue(copy);
        }
        return operation;
    }

    /** The usual case, for which {@link #isRealSend} need not be asked. */
    private boolean isAddress(int rank, int tag) {
        return (rank | tag) >= 0 && rank < comm.soundRanks && tag <= maxTag;
    }

    /** The same for a receive. */
    @Inline
    private boolean isPattern(int rank, int tag) {
        return rank >= lowestSource && tag >= Pml.ANY && rank < comm.soundRanks && tag <= maxTag;
    }

    @Cold
    private boolean isRealSend(long count, int to, int tag) {
        checkTag(tag);
        if (to == CommCore.PROC_NULL) {
            BufferChecks.checkCount(count);
            return false;
        }
        Groups.checkRank(comm.remote().group(), to);
        return true;
    }

    @Cold
    private boolean isRealReceive(int from, int tag) {
        if (tag != Pml.ANY) {
            checkTag(tag);
        }
        if (from != Pml.ANY && from != CommCore.PROC_NULL) {
            Groups.checkRank(comm.remote().group(), from);
        }
        return from != CommCore.PROC_NULL;
    }

    private MpiError badTag(int tag) {
        return new MpiError(ErrorClass.TAG, "the tag is " + tag + "; tags run from 0 to " + maxTag);
    }
}
