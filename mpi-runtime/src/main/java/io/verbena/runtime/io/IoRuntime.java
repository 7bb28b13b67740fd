package io.verbena.runtime.io;

import io.verbena.mca.PerfVariables;
import io.verbena.mca.Settings;
import io.verbena.platform.memory.ScratchPool;
import io.verbena.runtime.error.ErrorClass;
import io.verbena.runtime.error.MpiError;
import io.verbena.runtime.instance.Instance;
import io.verbena.runtime.progress.ProgressEngine;
import java.util.concurrent.atomic.LongAdder;

/** What the files of one process share. Use with the progress token held. */
public final class IoRuntime {
    final Instance instance;
    final ProgressEngine engine;
    final Settings settings;
    final long smallPiece;
    final boolean aggregates;
    final LongAdder reads = new LongAdder();
    final LongAdder writes = new LongAdder();

    public IoRuntime(Instance instance) {
        this.instance = instance;
        engine = instance.engine();
        settings = instance.context().settings();
        smallPiece = settings.get(IoDeclarations.SMALL_PIECE);
        aggregates = IoDeclarations.IO.select(settings).stream().anyMatch(IoComponent.Aggregating.class::isInstance);
        PerfVariables counters = instance.context().perfVariables();
        counters.add("io_read_calls", "System calls with which this process has read files.", reads::sum);
        counters.add("io_write_calls", "System calls with which this process has written files.", writes::sum);
    }

    /** Lends the token while the file system works, so that other threads and passive targets go on. */
    void withoutToken(Runnable work) {
        engine.exit();
        try {
            work.run();
        } finally {
            engine.enter();
        }
    }

    ScratchPool.Block take(long bytes) {
        try {
            return instance.context().scratch().take(bytes);
        } catch (OutOfMemoryError e) {
            throw new MpiError(
                    ErrorClass.NO_MEM,
                    "there is no memory for a file buffer of " + bytes + " bytes; lower "
                            + IoDeclarations.BUFFER_SIZE.name(),
                    e);
        }
    }

    static MpiError bufferLost(RuntimeException cause) {
        return new MpiError(ErrorClass.BUFFER, "the buffer's arena was closed during the access", cause);
    }
}
