package io.verbena.runtime.osc;

import io.verbena.mca.Log;
import io.verbena.mca.Settings;
import io.verbena.mca.VerbenaException;
import io.verbena.platform.linux.ProcFs;
import io.verbena.platform.linux.SharedFile;
import io.verbena.platform.memory.Memory;
import io.verbena.runtime.comm.InternalComm;
import io.verbena.runtime.error.ErrorClass;
import io.verbena.runtime.error.MpiError;
import io.verbena.runtime.limit.ResourceLimit;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The memory of an allocated or shared window. The ranks of a host map one file, which holds their locks and then
 * their parts. Closing the arena makes every later use of a buffer an exception.
 */
final class WindowAllocation {
    private static final long PAGE = 4096;
    /** More than any host has, and little enough that sums cannot overflow. */
    private static final long LARGEST = 1L << 46;

    /** Of the host's memory, for the JVMs to go on with. */
    private static final long LEFT_FREE = 128 << 20;

    private final InternalComm internal;
    private final Settings settings;
    private final long[] sizes;
    private final long alignment;
    private Arena arena = Arena.ofShared();
    /** By rank; null where the part is on another host, or private. */
    private final @Nullable Region[] regions;

    private @Nullable SharedFile file;

    /**
     * Collective.
     *
     * @param shared whether the parts must be shared, where otherwise that is only faster
     * @param contiguous whether they follow each other without gaps
     * @param alignment of a part that starts by itself; the same in all ranks
     */
    WindowAllocation(
            OscRuntime runtime,
            InternalComm internal,
            long[] sizes,
            boolean shared,
            boolean contiguous,
            long alignment) {
        this.alignment = Math.max(alignment, WindowLock.SIZE);
        this.internal = internal;
        this.settings = runtime.instance.context().settings();
        this.sizes = sizes;
        this.regions = new Region[sizes.length];
        for (long size : sizes) {
            if (size > LARGEST) {
                throw noMemory(size, null);
            }
        }
        if (shared && alignment > PAGE) {
            throw new MpiError(
                    ErrorClass.INFO_VALUE,
                    "shared memory cannot be aligned to " + alignment + " bytes; ask for " + PAGE + " at most");
        }
        try {
            if (!((shared || runtime.sharesMemory)
                    && alignment <= PAGE
                    && sizes.length > 1
                    && tryToShare(runtime, shared, contiguous))) {
                internal.together(this::checkMemory);
                internal.together(this::allocatePrivately);
            }
        } catch (MpiError e) {
            arena.close();
            throw e;
        }
    }

    private boolean tryToShare(OscRuntime runtime, boolean shared, boolean contiguous) {
        int leader = internal.communicator().firstRankOnThisHost();
        long[] leaders = internal.allGather(leader);
        int[] neighbours = IntStream.range(0, sizes.length)
                .filter(rank -> leaders[rank] == leaders[internal.rank()])
                .toArray();
        if (shared && neighbours.length < sizes.length) {
            throw new MpiError(
                    ErrorClass.RMA_SHARED,
                    "a shared window needs all ranks on one host; make it on a communicator from splitType(Comm.TYPE_SHARED, ...)");
        }
        try {
            share(neighbours, contiguous, shared);
            return true;
        } catch (MpiError e) {
            if (shared) {
                throw e;
            }
            OscDeclarations.OSC
                    .log(runtime.instance.context().settings())
                    .log(Log.COMPONENT, "a window uses messages within a host: " + e.getMessage());
            arena.close();
            arena = Arena.ofShared();
            Arrays.fill(regions, null);
            return false;
        } finally {
            if (file != null) {
                file.close();
            }
        }
    }

    private void share(int[] neighbours, boolean contiguous, boolean needed) {
        long[] starts = new long[neighbours.length + 1];
        starts[0] = roundedToPage((long) neighbours.length * WindowLock.SIZE);
        for (int i = 0; i < neighbours.length; i++) {
            starts[i + 1] = starts[i] + (contiguous ? sizes[neighbours[i]] : roundedToPage(sizes[neighbours[i]]));
        }
        int localRank = Arrays.binarySearch(neighbours, internal.rank());
        long total = starts[neighbours.length];
        together(() -> {
            if (!needed && ResourceLimit.MAPPINGS.wasJustShort()) {
                throw new MpiError(ErrorClass.NO_MEM, "the process is short of memory mappings");
            }
            ResourceLimit.MAPPINGS.take(1, ErrorClass.NO_MEM, "the window's memory cannot be shared");
            if (localRank == 0) {
                String directory = settings.get(SharedFile.DIRECTORY);
                file = internal.communicator().instance().context().containers().createSharedFile();
                if (new java.io.File(directory).getUsableSpace() < total) {
                    throw new MpiError(
                            ErrorClass.NO_MEM,
                            directory + " has no room for " + total + " bytes; enlarge it, or set "
                                    + SharedFile.DIRECTORY.name());
                }
                file.reserve(0, starts[0]);
            }
        });
        String handle = internal.allGather(file == null ? "" : file.handle())[neighbours[0]];
        SharedFile attached = SharedFile.attach(settings, handle);
        // Each rank reserves its own part, which puts the pages on its own NUMA node.
        together(() -> attached.reserve(starts[localRank], starts[localRank + 1] - starts[localRank]));
        together(() -> {
            MemorySegment all = attached.map(0, total, arena);
            Memory memory = Memory.ofLibrary(all);
            for (int i = 0; i < neighbours.length; i++) {
                WindowLock lock = new WindowLock(
                        all.asSlice((long) i * WindowLock.SIZE, WindowLock.SIZE), internal.communicator());
                regions[neighbours[i]] = new Region(memory, starts[i], 0, sizes[neighbours[i]], lock);
            }
        });
    }

    private void together(Runnable step) {
        internal.together(() -> {
            try {
                step.run();
            } catch (VerbenaException e) {
                throw new MpiError(ErrorClass.NO_MEM, String.valueOf(e.getMessage()), e);
            }
        });
    }

    /** The kernel grants more memory than it has, and kills the process that then uses it. */
    private void checkMemory() {
        long wanted = 0;
        for (int rank = 0; rank < sizes.length; rank++) {
            wanted += internal.communicator().peer(rank).isLocal() ? sizes[rank] : 0;
        }
        try {
            long available = ProcFs.availableMemory();
            if (wanted > available - LEFT_FREE) {
                throw new MpiError(
                        ErrorClass.NO_MEM,
                        "there is no memory for a window of " + wanted + " bytes on this host, which has " + available
                                + " left; free some windows, or use more hosts");
            }
        } catch (IOException unknown) {
            // The allocation itself is the only test then.
        }
    }

    private void allocatePrivately() {
        long size = sizes[internal.rank()];
        try {
            regions[internal.rank()] =
                    new Region(Memory.ofLibrary(arena.allocate(size, alignment)), 0, 0, size, new WindowLock());
        } catch (OutOfMemoryError e) {
            throw noMemory(size, e);
        }
    }

    private static MpiError noMemory(long size, @Nullable Throwable cause) {
        return new MpiError(ErrorClass.NO_MEM, "there is no memory for a window of " + size + " bytes", cause);
    }

    private static long roundedToPage(long bytes) {
        return Math.ceilDiv(bytes, PAGE) * PAGE;
    }

    @Nullable
    Region regionOf(int rank) {
        return regions[rank];
    }

    void free() {
        try {
            arena.close();
        } catch (IllegalStateException e) {
            throw new MpiError(
                    ErrorClass.WIN, "the window's memory stays allocated, since a native call is using it", e);
        }
    }
}
