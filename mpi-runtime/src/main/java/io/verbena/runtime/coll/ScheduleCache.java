package io.verbena.runtime.coll;

import io.verbena.platform.jit.Inline;
import io.verbena.runtime.datatype.TypeMap;
import io.verbena.runtime.error.MpiError;
import io.verbena.runtime.op.ReduceOp;
import org.jspecify.annotations.Nullable;

/** The plans of this process's latest {@link ShortCollectives}, by their arguments. They hold scratch memory but no user's buffer. */
@SuppressWarnings("ReferenceEquality") // Queues, types and operations are the same only as objects.
final class ScheduleCache {
    /** Each root has a plan of its own. */
    private static final int MOST = 32;

    private final Plan[] plans = new Plan[MOST];
    private int victim;

    /** A call's arguments, and the call once it has been planned. */
    static final class Plan {
        @Nullable
        Call call;

        private @Nullable CallQueue queue;
        private @Nullable Collective kind;
        private long inBytes;
        private boolean inPlace;
        private long outBytes;
        private int root;
        private @Nullable TypeMap type;
        private @Nullable ReduceOp op;

        /** Another thread may come in while the call waits. */
        private boolean running;

        private void drop() {
            if (call != null) {
                call.release();
            }
            call = null;
            queue = null;
            type = null;
            op = null;
        }
    }

    ScheduleCache() {
        for (int i = 0; i < MOST; i++) {
            plans[i] = new Plan();
        }
    }

    /** The entry for these arguments, which has no call if they are new. {@link #finish} must follow. */
    @Inline
    Plan take(
            CallQueue queue,
            Collective kind,
            long inBytes,
            boolean inPlace,
            long outBytes,
            int root,
            TypeMap type,
            @Nullable ReduceOp op) {
        for (Plan plan : plans) {
            if (plan.kind == kind
                    && plan.queue == queue
                    && plan.inBytes == inBytes
                    && plan.outBytes == outBytes
                    && plan.inPlace == inPlace
                    && plan.root == root
                    && plan.type == type
                    && plan.op == op
                    && !plan.running) {
                plan.running = true;
                return plan;
            }
        }
        Plan plan = evict();
        plan.queue = queue;
        plan.kind = kind;
        plan.inBytes = inBytes;
        plan.inPlace = inPlace;
        plan.outBytes = outBytes;
        plan.root = root;
        plan.type = type;
        plan.op = op;
        plan.running = true;
        return plan;
    }

    private Plan evict() {
        victim = (victim + 1) % MOST;
        if (plans[victim].running) {
            // Its call is given back when it ends.
            plans[victim].queue = null;
            plans[victim] = new Plan();
        } else {
            plans[victim].drop();
        }
        return plans[victim];
    }

    /** Keeps a call that has ended if it can be repeated, and throws what went wrong with it. */
    @Inline
    void finish(Plan plan, Call call) {
        MpiError failure = call.schedule().failure();
        plan.running = false;
        plan.call = null;
        if (failure == null && plan.queue != null && call.schedule().keep()) {
            plan.call = call;
        } else {
            call.release();
        }
        if (failure != null) {
            throw failure;
        }
    }

    /** Drops the plans of a communicator. */
    void forget(CallQueue queue) {
        for (Plan plan : plans) {
            if (plan.queue == queue && !plan.running) {
                plan.drop();
            }
        }
    }
}
