package io.verbena.runtime.buffer;

import io.verbena.mca.Settings;
import io.verbena.platform.jit.Cold;
import io.verbena.platform.memory.ArrayTails;
import io.verbena.platform.memory.Lifetime;
import io.verbena.platform.memory.Memory;
import io.verbena.platform.memory.Primitives;
import io.verbena.platform.memory.ScratchPool;
import io.verbena.spi.memory.Layout;
import io.verbena.spi.memory.Payload;
import io.verbena.spi.pml.Pml;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Checks a user's buffer and turns it into memory that components may use from any thread.
 *
 * <p>Most buffers are used in place. Some go through a {@link StagedCopy}: {@code boolean[]}, which cannot be a
 * segment, and a confined arena in a call that returns before the operation ends, since its thread could then free the
 * memory under us. So do a slice that a datatype reaches back from, a typed buffer of the other byte order, and a device's memory. Call with the progress token held.
 */
public final class UserBuffers {
    private static final int MOST_IDLE_COPIES = 256;

    private final ScratchPool scratch;
    private final ArrayDeque<StagedCopy> idle = new ArrayDeque<>();

    private final TypeChecks types;
    private @Nullable DeviceMemory device;
    private @Nullable Runnable deviceOpener;

    public UserBuffers(ScratchPool scratch, Settings settings) {
        this.scratch = scratch;
        types = new TypeChecks(settings);
    }

    public TypeChecks types() {
        return types;
    }

    /** Names what leads to {@link #use}, for when a buffer might be on a device. */
    public void findDeviceBy(Runnable opener) {
        deviceOpener = opener;
    }

    /** Accepts buffers on a device from now on. */
    public void use(DeviceMemory device) {
        this.device = device;
    }

    public @Nullable DeviceMemory device() {
        return device;
    }

    /** Like {@link BufferChecks#memoryOf}, but memory on the device is reached through its driver. */
    public Memory memoryOf(@Nullable Object buffer, Access access) {
        Memory memory = BufferChecks.memoryOf(buffer, access);
        if (!isOnDevice(memory) || device == null) {
            return memory;
        }
        return memory.withCopier(new DeviceCopies(device, memory));
    }

    private boolean isOnDevice(Memory memory) {
        if (!memory.isUnproven() || memory.size() == 0) {
            return false;
        }
        if (device == null && deviceOpener != null) {
            deviceOpener.run();
        }
        return device != null && device.holds(memory.start());
    }

    /** Checks all that {@link #pack} and {@link #unpack} need of a buffer. They may reach back from a slice. */
    public void check(@Nullable Object buffer, long count, Layout layout, Access access) {
        checkType(buffer, count, layout);
        BufferChecks.checkBounds(buffer, count, layout, access);
        if (!Primitives.areBooleans(buffer)) {
            checkReach(BufferChecks.memoryOf(buffer, access), 0, count, layout, access);
        }
    }

    /** Comes before the check of bounds, which a buffer of the wrong type often fails too. */
    public void checkType(@Nullable Object buffer, long count, Layout layout) {
        if (count > 0) {
            types.checkElements(buffer, layout);
        }
    }

    /** Checks that there is memory behind the addresses of elements that lie within bounds. */
    public void checkReach(Memory memory, long origin, long count, Layout layout, Access access) {
        if (memory.isUnproven() && count * layout.size() > 0 && !isOnDevice(memory)) {
            long lowest = BufferChecks.lowest(origin, count, layout);
            BufferChecks.checkReach(memory, lowest, BufferChecks.highest(origin, count, layout) - lowest, access);
        }
    }

    /**
     * Checks a buffer and points {@code payload} at its data, or at a packed copy.
     *
     * @param blocking whether the calling thread stays in the library until the operation is done
     * @return null if the buffer is used in place; else the copy, to be {@linkplain StagedCopy#run finished}
     */
    @Cold
    public @Nullable StagedCopy open(
            Payload payload, @Nullable Object buffer, long count, Layout layout, Access access, boolean blocking) {
        if (!Primitives.areBooleans(buffer)) {
            checkType(buffer, count, layout);
            Memory memory = memoryOf(buffer, access);
            if (BufferChecks.fits(memory.size(), 0, count, layout)
                    && !memory.hasCopier()
                    && (blocking || memory.lifetime() != Lifetime.CONFINED)) {
                checkReach(memory, 0, count, layout, access);
                payload.set(memory, 0, count, layout);
                return null;
            }
        }
        return stage(payload, buffer, count, layout, access);
    }

    /** Like {@link #open}, but leaves one run of a device's memory in place if the PML takes it. */
    @Cold
    public @Nullable StagedCopy openFor(
            Pml pml,
            Payload payload,
            @Nullable Object buffer,
            long count,
            Layout layout,
            Access access,
            boolean blocking) {
        if (buffer instanceof MemorySegment
                && pml.takesGpuMemory()
                && count * layout.size() > 0
                && layout.isContiguous(count)) {
            Memory memory = memoryOf(buffer, access);
            // A PML cannot bear the loss of the buffer, or an end beyond the device's allocation, as a copy does.
            if (memory.isOnGpu()
                    && BufferChecks.fits(memory.size(), 0, count, layout)
                    && !memory.mayVanish()
                    && (blocking || memory.lifetime() != Lifetime.CONFINED)
                    && Objects.requireNonNull(device)
                            .holds(memory.start() + BufferChecks.highest(0, count, layout) - 1)) {
                payload.set(memory, 0, count, layout);
                return null;
            }
        }
        return open(payload, buffer, count, layout, access, blocking);
    }

    /** Like {@link #open}, but always copies, so that a buffer that is only read is the user's again at once. */
    public StagedCopy stage(Payload payload, @Nullable Object buffer, long count, Layout layout, Access access) {
        check(buffer, count, layout, access);
        StagedCopy copy = idle.isEmpty() ? new StagedCopy(this) : idle.removeLast();
        copy.begin(buffer, count, layout, access);
        copy.describe(payload);
        return copy;
    }

    /**
     * Copies elements of any buffer, whose bounds have been checked, into a packed stream.
     *
     * @throws io.verbena.runtime.error.MpiError if its arena has been closed, or is another thread's
     */
    public void pack(@Nullable Object buffer, long origin, long count, Layout layout, Memory to, long toOffset) {
        if (buffer instanceof boolean[] flags) {
            BooleanPacking.pack(scratch, flags, origin, count, layout, to, toOffset);
        } else if (buffer instanceof ArrayTails.OfBooleans tail) {
            BooleanPacking.pack(scratch, tail.array, tail.offset + origin, count, layout, to, toOffset);
        } else {
            SegmentPacking.pack(this, buffer, origin, count, layout, to, toOffset);
        }
    }

    /** The reverse of {@link #pack}, for the first {@code bytes} of a stream. It touches no other byte of the buffer. */
    public void unpack(@Nullable Object buffer, long origin, Layout layout, Memory from, long fromOffset, long bytes) {
        if (buffer instanceof boolean[] flags) {
            BooleanPacking.unpack(scratch, flags, origin, layout, from, fromOffset, bytes);
        } else if (buffer instanceof ArrayTails.OfBooleans tail) {
            BooleanPacking.unpack(scratch, tail.array, tail.offset + origin, layout, from, fromOffset, bytes);
        } else {
            SegmentPacking.unpack(this, buffer, origin, layout, from, fromOffset, bytes);
        }
    }

    ScratchPool scratch() {
        return scratch;
    }

    void recycle(StagedCopy copy) {
        if (idle.size() < MOST_IDLE_COPIES) {
            idle.addLast(copy);
        }
    }
}
