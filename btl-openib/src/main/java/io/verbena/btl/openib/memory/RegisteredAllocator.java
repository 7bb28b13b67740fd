package io.verbena.btl.openib.memory;

import io.verbena.btl.openib.verbs.Device;
import io.verbena.mca.VerbenaException;
import java.lang.foreign.Arena;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Allocates zeroed memory that is registered with one device, and stays so until the device has been closed. */
public final class RegisteredAllocator {
    private static final long PAGE = 4096;

    private final LockedMemory pinned;
    private final Device device;
    private final List<Arena> arenas = new ArrayList<>();

    public RegisteredAllocator(LockedMemory pinned, Device device) {
        this.pinned = pinned;
        this.device = device;
    }

    /** The bytes that a block takes: whole cache lines. */
    public static long stride(long size) {
        return (size + 63) & -64;
    }

    /** Returns null if the memory cannot be had. */
    public @Nullable RegisteredBuffer allocate(long size, Device.Access access) {
        List<RegisteredBuffer> one = allocate(size, 1, access, null);
        return one.isEmpty() ? null : one.getFirst();
    }

    /** The error for memory that is needed and cannot be had. */
    public VerbenaException shortage(long bytes) {
        return pinned.shortage(bytes);
    }

    /** Returns all the blocks or none. They take whole pages, which fork protection then takes from nobody else. */
    List<RegisteredBuffer> allocate(long size, int count, Device.Access access, @Nullable RegisteredBufferPool pool) {
        long bytes = Math.ceilDiv(stride(size) * count, PAGE) * PAGE;
        Arena arena = Arena.ofShared();
        long address = arena.allocate(bytes, PAGE).address();
        Device.Region region = pinned.registerOwn(device, address, bytes, access);
        List<RegisteredBuffer> blocks = new ArrayList<>();
        if (region == null) {
            arena.close();
            return blocks;
        }
        arenas.add(arena);
        for (int index = 0; index < count; index++) {
            blocks.add(new RegisteredBuffer(address + index * stride(size), region, pool));
        }
        return blocks;
    }

    /** Call after the device has been closed. */
    public void free() {
        for (Arena arena : arenas) {
            arena.close();
        }
    }
}
