package io.verbena.btl.sm;

import io.verbena.platform.linux.SharedFile;
import java.lang.foreign.Arena;

/** Maps memory to addresses. Nothing that sm maps is ever unmapped. */
final class Shared {
    static final int LINE = 64;
    static final long PAGE = 4096;

    private Shared() {}

    static long map(SharedFile file, long offset, long length) {
        return file.map(offset, length, Arena.global()).address();
    }

    static long wholePages(long bytes) {
        return Math.ceilDiv(bytes, PAGE) * PAGE;
    }
}
