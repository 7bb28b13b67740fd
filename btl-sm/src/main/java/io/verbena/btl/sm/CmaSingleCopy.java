package io.verbena.btl.sm;

import io.verbena.mca.Settings;
import io.verbena.platform.jit.Hot;
import io.verbena.platform.linux.CrossMemoryAttach;
import io.verbena.platform.linux.SharedFile;
import io.verbena.platform.linux.SharedFileGoneException;
import io.verbena.spi.btl.SingleCopy;
import java.util.function.LongSupplier;

/** Linux's cross-memory attach, to one peer. Where ptrace rules or a container forbid it, every copy is refused. */
@Hot(onFirstUse = true)
final class CmaSingleCopy implements SingleCopy {
    /** The kernel moves a little under 2 GiB in one call. */
    private static final long MOST_A_CALL = 1 << 30;

    private static final long SHORTEST_TRIAL = 16 << 10;

    private final CrossMemoryAttach cma = new CrossMemoryAttach();
    private final Total total;
    private final SharedFile theirFile;
    private final SmSegmentLayout theirs;
    private final long minSize;
    private final long minTrialSize;

    /** 0 until the first copy, and -1 if the peer is out of reach. */
    private int process;

    /** The bytes that a rank has had the kernel copy. */
    static final class Total implements LongSupplier {
        private long bytes;

        @Override
        public long getAsLong() {
            return bytes;
        }
    }

    CmaSingleCopy(Total total, SharedFile theirFile, SmSegmentLayout theirs, Settings settings) {
        this.total = total;
        this.theirFile = theirFile;
        this.theirs = theirs;
        minSize = settings.get(SmComponent.SINGLE_COPY_SIZE);
        minTrialSize = settings.isSet(SmComponent.SINGLE_COPY_SIZE) ? Long.MAX_VALUE : SHORTEST_TRIAL;
    }

    @Override
    public long minSize() {
        return process < 0 ? Long.MAX_VALUE : minSize;
    }

    @Override
    public long minTrialSize() {
        return process < 0 ? Long.MAX_VALUE : minTrialSize;
    }

    @Override
    public boolean read(long theirAddress, long ourAddress, long length) {
        return copy(false, theirAddress, ourAddress, length);
    }

    @Override
    public boolean write(long theirAddress, long ourAddress, long length) {
        return copy(true, theirAddress, ourAddress, length);
    }

    private boolean copy(boolean writing, long theirAddress, long ourAddress, long length) {
        if (process == 0) {
            process = findProcess();
        }
        for (long done = 0; done < length; ) {
            long piece = Math.min(length - done, MOST_A_CALL);
            if (process < 0 || !cma.copy(writing, process, theirAddress + done, ourAddress + done, piece)) {
                return false;
            }
            done += piece;
        }
        total.bytes += length;
        return true;
    }

    /** In another PID namespace the number could be a stranger's, so the peer must be seen to hold its own cookie. */
    private int findProcess() {
        int candidate = theirFile.creator();

        try {
            SmConnectQueue connectQueue = theirs.mapConnectQueue(theirFile);
            return cma.holds(candidate, connectQueue.cookieAddress(), connectQueue.cookie()) ? candidate : -1;
        } catch (SharedFileGoneException lost) {
            return -1;
        }
    }
}
