package io.verbena.runtime.osc;

import io.verbena.runtime.error.ErrorClass;
import io.verbena.runtime.error.MpiError;
import io.verbena.spi.btl.Rdma;
import io.verbena.spi.pml.RemoteWindow;
import io.verbena.spi.progress.Operation;
import io.verbena.spi.progress.Outcome;
import java.lang.invoke.VarHandle;
import java.util.ArrayDeque;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Takes the two locks of a {@link WindowLock} by the PML's atomic operations, so that the owner takes no part. A word
 * holds the number of shared holders, plus {@link #EXCLUSIVE} while there is such a holder.
 */
final class AtomicLocks {
    /** The word of passive epochs. */
    static final int EPOCH = 0;

    /** The word that an accumulate holds. */
    static final int UPDATE = 1;

    private static final long EXCLUSIVE = 1L << 32;

    private final OscRuntime runtime;
    private final Routes routes;
    private final ArrayDeque<Change> idle = new ArrayDeque<>();

    /** The atomic operation that is under way. */
    private enum Step {
        SEIZE,
        JOIN,
        /** Takes a {@link #JOIN} back that has met an exclusive holder. */
        BACK_OFF,
        /** Only reads, so that those who wait to share do not keep the word from ever being zero. */
        WATCH,
        LEAVE
    }

    AtomicLocks(OscRuntime runtime, Routes routes) {
        this.runtime = runtime;
        this.routes = routes;
    }

    /** The operation is done once the lock is held. */
    Operation acquire(Target target, int word, boolean exclusive) {
        Change change = change(target, word);
        change.take(exclusive ? Step.SEIZE : Step.JOIN, exclusive ? EXCLUSIVE : 1);
        return change;
    }

    /** Call when the accesses under the lock are complete. It counts as a pending piece until the word has changed. */
    void release(Target target, int word, boolean exclusive) {
        VarHandle.fullFence();
        target.pending++;
        Change change = change(target, word);
        change.take(Step.LEAVE, exclusive ? -EXCLUSIVE : -1);
        change.release();
    }

    private Change change(Target target, int word) {
        Change change = idle.isEmpty() ? new Change() : idle.removeLast();
        change.target = target;
        change.word = word;
        return change;
    }

    /** Each try starts as the last one ends, so tries come as often as the waiting thread polls. */
    private final class Change extends Operation implements Rdma.Completion {
        private @Nullable Target target;
        private int word;
        private Step step = Step.LEAVE;

        void take(Step next, long operand) {
            step = next;
            runtime.atomics++;
            RemoteWindow route = Objects.requireNonNull(routes.to(Objects.requireNonNull(target).rank));
            if (next == Step.SEIZE) {
                route.compareAndSwap(word, 0, operand, this);
            } else {
                route.fetchAndAdd(word, operand, this);
            }
        }

        @Override
        public void onTransferDone(boolean succeeded, long previous) {
            Target at = Objects.requireNonNull(target);
            if (!succeeded) {
                at.fail(new MpiError(ErrorClass.PROC_FAILED, "the lock of rank " + at.rank + " cannot be reached"));
            }
            boolean seized = previous >= EXCLUSIVE;
            if (!succeeded
                    || routes.haveFailed()
                    || step == Step.LEAVE
                    || (step == Step.SEIZE ? previous == 0 : step == Step.JOIN && !seized)) {
                at.pending -= step == Step.LEAVE ? 1 : 0;
                VarHandle.fullFence();
                complete(Outcome.OK);
            } else if (step == Step.SEIZE) {
                take(Step.SEIZE, EXCLUSIVE);
            } else if (step == Step.JOIN) {
                take(Step.BACK_OFF, -1);
            } else {
                take(seized ? Step.WATCH : Step.JOIN, seized ? 0 : 1);
            }
        }

        @Override
        protected void recycle() {
            idle.addLast(this);
        }
    }
}
