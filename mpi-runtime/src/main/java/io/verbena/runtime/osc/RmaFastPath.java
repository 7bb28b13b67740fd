package io.verbena.runtime.osc;

import io.verbena.platform.memory.Copies;
import io.verbena.platform.memory.Memory;
import io.verbena.runtime.buffer.Access;
import io.verbena.runtime.buffer.BufferChecks;
import io.verbena.runtime.datatype.TypeMap;
import org.jspecify.annotations.Nullable;

/**
 * Does a whole put or get if it is a plain copy to or from memory that this process maps, which saves short ones most
 * of their time. Use with the progress token held.
 */
public final class RmaFastPath {
    /** Factors of this many bits cannot overflow. */
    private static final int SMALL_BITS = 31;

    private final Targets targets;
    private final Epochs epochs;

    RmaFastPath(Targets targets, Epochs epochs) {
        this.targets = targets;
        this.epochs = epochs;
    }

    /**
     * Both sides have {@code count} elements of one type. May throw {@link MpiError}.
     *
     * @return false if nothing was done: make the call in full, which also explains whatever is wrong
     */
    public boolean tryCopy(
            boolean put, @Nullable Object buffer, long count, TypeMap type, int rank, long displacement) {
        if (rank < 0 || ((count | displacement | type.size()) >>> SMALL_BITS) != 0 || !type.isPlain()) {
            return false;
        }
        Target target = targets.get(rank);
        Region region = target.region;
        if (region == null
                || target.admission != null
                || target.dispUnit >>> SMALL_BITS != 0
                || buffer instanceof boolean[]) {
            return false;
        }
        epochs.checkAccess(target);
        long bytes = count * type.size();
        long start = displacement * target.dispUnit;
        Memory memory = BufferChecks.memoryOf(buffer, put ? Access.READ : Access.WRITE);
        if (bytes > memory.size()
                || !memory.isOrdinaryFor(type.primitives())
                || (type.primitives() & ~target.kind) != 0
                || start + bytes > target.size) {
            return false;
        }
        try {
            if (put) {
                Copies.copy(memory, 0, region.memory(), region.origin() + start, bytes);
            } else {
                Copies.copy(region.memory(), region.origin() + start, memory, 0, bytes);
            }
        } catch (IllegalStateException e) {
            throw RmaCalls.bufferLost(e);
        }
        return true;
    }
}
