package io.verbena.runtime.coll;

import io.verbena.platform.jit.Cold;
import io.verbena.platform.jit.Inline;
import io.verbena.runtime.coll.schedule.CollGroup;
import io.verbena.runtime.datatype.TypeMap;
import io.verbena.runtime.error.MpiError;
import io.verbena.runtime.op.ReduceOp;
import io.verbena.spi.progress.Epilogue;
import org.jspecify.annotations.Nullable;

/**
 * The collectives of one communicator. Call with the progress token held, in the same order on every member.
 */
public final class Collectives {
    /** Stands for the buffer that a call in place leaves out. */
    public static final Object IN_PLACE = new Object();

    private final CollRuntime runtime;
    private final CollGroup group;
    private @Nullable CallQueue queue;
    private @Nullable ShortCollectives shortCalls;

    Collectives(CollRuntime runtime, CollGroup group) {
        this.runtime = runtime;
        this.group = group;
    }

    /** A call to describe, and then to {@link #run} or {@link #start}. */
    public Call newCall(Collective kind) {
        return runtime.newCall(kind);
    }

    /** A call that carries out an allgather of the library's own. */
    public Call newCall(InternalAllgather allgather) {
        Call call = runtime.newCall(Collective.BARRIER);
        call.internal = allgather;
        return call;
    }

    /** Starts a call, which is its own {@link Epilogue}. */
    public Call start(Call call) {
        CallQueue calls = enqueue(call, false);
        call.setEpilogue(call);
        calls.advanceLast();
        if (!calls.isEmpty()) {
            runtime.watch(calls);
        }
        return call;
    }

    /** Opens the buffers of a call that is to be a {@link PersistentCall}. */
    public void openToKeep(Call call) {
        try {
            queue();
            call.open(false);
        } catch (MpiError e) {
            call.abandon();
            throw refuse(e);
        }
    }

    CollGroup group() {
        return group;
    }

    CallQueue queue() {
        return queue != null ? queue : open();
    }

    /** Carries out a call, and releases it. */
    public void run(Call call) {
        enqueue(call, true).await(call.turn);
        try {
            call.run(call);
        } finally {
            call.release();
        }
    }

    /**
     * Carries out a blocking call if it is one of the {@link ShortCollectives}. Only the arguments that matter on this rank are
     * looked at.
     *
     * @param in the send buffer, or {@link #IN_PLACE}
     * @param inBytes of one block of it, or -1 if that is not one run from the start or cannot be told
     * @param root 0 where there is none
     * @param op null unless the call reduces, in which case it has been checked against the type
     * @return false if it has done nothing, so that a {@link Call} must be made, which also reports what is wrong
     */
    @Inline
    public boolean tryShort(
            Collective kind,
            @Nullable Object in,
            long inBytes,
            int inPrimitives,
            @Nullable Object out,
            long outBytes,
            int outPrimitives,
            int root,
            TypeMap type,
            @Nullable ReduceOp op) {
        if (queue == null) {
            open();
        }
        return shortCalls != null
                && shortCalls.run(kind, in, inBytes, inPrimitives, out, outBytes, outPrimitives, root, type, op);
    }

    /** Does a whole {@code reduceLocal} if it needs no plan. Otherwise it does nothing, and returns false. */
    public boolean tryReduceLocally(
            @Nullable Object in, @Nullable Object inOut, long count, TypeMap type, ReduceOp op) {
        if (queue == null) {
            open();
        }
        return shortCalls != null && ShortCollectives.reduceLocally(in, inOut, count, type, op);
    }

    /** Chooses the modules now, which the first call would otherwise do. Sends nothing. */
    public void prepare() {
        if (queue == null && !runtime.putsOffOpening()) {
            open();
        }
    }

    @Cold
    private CallQueue open() {
        queue = new CallQueue(runtime, group);
        if (group.remoteSize() == 0 && !group.isChecked() && runtime.buffers().device() == null) {
            shortCalls = new ShortCollectives(runtime, group, queue);
        }
        return queue;
    }

    private CallQueue enqueue(Call call, boolean blocking) {
        CallQueue calls = queue();
        MpiError failure = group.failure();
        if (failure != null) {
            call.abandon();
            throw failure;
        }
        try {
            call.open(blocking);
        } catch (MpiError e) {
            call.abandon();
            throw refuse(e);
        }
        RefusalCheck check = calls.takeRefusalCheck();
        if (check != null) {
            Call first = newCall(check);
            add(calls, first, false);
            first.release();
            calls.advanceLast();
        }
        add(calls, call, blocking);
        return calls;
    }

    private void add(CallQueue calls, Call call, boolean blocking) {
        group.announce(call);
        if (group.isChecked()) {
            group.agree(CallText.of(call, group, blocking), blocking && call.internal == null);
        }
        calls.add(call);
    }

    /** Notes that a call has not begun on this rank because of an error, and returns that. */
    @Cold
    public MpiError refuse(MpiError error) {
        queue().noteRefusal();
        return error;
    }

    /** Call when the group has got a {@linkplain CollGroup#failure() failure}. */
    public void abortCalls() {
        queue().abortCalls();
    }

    /** Frees what the components hold, as soon as the calls in flight are done. */
    public void close() {
        if (queue != null) {
            runtime.plans.forget(queue);
            queue.close();
            queue = null;
            shortCalls = null;
        }
    }
}
