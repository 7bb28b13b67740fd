package io.verbena.btl.sm;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.verbena.spi.btl.SingleCopy;
import io.verbena.spi.memory.SharedFile;
import io.verbena.spi.memory.SharedFileGoneException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.invoke.MethodHandle;

/** Linux's cross-memory attach, to one peer. Where ptrace rules or a container forbid it, every copy is refused. */
final class CrossMemory implements SingleCopy {
    /** The kernel moves a little under 2 GiB in one call. */
    private static final long MOST_A_CALL = 1 << 30;

    private static final int VECTOR = 2 * Long.BYTES;

    private final SharedFile theirFile;
    private final Geometry theirs;
    private final long minSize;

    /** 0 until the first copy, and -1 if the peer is out of reach. */
    private int process;

    /** Linked on first use, which takes tens of milliseconds. */
    private static final class Kernel {
        static final MethodHandle READ = link("process_vm_readv");
        static final MethodHandle WRITE = link("process_vm_writev");

        /** Our {@code iovec}, theirs, and a word to read into. */
        static final long SCRATCH =
                Arena.global().allocate(2 * VECTOR + Long.BYTES, Long.BYTES).address();

        private static MethodHandle link(String name) {
            Linker linker = Linker.nativeLinker();
            return linker.downcallHandle(
                    linker.defaultLookup().findOrThrow(name),
                    FunctionDescriptor.of(JAVA_LONG, JAVA_INT, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG));
        }

        static long copy(boolean writing, int process, long theirAddress, long ourAddress, long length) {
            Shared.set(SCRATCH, ourAddress);
            Shared.set(SCRATCH + Long.BYTES, length);
            Shared.set(SCRATCH + VECTOR, theirAddress);
            Shared.set(SCRATCH + VECTOR + Long.BYTES, length);
            try {
                return writing
                        ? (long) WRITE.invokeExact(process, SCRATCH, 1L, SCRATCH + VECTOR, 1L, 0L)
                        : (long) READ.invokeExact(process, SCRATCH, 1L, SCRATCH + VECTOR, 1L, 0L);
            } catch (RuntimeException | Error e) {
                throw e;
            } catch (Throwable e) {
                throw new AssertionError("a native call throws no checked exception", e);
            }
        }
    }

    CrossMemory(SharedFile theirFile, Geometry theirs, long minSize) {
        this.theirFile = theirFile;
        this.theirs = theirs;
        this.minSize = minSize;
    }

    @Override
    public long minSize() {
        return process < 0 ? Long.MAX_VALUE : minSize;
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
            if (process < 0 || Kernel.copy(writing, process, theirAddress + done, ourAddress + done, piece) != piece) {
                return false;
            }
            done += piece;
        }
        return true;
    }

    /** In another PID namespace the number could be a stranger's, so the peer must be seen to hold its own mark. */
    private int findProcess() {
        int candidate = theirFile.creator();
        long word = Kernel.SCRATCH + 2 * VECTOR;
        try {
            Doorbell doorbell = new Doorbell(theirFile, theirs);
            boolean read = Kernel.copy(false, candidate, doorbell.markAddress(), word, Long.BYTES) == Long.BYTES;
            return read && Shared.get(word) == doorbell.mark() ? candidate : -1;
        } catch (SharedFileGoneException lost) {
            return -1;
        }
    }
}
