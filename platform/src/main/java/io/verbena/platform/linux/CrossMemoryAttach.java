package io.verbena.platform.linux;

import io.verbena.platform.abi.Linux;
import io.verbena.platform.memory.NativeCall;
import io.verbena.platform.memory.RawMemory;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.ref.Reference;

/** Copies between this process's memory and another's, in the kernel. One thread at a time may call. */
public final class CrossMemoryAttach {
    private static final long READ = NativeCall.libc("process_vm_readv");
    private static final long WRITE = NativeCall.libc("process_vm_writev");

    private static final long PR_SET_PTRACER_ANY = -1;

    /** Our {@code iovec}, theirs, and a word to read into. */
    private final MemorySegment scratch = Arena.ofAuto().allocate(2 * Linux.SIZEOF_IOVEC + Long.BYTES, Long.BYTES);

    /** Returns whether all the bytes were copied. The kernel moves a little under 2 GiB in one call. */
    public boolean copy(boolean writing, int process, long theirAddress, long ourAddress, long length) {
        long ours = scratch.address();
        long theirs = ours + Linux.SIZEOF_IOVEC;
        RawMemory.putLong(ours, ourAddress);
        RawMemory.putLong(ours + Linux.IOVEC__IOV_LEN, length);
        RawMemory.putLong(theirs, theirAddress);
        RawMemory.putLong(theirs + Linux.IOVEC__IOV_LEN, length);
        try {
            return NativeCall.call(writing ? WRITE : READ, process, ours, 1, theirs, 1, 0) == length;
        } finally {
            Reference.reachabilityFence(this);
        }
    }

    /** Whether a process can be read, and has this word at this address. */
    public boolean holds(int process, long theirAddress, long word) {
        long ours = scratch.address() + 2 * Linux.SIZEOF_IOVEC;
        return copy(false, process, theirAddress, ours, Long.BYTES) && RawMemory.getLong(ours) == word;
    }

    /** Under Yama's default scope only a process's ancestors may reach its memory. This lets the daemon's other descendants, or else all of the user's processes. */
    public static void admitPeers() {
        long daemon = Namespaces.daemon();
        NativeLibrary.LIBC.call("prctl", Linux.PR_SET_PTRACER, daemon > 0 ? daemon : PR_SET_PTRACER_ANY, 0, 0, 0);
    }
}
