package io.verbena.system.soak;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SegmentAllocator;
import java.lang.invoke.MethodHandle;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import mpi.MPIException;
import mpi.tool.PerformanceVariable;
import mpi.tool.Tool;

/** Something that a rank could leak. */
public enum Gauge {
    /** What is left on the heap after a collection. */
    HEAP(2 << 10),
    /** What malloc has given out: to arenas and direct buffers, to libraries such as UCX, and to the JVM itself. */
    NATIVE(16 << 10),
    /** The size of the shared and the file mappings. */
    MAPPED(16 << 10),
    /** Memory that is pinned for a device: by the kernel's count, or by the transport's if that is more. */
    REGISTERED(16 << 10),
    DESCRIPTORS(4),
    THREADS(4);

    /** How much it may rise, in its unit, as pools find their level and the JIT compiler works. */
    final long allowance;

    Gauge(long allowance) {
        this.allowance = allowance;
    }

    /** Reads it: a count, or KiB. */
    long read() throws MPIException {
        return switch (this) {
            case HEAP ->
                (Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory()) >> 10;
            case NATIVE -> Malloc.inUse() >> 10;
            case MAPPED -> mappedBytes() >> 10;
            case REGISTERED -> Math.max(status("VmPin:"), registeredBytes() >> 10);
            case DESCRIPTORS -> new File("/proc/self/fd").list().length;
            case THREADS -> status("Threads:");
        };
    }

    String label() {
        return name().toLowerCase(Locale.ROOT) + (this == DESCRIPTORS || this == THREADS ? "" : " KiB");
    }

    private static long registeredBytes() throws MPIException {
        long bytes = 0;
        for (PerformanceVariable variable : Tool.performanceVariables()) {
            bytes += variable.name().matches("btl_openib_(rcache|buffer)_bytes") ? variable.read() : 0;
        }
        return bytes;
    }

    private static long mappedBytes() {
        long bytes = 0;
        for (String line : lines("maps")) {
            String[] fields = line.split("[- ]", 3);
            if (line.contains(" /")) {
                bytes += Long.parseUnsignedLong(fields[1], 16) - Long.parseUnsignedLong(fields[0], 16);
            }
        }
        return bytes;
    }

    private static long status(String field) {
        return lines("status").stream()
                .filter(line -> line.startsWith(field))
                .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")))
                .sum();
    }

    private static List<String> lines(String file) {
        try {
            return Files.readAllLines(Path.of("/proc/self", file));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static final class Malloc {
        private static final int MAPPED_BLOCK_BYTES = 4;
        private static final int BYTES_IN_USE = 7;
        private static final MethodHandle MALLINFO = Linker.nativeLinker()
                .downcallHandle(
                        Linker.nativeLinker().defaultLookup().findOrThrow("mallinfo2"),
                        FunctionDescriptor.of(MemoryLayout.structLayout(MemoryLayout.sequenceLayout(10, JAVA_LONG))));

        static long inUse() {
            try (Arena arena = Arena.ofConfined()) {
                MemorySegment info = (MemorySegment) MALLINFO.invokeExact((SegmentAllocator) arena);
                return info.getAtIndex(JAVA_LONG, MAPPED_BLOCK_BYTES) + info.getAtIndex(JAVA_LONG, BYTES_IN_USE);
            } catch (Throwable e) {
                throw new AssertionError(e);
            }
        }
    }
}
