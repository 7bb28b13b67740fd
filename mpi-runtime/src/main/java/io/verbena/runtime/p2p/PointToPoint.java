package io.verbena.runtime.p2p;

import io.verbena.platform.jit.Cold;
import io.verbena.platform.jit.Hot;
import io.verbena.platform.jit.Inline;
import io.verbena.platform.memory.MemoryCache;
import io.verbena.runtime.buffer.Access;
import io.verbena.runtime.buffer.BufferChecks;
import io.verbena.runtime.buffer.Epilogue;
import io.verbena.runtime.buffer.StagedCopy;
import io.verbena.runtime.buffer.UserBuffers;
import io.verbena.runtime.comm.Communicator;
import io.verbena.runtime.comm.Groups;
import io.verbena.runtime.error.ErrorClass;
import io.verbena.runtime.error.MpiError;
import io.verbena.runtime.instance.Instance;
import io.verbena.runtime.progress.ProgressEngine;
import io.verbena.spi.memory.Layout;
import io.verbena.spi.memory.Payload;
import io.verbena.spi.pml.Envelope;
import io.verbena.spi.pml.Pml;
import io.verbena.spi.progress.Operation;
import io.verbena.spi.progress.Outcome;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The application's sends, receives and probes. Call with the progress token held. Every method checks its arguments,
 * and throws {@link MpiError} before any byte moves.
 */
public final class PointToPoint {
    private static final int STREAM = Communicator.POINT_TO_POINT;

    private static final long CANCEL_GRACE_NANOS = 1_000_000_000;

    private final Pml pml;
    private final ProgressEngine engine;
    private final UserBuffers buffers;
    private final BufferedSends bufferedSends;
    private final int maxTag;

    /** Shared by all threads, so it is emptied before any wait. */
    private final Payload payload = new Payload();

    private @Nullable StagedCopy lastCopy;

    public PointToPoint(Instance instance) {
        pml = instance.pml();
        engine = instance.engine();
        buffers = instance.buffers();
        bufferedSends = new BufferedSends(engine, instance.context().settings());
        maxTag = pml.maxTag();
    }

    public BufferedSends bufferedSends() {
        return bufferedSends;
    }

    /** A blocking standard send. */
    @Inline
    public void send(Communicator comm, @Nullable Object buffer, long count, Layout layout, int to, int tag) {
        Operation send = startSend(comm, buffer, count, layout, to, tag, true);
        if (send != null) {
            finish(send, takeCopy());
        }
    }

    /**
     * Starts a standard send. Then {@link #takeCopy()}, unless the result is null.
     *
     * @param blocking whether this thread stays in the library until the operation is done
     * @return null if the send is over already
     */
    @Hot(apart = true)
    public @Nullable Operation startSend(
            Communicator comm, @Nullable Object buffer, long count, Layout layout, int to, int tag, boolean blocking) {
        StagedCopy copy = null;
        if (!isAddress(comm, to, tag) || !payload.trySet(buffer, count, layout, false, blocking)) {
            if (!isRealSend(comm, count, to, tag)) {
                return null;
            }
            copy = buffers.open(payload, buffer, count, layout, Access.READ, blocking);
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
            SendMode mode,
            Communicator comm,
            @Nullable Object buffer,
            long count,
            Layout layout,
            int to,
            int tag,
            boolean blocking) {
        return mode == SendMode.STANDARD
                ? startSend(comm, buffer, count, layout, to, tag, blocking)
                : startSpecialSend(mode, comm, buffer, count, layout, to, tag, blocking);
    }

    private @Nullable Operation startSpecialSend(
            SendMode mode,
            Communicator comm,
            @Nullable Object buffer,
            long count,
            Layout layout,
            int to,
            int tag,
            boolean blocking) {
        if (!isRealSend(comm, count, to, tag)) {
            return null;
        }
        if (mode == SendMode.SYNCHRONOUS) {
            StagedCopy copy = buffers.open(payload, buffer, count, layout, Access.READ, blocking);
            return started(comm.send(STREAM, to, tag, payload, true), copy);
        }
        buffers.check(buffer, count, layout, Access.READ);
        long bytes = count * layout.size();
        if (!bufferedSends.admits(bytes)) {
            return startSend(comm, buffer, count, layout, to, tag, blocking);
        }
        StagedCopy copy = buffers.stage(payload, buffer, count, layout, Access.READ);
        bufferedSends.adopt(comm.send(STREAM, to, tag, payload, false), copy, bytes);
        payload.clear();
        return null;
    }

    /** Posts a receive. Then {@link #takeCopy()}. */
    @Hot(apart = true)
    public Operation startReceive(
            Communicator comm,
            @Nullable Object buffer,
            long count,
            Layout layout,
            int from,
            int tag,
            boolean blocking) {
        StagedCopy copy = null;
        if (!isPattern(comm, from, tag) || !payload.trySet(buffer, count, layout, true, blocking)) {
            if (!isRealReceive(comm, from, tag)) {
                BufferChecks.checkCount(count);
                return CompletedOperation.OPERATION;
            }
            copy = buffers.open(payload, buffer, count, layout, Access.WRITE, blocking);
        }
        return started(comm.receive(STREAM, from, tag, payload), copy);
    }

    /** Starts to receive what {@link #probe} has claimed. Then {@link #takeCopy()}. */
    public Operation startReceive(
            Envelope claimed, @Nullable Object buffer, long count, Layout layout, boolean blocking) {
        StagedCopy copy = buffers.open(payload, buffer, count, layout, Access.WRITE, blocking);
        return started(pml.receiveClaimed(claimed, payload), copy);
    }

    /** The copy that stands in for the buffer of the operation just started, if any. Its taker must end it. */
    public @Nullable StagedCopy takeCopy() {
        StagedCopy copy = lastCopy;
        if (copy != null) {
            lastCopy = null;
        }
        return copy;
    }

    /** Waits for an operation, ends its copy, releases it, and throws if it failed. */
    public void finish(Operation operation, @Nullable StagedCopy copy) {
        engine.await(operation);
        conclude(operation, copy);
    }

    /** Waits for a blocking receive. An interrupt withdraws one that has not matched, which is then released. */
    @Inline
    public void awaitReceive(Operation receive, @Nullable StagedCopy copy) {
        if (!engine.awaitInterruptibly(receive)) {
            withdraw(receive, copy);
        }
    }

    @Cold
    private void withdraw(Operation receive, @Nullable StagedCopy copy) {
        receive.cancel();
        engine.await(receive);
        if (receive.outcome() == Outcome.CANCELLED) {
            conclude(receive, copy);
            throw MpiError.interrupted(ErrorClass.OTHER, "the receive had matched no message, and is withdrawn");
        }
    }

    /**
     * Cancels an operation of the user's. Where the transport cannot, it gives the operation a moment to end by itself.
     *
     * @param stillOurs false once another thread has completed the operation
     */
    public void cancel(Operation operation, BooleanSupplier stillOurs) {
        if (operation.isDone() || operation.isCancellable()) {
            operation.cancel();
            return;
        }
        long start = System.nanoTime();
        engine.await(() ->
                !stillOurs.getAsBoolean() || operation.isDone() || System.nanoTime() - start > CANCEL_GRACE_NANOS);
        if (stillOurs.getAsBoolean() && !operation.isDone()) {
            throw new MpiError(
                    ErrorClass.UNSUPPORTED_OPERATION,
                    "UCX cannot cancel a send, and this one waits for its receive; receive the message, or run with --mca pml ob1");
        }
    }

    /** Like {@link #finish}, for an operation that is done. */
    public static void conclude(Operation done, @Nullable Epilogue epilogue) {
        if (epilogue == null && done.outcome() == Outcome.OK) {
            done.release();
        } else {
            concludeInFull(done, epilogue);
        }
    }

    @Cold
    private static void concludeInFull(Operation done, @Nullable Epilogue epilogue) {
        MpiError failure = Outcomes.failureOf(done);
        try {
            if (epilogue != null) {
                epilogue.run(done);
            }
        } finally {
            done.release();
        }
        if (failure != null) {
            throw failure;
        }
    }

    /**
     * Sends and receives at once.
     *
     * @param copySent whether the two buffers are one, so that what is sent must be copied first
     * @return the receive, which may not be done yet; then {@link #takeCopy()}
     */
    @Inline
    public Operation exchange(
            Communicator comm,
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
        if (!isPattern(comm, from, inTag)
                || MemoryCache.plain(in, inLayout.reach(inCount), inLayout.primitives(), true, true) == null) {
            // No byte may leave if the receive is going to be refused.
            checkSend(comm, out, outCount, outLayout, to, outTag);
            checkReceive(comm, in, inCount, inLayout, from, inTag);
        }
        Operation send = copySent
                ? startCopiedSend(comm, out, outCount, outLayout, to, outTag)
                : startSend(comm, out, outCount, outLayout, to, outTag, true);
        StagedCopy sent = send == null ? null : takeCopy();
        Operation receive = startReceive(comm, in, inCount, inLayout, from, inTag, true);
        return send == null ? receive : finishSendOf(receive, send, sent);
    }

    @Cold
    private @Nullable Operation startCopiedSend(
            Communicator comm, @Nullable Object buffer, long count, Layout layout, int to, int tag) {
        if (!isRealSend(comm, count, to, tag)) {
            return null;
        }
        StagedCopy copy = buffers.stage(payload, buffer, count, layout, Access.READ);
        return started(comm.send(STREAM, to, tag, payload, false), copy);
    }

    @Cold
    private Operation finishSendOf(Operation receive, Operation send, @Nullable StagedCopy sent) {
        StagedCopy received = takeCopy();
        try {
            finish(send, sent);
        } catch (MpiError e) {
            receive.cancel();
            finish(receive, received);
            throw e;
        }
        return started(receive, received);
    }

    /** Checks a send that is to start later. */
    @Cold
    public void checkSend(Communicator comm, @Nullable Object buffer, long count, Layout layout, int to, int tag) {
        if (isRealSend(comm, count, to, tag)) {
            buffers.check(buffer, count, layout, Access.READ);
        }
    }

    /** Checks a receive that is to start later. */
    @Cold
    public void checkReceive(Communicator comm, @Nullable Object buffer, long count, Layout layout, int from, int tag) {
        BufferChecks.checkCount(count);
        if (isRealReceive(comm, from, tag)) {
            buffers.check(buffer, count, layout, Access.WRITE);
        }
    }

    /**
     * Looks for a message.
     *
     * @param claim whether to take it out of matching
     * @return null if there is none and the call is not {@code blocking}
     */
    public @Nullable Envelope probe(Communicator comm, int from, int tag, boolean claim, boolean blocking) {
        if (!isRealReceive(comm, from, tag)) {
            return CompletedOperation.ENVELOPE;
        }
        int context = comm.context(STREAM);
        Envelope found = look(context, from, tag, claim);
        if (found == null && !blocking) {
            engine.pollPolitely();
            return look(context, from, tag, claim);
        }
        for (long idle = 0; found == null; ) {
            idle = engine.step(idle);
            found = look(context, from, tag, claim);
            if (found == null && ProgressEngine.isInterrupted(idle)) {
                // Ends the probe for whoever watches waits.
                engine.noteProbe(context, from, tag, true);
                throw MpiError.interrupted(ErrorClass.OTHER, "the probe had found no message");
            }
        }
        return found;
    }

    public void checkTag(int tag) {
        if (tag < 0 || tag > maxTag) {
            throw badTag(tag);
        }
    }

    private @Nullable Envelope look(int context, int from, int tag, boolean claim) {
        Envelope found = claim ? pml.claim(context, from, tag) : pml.probe(context, from, tag);
        engine.noteProbe(context, from, tag, found != null);
        return found;
    }

    private Operation started(Operation operation, @Nullable StagedCopy copy) {
        payload.clear();
        if (copy != null) {
            lastCopy = copy;
        }
        return operation;
    }

    /** The usual case, for which {@link #isRealSend} need not be asked. */
    private boolean isAddress(Communicator comm, int rank, int tag) {
        return (rank | tag) >= 0 && rank < comm.remoteSize && tag <= maxTag;
    }

    /** The same for a receive. */
    private boolean isPattern(Communicator comm, int rank, int tag) {
        return rank >= Pml.ANY && tag >= Pml.ANY && rank < comm.remoteSize && tag <= maxTag;
    }

    @Cold
    private boolean isRealSend(Communicator comm, long count, int to, int tag) {
        checkTag(tag);
        if (to == Communicator.PROC_NULL) {
            BufferChecks.checkCount(count);
            return false;
        }
        Groups.checkRank(comm.remote().group(), to);
        return true;
    }

    @Cold
    private boolean isRealReceive(Communicator comm, int from, int tag) {
        if (tag != Pml.ANY) {
            checkTag(tag);
        }
        if (from != Pml.ANY && from != Communicator.PROC_NULL) {
            Groups.checkRank(comm.remote().group(), from);
        }
        return from != Communicator.PROC_NULL;
    }

    private MpiError badTag(int tag) {
        return new MpiError(ErrorClass.TAG, "the tag is " + tag + "; tags run from 0 to " + maxTag);
    }
}
