package io.verbena.runtime.osc;

import io.verbena.runtime.buffer.Access;
import io.verbena.runtime.buffer.BufferChecks;
import io.verbena.runtime.datatype.ShortCopy;
import io.verbena.runtime.datatype.TypeMap;
import io.verbena.spi.memory.Memory;
import java.lang.ref.WeakReference;
import org.jspecify.annotations.Nullable;

/**
 * Does a whole put or get if it is a plain copy to or from memory that this process maps, which saves short ones most
 * of their time. Use with the progress token held.
 */
public final class Shortcut {
    /** Factors of this many bits cannot overflow. */
    private static final int SMALL_BITS = 31;

    private final Targets targets;
    private final Epochs epochs;

    /** Weak, so that it keeps no buffer alive. */
    private WeakReference<Route> last = new WeakReference<>(null);

    /** What was looked up for the last call. */
    private static final class Route {
        @Nullable
        Object buffer;

        Memory memory = Memory.EMPTY;
        Memory window = Memory.EMPTY;
        boolean put;

        @Nullable
        ShortCopy copy;
    }

    Shortcut(Targets targets, Epochs epochs) {
        this.targets = targets;
        this.epochs = epochs;
    }

    /**
     * Both sides have {@code count} elements of one type. May throw {@link MpiError}.
     *
     * @return false if nothing was done: make the call in full, which also explains whatever is wrong
     */
    @SuppressWarnings("ReferenceEquality") // Buffers with equal contents are different memory.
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
        Route route = last.get();
        if (route == null || route.buffer != buffer || route.window != region.memory() || route.put != put) {
            route = lookUp(put, buffer, region.memory());
        }
        long bytes = count * type.size();
        long start = displacement * target.dispUnit;
        ShortCopy copy = route.copy;
        if (copy == null
                || bytes > route.memory.size()
                || start + bytes > target.size
                || !route.memory.isUsableByThisThread()) {
            return false;
        }
        try {
            if (put) {
                copy.copy(route.memory.segment(), 0, route.window.segment(), region.origin() + start, bytes);
            } else {
                copy.copy(route.window.segment(), region.origin() + start, route.memory.segment(), 0, bytes);
            }
        } catch (IllegalStateException e) {
            throw Accesses.bufferLost(e);
        }
        return true;
    }

    private Route lookUp(boolean put, @Nullable Object buffer, Memory window) {
        Memory memory = BufferChecks.memoryOf(buffer, put ? Access.READ : Access.WRITE);
        Route route = last.get();
        if (route == null) {
            route = new Route();
            last = new WeakReference<>(route);
        }
        route.buffer = buffer;
        route.memory = memory;
        route.window = window;
        route.put = put;
        route.copy = put
                ? ShortCopy.between(memory.segment(), window.segment())
                : ShortCopy.between(window.segment(), memory.segment());
        return route;
    }
}
