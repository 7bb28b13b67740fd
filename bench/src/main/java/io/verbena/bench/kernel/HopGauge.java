package io.verbena.bench.kernel;

import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import io.verbena.platform.memory.RawMemory;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Times a cache line's way between two ranks, without MPI, as {@code bench/c/kernels/hop.c} does. */
public final class HopGauge {
    /** The variable that names a file of zeros, which both ranks map. Unset, nothing is measured. */
    public static final String FILE_VARIABLE = "BENCH_HOP_FILE";

    private static final int TRIES = 6;
    private static final int TRIPS = 64;

    private final @Nullable MemorySegment line;
    private long turn;
    private double least;
    private double greatest;

    HopGauge(int rank) throws IOException {
        turn = rank;
        String file = System.getenv(FILE_VARIABLE);
        line = file == null ? null : map(Path.of(file));
    }

    private static MemorySegment map(Path file) throws IOException {
        try (FileChannel channel = FileChannel.open(file, READ, WRITE)) {
            return channel.map(FileChannel.MapMode.READ_WRITE, 0, Long.BYTES, Arena.global());
        }
    }

    void forget() {
        least = 0;
        greatest = 0;
    }

    /** Both ranks call. The best of a few tries leaves out the wait for the other rank, and interrupts. */
    void measure() {
        if (line == null) {
            return;
        }
        double seconds = Double.MAX_VALUE;
        for (int i = 0; i < TRIES; i++) {
            long start = System.nanoTime();
            for (int trip = 0; trip < TRIPS; trip++) {
                pass(line.address());
            }
            seconds = Math.min(seconds, (System.nanoTime() - start) / (2e9 * TRIPS));
        }
        least = least == 0 ? seconds : Math.min(least, seconds);
        greatest = Math.max(greatest, seconds);
    }

    /** Raw, since compiling the accesses of a segment would take a core from the ranks that are being timed. */
    private void pass(long word) {
        while (RawMemory.getLongAcquire(word) != turn) {
            // The C twin does not pause either.
        }
        RawMemory.putLongRelease(word, turn + 1);
        turn += 2;
    }

    /** The least and the greatest seconds since {@link #forget}, or two zeros. */
    String range() {
        return least + " " + greatest;
    }
}
