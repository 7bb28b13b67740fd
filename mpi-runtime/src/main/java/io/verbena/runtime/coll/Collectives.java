package io.verbena.runtime.coll;

import io.verbena.runtime.buffer.Epilogue;
import io.verbena.runtime.error.MpiError;
import io.verbena.spi.memory.Memory;
import io.verbena.spi.progress.Operation;
import org.jspecify.annotations.Nullable;

/**
 * The collectives of one communicator. Call with the progress token held, in the same order on every member.
 *
 * <p>The runtime's own exchanges use the methods that take whole {@link Memory} buffers. These start a call and return
 * it: wait for it or listen to it like any {@link Operation}, and release it.
 */
public final class Collectives {
    private final CollRuntime runtime;
    private final Team team;
    private @Nullable CallQueue queue;

    Collectives(CollRuntime runtime, Team team) {
        this.runtime = runtime;
        this.team = team;
    }

    public Team team() {
        return team;
    }

    /** A call to describe, and then to {@link #run}, {@link #start} or {@linkplain Call#abandon abandon}. */
    public Call newCall(Collective kind) {
        return runtime.takeCall().begin(kind);
    }

    /** Starts a call. Once it is done, run it as its own {@link Epilogue} and release it. */
    public Call start(Call call) {
        CallQueue calls = enqueue(call, false);
        calls.advanceLast();
        if (!calls.isEmpty()) {
            runtime.watch(calls);
        }
        return call;
    }

    /** Carries out a call, and releases it. */
    public void run(Call call) {
        CallQueue calls = enqueue(call, true);
        for (long idle = 0; ; ) {
            boolean moved = calls.advance();
            if (call.isDone()) {
                break;
            }
            idle = runtime.engine().step(moved ? 0 : idle);
        }
        try {
            call.run(call);
        } finally {
            call.release();
        }
    }

    /** Waits for a call that has started, and releases it. */
    public void await(Call call) {
        runtime.engine().await(call);
        try {
            call.run(call);
        } finally {
            call.release();
        }
    }

    private CallQueue enqueue(Call call, boolean blocking) {
        if (queue == null) {
            queue = new CallQueue(runtime, team);
        }
        try {
            call.open(blocking);
        } catch (MpiError e) {
            call.abandon();
            throw e;
        }
        queue.add(call);
        return queue;
    }

    /** Starts a barrier; on an intercommunicator, of both groups. */
    public Call barrier() {
        return start(newCall(Collective.BARRIER));
    }

    /** Starts a broadcast within the local group, on an intercommunicator too. */
    public Call localBcast(Memory data, int root) {
        Call call = newCall(Collective.BCAST);
        call.setLocal();
        call.setRoot(root);
        call.receive().bytes(data, 1);
        return start(call);
    }

    /** Starts to gather equal contributions from the local group, on an intercommunicator too. */
    public Call localAllGather(Memory own, Memory all) {
        Call call = newCall(Collective.ALLGATHER);
        call.setLocal();
        call.send().bytes(own, 1);
        call.receive().bytes(all, team.size());
        return start(call);
    }

    /** Starts to gather equal contributions; on an intercommunicator, those of the remote group. */
    public Call allGather(Memory own, Memory all) {
        Call call = newCall(Collective.ALLGATHER);
        call.send().bytes(own, 1);
        call.receive().bytes(all, team.remoteSize() == 0 ? team.size() : team.remoteSize());
        return start(call);
    }

    /** Starts an exchange of blocks whose sizes in bytes both sides know, and that lie end to end. */
    public Call allToAllv(Memory out, int[] outSizes, Memory in, int[] inSizes) {
        Call call = newCall(Collective.ALLTOALLV);
        call.send().bytes(out, outSizes);
        call.receive().bytes(in, inSizes);
        return start(call);
    }

    /** Frees what the components hold, as soon as the calls in flight are done. */
    public void close() {
        if (queue != null) {
            queue.close();
            queue = null;
        }
    }
}
