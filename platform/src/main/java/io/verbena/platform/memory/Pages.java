package io.verbena.platform.memory;

import io.verbena.platform.abi.Linux;
import java.lang.foreign.Arena;
import java.nio.charset.StandardCharsets;

/**
 * Asks the kernel whether addresses can be used, since a load that fails would kill the JVM. It tries the first and the
 * last byte of a range, and looks for holes between them. Any thread may call.
 */
final class Pages {
    private static final int REMEMBERED = 4096;

    private static final long PWRITE = NativeCall.libc("pwrite");
    private static final long MSYNC = NativeCall.libc("msync");
    private static final long MADVISE = NativeCall.libc("madvise");
    private static final long PAGE = (int) NativeCall.call(NativeCall.libc("getpagesize"), 0, 0, 0, 0, 0, 0);
    private static final int PAGE_BITS = Long.numberOfTrailingZeros(PAGE);

    /** Numbers of pages, plus one. A program that slices one allocation, or allocates in a loop, meets the same ones. */
    private static final long[] READABLE = new long[REMEMBERED];

    /** A file in memory, to which the kernel copies the bytes that it tries. */
    private static volatile int sink = -1;

    private Pages() {}

    /** Like {@link #areReadable}, but trusts earlier answers, which suits memory that an arena keeps. */
    static boolean haveBeenReadable(long address, long length) {
        long first = address >>> PAGE_BITS;
        long last = (address + length - 1) >>> PAGE_BITS;
        if (length == 0 || (READABLE[slotOf(first)] == first + 1 && READABLE[slotOf(last)] == last + 1)) {
            return true;
        }
        if (!areReadable(address, length)) {
            return false;
        }
        READABLE[slotOf(first)] = first + 1;
        READABLE[slotOf(last)] = last + 1;
        return true;
    }

    private static int slotOf(long page) {
        return (int) page & (REMEMBERED - 1);
    }

    static boolean areReadable(long address, long length) {
        long last = address + length - 1;
        long start = address & -PAGE;
        return length <= 0
                || (isReadable(last)
                        && ((last & -PAGE) == start
                                || (isReadable(address) && call(MSYNC, start, last + 1 - start, Linux.MS_ASYNC) == 0)));
    }

    static boolean isReadable(long address) {
        int file = sink >= 0 ? sink : openSink();
        // With no descriptor left there is no way to tell.
        return file < 0 || call(PWRITE, file, address, 1) == 1;
    }

    /** Whether a page is known to take no stores. Linux before 5.14 does not tell, nor any for a device's pages. */
    static boolean isReadOnly(long address) {
        return call(MADVISE, address & -PAGE, PAGE, Linux.MADV_POPULATE_WRITE) != 0
                && call(MADVISE, address & -PAGE, PAGE, Linux.MADV_POPULATE_READ) == 0;
    }

    private static synchronized int openSink() {
        if (sink < 0) {
            try (Arena arena = Arena.ofConfined()) {
                long name = arena.allocateFrom("verbena-probe", StandardCharsets.US_ASCII)
                        .address();
                sink = call(NativeCall.libc("memfd_create"), name, Linux.MFD_CLOEXEC, 0);
            }
        }
        return sink;
    }

    private static int call(long function, long a, long b, long c) {
        return (int) NativeCall.call(function, a, b, c, 0, 0, 0);
    }
}
