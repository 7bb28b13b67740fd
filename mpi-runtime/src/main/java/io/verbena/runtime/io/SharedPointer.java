package io.verbena.runtime.io;

import io.verbena.runtime.comm.CommCore;
import io.verbena.runtime.comm.InternalComm;
import io.verbena.runtime.error.MpiError;
import io.verbena.spi.memory.Payload;
import io.verbena.spi.pml.Pml;
import io.verbena.spi.progress.Operation;
import io.verbena.spi.progress.Outcome;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The file pointer that all ranks share, as a position in the view. Rank 0 keeps it, and answers the others from
 * whatever drives its progress, so it needs neither locks nor a second file. Use with the progress token held.
 */
final class SharedPointer implements Operation.Listener {
    private static final int STREAM = CommCore.POINT_TO_POINT;
    private static final int ASK_TAG = 0;
    private static final int ANSWER_TAG = 1;

    private final IoRuntime runtime;
    private final InternalComm internal;
    private final CommCore comm;
    private final long[] asked = new long[1];
    private @Nullable Operation listening;
    private boolean closing;
    private long position;

    SharedPointer(IoRuntime runtime, InternalComm internal, long position) {
        this.runtime = runtime;
        this.internal = internal;
        this.comm = internal.communicator();
        this.position = position;
        if (comm.rank() == 0 && comm.size() > 1) {
            onDone(listen());
        }
    }

    /** Moves it, and returns where it was. */
    long advance(long bytes) {
        if (comm.rank() == 0) {
            // A rank 0 that only takes its own turns never waits, and would keep the others from theirs.
            runtime.engine.poll();
            return add(bytes);
        }
        long[] answer = new long[1];
        Operation receive = comm.receive(STREAM, 0, ANSWER_TAG, Payload.of(MemorySegment.ofArray(answer)));
        send(0, ASK_TAG, bytes);
        runtime.engine.await(receive);
        receive.release();
        MpiError failure = comm.failure();
        if (failure != null) {
            throw failure;
        }
        return answer[0];
    }

    /** Collective. Moves it past everyone's bytes, and returns where this rank's start. */
    long advanceInOrder(long bytes) {
        long[] all = internal.allGather(bytes);
        long start =
                internal.allGather(comm.rank() == 0 ? add(Arrays.stream(all).sum()) : 0)[0];
        return start + Arrays.stream(all, 0, comm.rank()).sum();
    }

    /** Call on all ranks, between two exchanges that keep every rank from using the pointer. */
    void set(long position) {
        this.position = position;
    }

    private long add(long bytes) {
        position += bytes;
        return position - bytes;
    }

    private Operation listen() {
        return comm.receive(STREAM, Pml.ANY, ASK_TAG, Payload.of(MemorySegment.ofArray(asked)));
    }

    /** A loop, since a backlog would otherwise nest one listener in another. */
    @Override
    public void onDone(Operation first) {
        Operation next = first;
        while (next != null && next.isDone()) {
            Operation done = next;
            if (done.outcome() == Outcome.OK) {
                send(done.source(), ANSWER_TAG, add(asked[0]));
            }
            next = closing || done.outcome() == Outcome.PROC_FAILED ? null : listen();
            done.release();
        }
        listening = next;
        if (next != null) {
            next.whenDone(this);
        }
    }

    private void send(int to, int tag, long value) {
        comm.send(STREAM, to, tag, Payload.of(MemorySegment.ofArray(new long[] {value})), false)
                .release();
    }

    /** Call when no rank can ask any more. */
    void close() {
        closing = true;
        if (listening != null) {
            listening.cancel();
        }
        runtime.engine.await(() -> listening == null);
    }
}
