package io.verbena.runtime.coll.offload;

import io.verbena.platform.memory.Copies;
import io.verbena.platform.memory.Memory;
import io.verbena.platform.memory.ScratchPool;
import io.verbena.runtime.coll.schedule.Schedule;
import io.verbena.runtime.error.ErrorClass;
import io.verbena.runtime.error.MpiError;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Some bytes of a call, at an address that the library may use: their own, or that of a copy. The copy is not the
 * schedule's, so it can outlive a call that has been given up.
 */
final class NativeOperand {
    private final OffloadDriver driver;
    private Memory memory = Memory.EMPTY;
    private long offset;
    private long bytes;
    private ScratchPool.@Nullable Block copy;

    NativeOperand(OffloadDriver driver) {
        this.driver = driver;
    }

    /** Returns the address, or 0 for no bytes. */
    long open(Schedule schedule, long place, long bytes, int alignment, boolean mustCopy) {
        this.bytes = bytes;
        if (bytes == 0) {
            return 0;
        }
        memory = schedule.memory(place);
        offset = Objects.checkFromIndexSize(Schedule.offset(place), bytes, memory.size());
        long address = memory.start() + offset;
        // Some algorithms for a broadcast store into the root's buffer, and C may assume that elements are aligned.
        if (!mustCopy
                && memory.hasStableAddress()
                && !memory.mayBeFile()
                && !memory.isReadOnly()
                && address % alignment == 0) {
            return address;
        }
        return borrow(bytes).start();
    }

    /** Makes it a copy of nothing, and returns that for the caller to fill. */
    Memory borrow(long room) {
        try {
            copy = driver.context.scratch().take(room);
        } catch (OutOfMemoryError e) {
            throw new MpiError(ErrorClass.NO_MEM, "there is no memory for a copy of " + room + " bytes", e);
        }
        return copy.memory();
    }

    /** Whether the library has been given memory that is not this object's. */
    boolean isInPlace() {
        return bytes > 0 && copy == null;
    }

    /** Brings a range into the copy, if there is one. A buffer that has been lost fails the schedule. */
    void copyIn(Schedule schedule, long from, long length) {
        if (copy != null) {
            move(schedule, memory, offset + from, copy.memory(), from, length);
        }
    }

    /** The reverse, for all the bytes. */
    void copyOut(Schedule schedule) {
        if (copy != null) {
            move(schedule, copy.memory(), 0, memory, offset, bytes);
        }
    }

    private void move(Schedule schedule, Memory from, long fromOffset, Memory to, long toOffset, long length) {
        try {
            Copies.copy(from, fromOffset, to, toOffset, length);
            driver.copiedBytes += length;
        } catch (IllegalStateException closed) {
            schedule.fail(Schedule.bufferLost());
        }
    }

    void close() {
        if (copy != null) {
            copy.release();
            copy = null;
        }
        memory = Memory.EMPTY;
        bytes = 0;
    }
}
