package io.verbena.runtime.coll;

import io.verbena.platform.jit.Hot;
import io.verbena.platform.jit.Inline;
import io.verbena.platform.memory.Memory;
import io.verbena.runtime.coll.schedule.Flags;
import io.verbena.runtime.datatype.TypeMap;
import io.verbena.runtime.op.ReduceOp;
import io.verbena.runtime.progress.ProgressEngine;
import io.verbena.runtime.progress.WaitResult;
import io.verbena.spi.progress.Awaitable;
import io.verbena.spi.progress.Operation;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Does short {@link ShortCollectives} at once, with no {@link Call}. It is an operation only so that
 * a stuck job can say what the rank waits for.
 */
public abstract class CollFastPath extends Operation {
    private final FlagWait wait = new FlagWait();

    private final class FlagWait implements Awaitable {
        @SuppressWarnings("NullAway.Init") // Both are set before the first call.
        private CallQueue queue;

        @SuppressWarnings("NullAway.Init")
        private ProgressEngine engine;

        private long flag;
        private long round;

        @Override
        @Hot
        public boolean isDone() {
            if (Flags.isRaised(flag, round)) {
                return true;
            }
            engine.noteWait(CollFastPath.this);
            return false;
        }
    }

    final CollFastPath serving(CallQueue queue, ProgressEngine engine) {
        wait.queue = queue;
        wait.engine = engine;
        return this;
    }

    /** Waits until a counter in shared memory has reached a round, or throws the communicator's failure. */
    @Inline
    protected final void await(long flag, long round) {
        if (!Flags.isRaised(flag, round)) {
            wait.flag = flag;
            wait.round = round;
            if (wait.engine.await(wait, wait.queue, false, ProgressEngine.FOREVER) != WaitResult.DONE) {
                throw Objects.requireNonNull(wait.queue.failure());
            }
        }
    }

    /** Whether it takes blocks of this size. */
    protected abstract boolean takes(Collective kind, long bytes);

    /**
     * Carries out a call and waits for its end. No other may be in flight on the communicator.
     *
     * @param inPlace whether {@code in} is {@code out}, and holds this rank's contribution where its result belongs
     * @param op predefined, if the call reduces
     */
    protected abstract void run(
            Collective kind,
            Memory in,
            boolean inPlace,
            Memory out,
            long bytes,
            int root,
            TypeMap type,
            @Nullable ReduceOp op);

    /** Makes the form of {@link #run} that never waits, for a persistent call. */
    protected abstract SplitCall split(
            Collective kind,
            Memory in,
            boolean inPlace,
            Memory out,
            long bytes,
            int root,
            TypeMap type,
            @Nullable ReduceOp op);
}
