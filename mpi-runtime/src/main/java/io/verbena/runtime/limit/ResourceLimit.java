package io.verbena.runtime.limit;

import io.verbena.platform.linux.ProcFs;
import io.verbena.runtime.error.ErrorClass;
import io.verbena.runtime.error.MpiError;
import java.io.IOException;

/**
 * What is left of something that the kernel rations. The JVM dies when it cannot map a stack or grow its heap, and a
 * transport ends the job when it cannot open a socket, so windows, files and ports leave a share to them. Thread-safe.
 */
public final class ResourceLimit {
    public static final ResourceLimit MAPPINGS = new ResourceLimit(true);
    public static final ResourceLimit DESCRIPTORS = new ResourceLimit(false);

    /** One part in this many is left. */
    private static final int KEPT_PART = 8;

    /** The application takes some too, so a count goes stale. */
    private static final long FRESH_NANOS = 1_000_000_000;

    private final boolean mappings;

    /** How many may be taken before the next count, which takes time in proportion to those in use. */
    private long credit;

    private long countedAt;
    private boolean refused;

    private ResourceLimit(boolean mappings) {
        this.mappings = mappings;
    }

    /**
     * Call before taking some.
     *
     * @param failure begins the message of the {@link MpiError} that says that there are too few
     */
    public synchronized void take(int amount, ErrorClass errorClass, String failure) {
        if (credit >= amount && isFresh()) {
            credit -= amount;
            return;
        }
        long limit;
        long used;
        try {
            limit = mappings ? ProcFs.mappingLimit() : ProcFs.descriptorLimit();
            used = mappings ? ProcFs.mappings() : ProcFs.descriptors();
        } catch (IOException e) {
            throw new MpiError(errorClass, failure + ": " + e.getMessage(), e);
        }
        long spare = limit - limit / KEPT_PART - used - amount;
        credit = spare / 2;
        countedAt = System.nanoTime();
        refused = spare < 0;
        if (refused) {
            throw new MpiError(
                    errorClass,
                    failure + ": the process has " + used + " of the " + limit
                            + (mappings ? " memory mappings" : " open files and sockets")
                            + " that it may have, and the JVM needs the rest; "
                            + (mappings
                                    ? "free some windows, or raise vm.max_map_count"
                                    : "close some files or ports, or raise ulimit -n"));
        }
    }

    /** Whether a moment ago there were too few, so that a caller that can do without need not have them counted. */
    public synchronized boolean wasJustShort() {
        return refused && isFresh();
    }

    private boolean isFresh() {
        return System.nanoTime() - countedAt < FRESH_NANOS;
    }
}
