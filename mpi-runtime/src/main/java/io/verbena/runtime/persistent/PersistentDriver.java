package io.verbena.runtime.persistent;

import io.verbena.platform.jit.Hot;
import io.verbena.spi.progress.Poller;
import io.verbena.spi.progress.Progress;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Moves the persistent operations of a process that are running. Only a process that prepares one has a driver. */
@Hot(onFirstUse = true)
public final class PersistentDriver implements Poller {
    private @Nullable PersistentOperation[] operations = new PersistentOperation[8];
    private int count;

    /** A user's reduction may call in from {@link #poll}. */
    private boolean polling;

    public PersistentDriver(Progress progress) {
        progress.add(this);
    }

    @Hot
    void add(PersistentOperation operation) {
        if (count == operations.length) {
            operations = Arrays.copyOf(operations, 2 * count);
        }
        operation.driven = true;
        operations[count++] = operation;
    }

    @Override
    @Hot
    public int poll() {
        if (count == 0 || polling) {
            return 0;
        }
        polling = true;
        int work = 0;
        for (int i = count - 1; i >= 0; i--) {
            PersistentOperation operation = Objects.requireNonNull(operations[i]);
            if (operation.running && operation.advance()) {
                work++;
            }
            if (!operation.running) {
                operation.driven = false;
                operations[i] = operations[--count];
                operations[count] = null;
            }
        }
        polling = false;
        return work;
    }
}
