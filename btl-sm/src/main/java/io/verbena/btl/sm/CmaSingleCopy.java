package io.verbena.btl.sm;

import io.verbena.mca.Settings;
import io.verbena.platform.jit.Hot;
import io.verbena.platform.linux.SharedFile;
import io.verbena.platform.linux.SharedFileGoneException;
import io.verbena.platform.memory.NativeCall;
import io.verbena.platform.memory.RawMemory;
import io.verbena.spi.btl.SingleCopy;
import java.lang.foreign.Arena;

/** Linux's cross-memory attach, to one peer. Where ptrace rules or a container forbid it, every copy is refused. */
@Hot(onFirstUse = true)
final class CmaSingleCopy implements SingleCopy {
    /** The kernel moves a little under 2 GiB in one call. */
    private static final long MOST_A_CALL = 1 << 30;

    private static final long SHORTEST_TRIAL = 16 << 10;
    private static final int VECTOR = 2 * Long.BYTES;

    private final SharedFile theirFile;
    private final SmSegmentLayout theirs;
    private final long minSize;
    private final long minTrialSize;

    /** 0 until the first copy, and -1 if the peer is out of reach. */
    private int process;

    /** Looked up on first use. */
    private static final class Syscalls {
        static final long READ = NativeCall.libc("process_vm_readv");
        static final long WRITE = NativeCall.libc("process_vm_writev");

        /** Our {@code iovec}, theirs, and a word to read into. */
        static final long SCRATCH =
                Arena.global().allocate(2 * VECTOR + Long.BYTES, Long.BYTES).address();

        static long copy(boolean writing, int process, long theirAddress, long ourAddress, long length) {
            RawMemory.putLong(SCRATCH, ourAddress);
            RawMemory.putLong(SCRATCH + Long.BYTES, length);
            RawMemory.putLong(SCRATCH + VECTOR, theirAddress);
            RawMemory.putLong(SCRATCH + VECTOR + Long.BYTES, length);
            return NativeCall.call(writing ? WRITE : READ, process, SCRATCH, 1, SCRATCH + VECTOR, 1, 0);
        }
    }

    CmaSingleCopy(SharedFile theirFile, SmSegmentLayout theirs, Settings settings) {
        this.theirFile = theirFile;
        this.theirs = theirs;
        minSize = settings.get(SmComponent.SINGLE_COPY_SIZE);
        minTrialSize = settings.isSet(SmComponent.SINGLE_COPY_SIZE) ? minSize : SHORTEST_TRIAL;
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
            if (process < 0
                    || Syscalls.copy(writing, process, theirAddress + done, ourAddress + done, piece) != piece) {
                return false;
            }
            done += piece;
        }
        return true;
    }

    /** In another PID namespace the number could be a stranger's, so the peer must be seen to hold its own cookie. */
    private int findProcess() {
        int candidate = theirFile.creator();
        long word = Syscalls.SCRATCH + 2 * VECTOR;
        try {
            SmConnectQueue connectQueue = new SmConnectQueue(theirFile, theirs);
            boolean read =
                    Syscalls.copy(false, candidate, connectQueue.cookieAddress(), word, Long.BYTES) == Long.BYTES;
            return read && RawMemory.getLong(word) == connectQueue.cookie() ? candidate : -1;
        } catch (SharedFileGoneException lost) {
            return -1;
        }
    }
}
