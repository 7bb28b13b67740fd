package io.verbena.runtime.osc;

import io.verbena.platform.memory.Memory;
import io.verbena.platform.memory.Primitives;
import io.verbena.runtime.datatype.StridedRuns;
import io.verbena.runtime.datatype.TypeMap;
import io.verbena.runtime.op.PredefinedOp;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * Window memory that this process can load and store.
 *
 * @param origin where displacement 0 is in the memory; negative for memory attached further up a dynamic window
 * @param start the lowest displacement, in bytes
 * @param size bytes from there
 * @param kind of an attached buffer; see {@code TypeChecks.kindOf}
 */
record Region(Memory memory, long origin, long start, long size, WindowLock lock, int kind) {
    /** One that needs no check of types here, since origins know what it holds. */
    Region(Memory memory, long origin, long start, long size, WindowLock lock) {
        this(memory, origin, start, size, lock, Primitives.ALL);
    }

    boolean holds(long lowest, long highest) {
        return lowest >= start && highest <= start + size;
    }

    /**
     * Does one atomic update, for the origin itself or on its behalf.
     *
     * @param op null for a compare-and-swap, whose operand is the new value and then the expected one
     * @param work holds the operand, which is spoiled, at {@code operand}, and room for the old values at {@code old}
     * @param fetch whether the old values are wanted
     */
    void update(
            @Nullable PredefinedOp op,
            TypeMap element,
            StridedRuns runs,
            Memory work,
            long operand,
            long old,
            boolean fetch) {

        long bytes = runs.bytes();
        long count = bytes / element.size();
        lock.beginUpdate();
        try {
            boolean inPlace = op != null && runs.isOneRun();
            if (fetch || !inPlace) {
                runs.pack(memory, origin, work, old);
            }
            if (op == null) {
                if (MemorySegment.mismatch(
                                work.segment(), old, old + bytes, work.segment(), operand + bytes, operand + 2 * bytes)
                        < 0) {
                    runs.unpack(memory, origin, work, operand);
                }
            } else if (op != PredefinedOp.NO_OP && inPlace) {
                long place = origin + runs.lowest();
                op.reduce(memory, place, work, operand, memory, place, count, element);
            } else if (op != PredefinedOp.NO_OP) {
                op.reduce(work, old, work, operand, work, operand, count, element);
                runs.unpack(memory, origin, work, operand);
            }
        } finally {
            lock.endUpdate();
        }
    }
}
