package io.verbena.runtime.osc;

import io.verbena.mca.Log;
import io.verbena.mca.Settings;
import io.verbena.mca.VerbenaException;
import io.verbena.platform.linux.SharedFile;
import io.verbena.platform.memory.Memory;
import io.verbena.runtime.cohort.Cohort;
import io.verbena.runtime.error.ErrorClass;
import io.verbena.runtime.error.MpiError;
import io.verbena.runtime.limit.Headroom;
import io.verbena.runtime.limit.Usage;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The memory of an allocated or shared window. The ranks of a host map one file, which holds their guards and then
 * their parts. Closing the arena makes every later use of a buffer an exception.
 */
final class Allocation {
    private static final long PAGE = 4096;
    /** More than any host has, and little enough that sums cannot overflow. */
    private static final long LARGEST = 1L << 46;

    /** Of the host's memory, for the JVMs to go on with. */
    private static final long LEFT_FREE = 128 << 20;

    private final Cohort cohort;
    private final Settings settings;
    private final long[] sizes;
    private Arena arena = Arena.ofShared();
    /** By rank; null where the part is on another host, or private. */
    private final @Nullable Region[] regions;

    private @Nullable SharedFile file;

    /**
     * Collective.
     *
     * @param shared whether the parts must be shared, where otherwise that is only faster
     * @param contiguous whether they follow each other without gaps
     */
    Allocation(OscRuntime runtime, Cohort cohort, long[] sizes, boolean shared, boolean contiguous) {
        this.cohort = cohort;
        this.settings = runtime.session.context().settings();
        this.sizes = sizes;
        this.regions = new Region[sizes.length];
        for (long size : sizes) {
            if (size > LARGEST) {
                throw noMemory(size, null);
            }
        }
        try {
            if (!((shared || runtime.sharesMemory) && sizes.length > 1 && tryToShare(runtime, shared, contiguous))) {
                cohort.together(this::checkMemory);
                cohort.together(this::allocatePrivately);
            }
        } catch (MpiError e) {
            arena.close();
            throw e;
        }
    }

    private boolean tryToShare(OscRuntime runtime, boolean shared, boolean contiguous) {
        int leader = 0;
        while (!cohort.comm().peer(leader).isLocal()) {
            leader++;
        }
        long[] leaders = cohort.allGather(leader);
        int[] neighbours = IntStream.range(0, sizes.length)
                .filter(rank -> leaders[rank] == leaders[cohort.rank()])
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
                    .log(runtime.session.context().settings())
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
        starts[0] = roundedToPage((long) neighbours.length * Guard.SIZE);
        for (int i = 0; i < neighbours.length; i++) {
            starts[i + 1] = starts[i] + (contiguous ? sizes[neighbours[i]] : roundedToPage(sizes[neighbours[i]]));
        }
        int seat = Arrays.binarySearch(neighbours, cohort.rank());
        long total = starts[neighbours.length];
        together(() -> {
            if (!needed && Headroom.MAPPINGS.wasJustShort()) {
                throw new MpiError(ErrorClass.NO_MEM, "the process is short of memory mappings");
            }
            Headroom.MAPPINGS.take(1, ErrorClass.NO_MEM, "the window's memory cannot be shared");
            if (seat == 0) {
                String directory = settings.get(SharedFile.DIRECTORY);
                file = SharedFile.create(settings);
                if (new java.io.File(directory).getUsableSpace() < total) {
                    throw new MpiError(
                            ErrorClass.NO_MEM,
                            directory + " has no room for " + total + " bytes; enlarge it, or set "
                                    + SharedFile.DIRECTORY.name());
                }
                file.reserve(0, starts[0]);
            }
        });
        String handle = cohort.allGather(file == null ? "" : file.handle())[neighbours[0]];
        SharedFile attached = SharedFile.attach(settings, handle);
        // Each rank reserves its own part, which puts the pages on its own NUMA node.
        together(() -> attached.reserve(starts[seat], starts[seat + 1] - starts[seat]));
        together(() -> {
            MemorySegment all = attached.map(0, total, arena);
            Memory memory = Memory.ofLibrary(all);
            for (int i = 0; i < neighbours.length; i++) {
                Guard guard = new Guard(all.asSlice((long) i * Guard.SIZE, Guard.SIZE));
                regions[neighbours[i]] = new Region(memory, starts[i], 0, sizes[neighbours[i]], guard);
            }
        });
    }

    private void together(Runnable step) {
        cohort.together(() -> {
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
            wanted += cohort.comm().peer(rank).isLocal() ? sizes[rank] : 0;
        }
        try {
            long available = Usage.availableMemory();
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
        long size = sizes[cohort.rank()];
        try {
            regions[cohort.rank()] =
                    new Region(Memory.ofLibrary(arena.allocate(size, Guard.SIZE)), 0, 0, size, new Guard());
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
