package io.verbena.runtime.coll;

import io.verbena.platform.memory.Memory;
import io.verbena.runtime.datatype.TypeMap;
import io.verbena.runtime.op.Reduction;
import io.verbena.runtime.progress.ProgressEngine;
import io.verbena.spi.progress.Operation;
import org.jspecify.annotations.Nullable;

/**
 * Does short {@link ShortCollectives} at once, with no {@link Call}. It is an operation only so that
 * a stuck job can say what the rank waits for.
 */
public abstract class CollFastPath extends Operation {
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
            @Nullable Reduction op,
            ProgressEngine engine);
}
