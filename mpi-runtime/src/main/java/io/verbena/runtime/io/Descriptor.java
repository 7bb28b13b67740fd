package io.verbena.runtime.io;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;

import io.verbena.platform.memory.NativeCall;
import io.verbena.runtime.datatype.StridedRuns;
import io.verbena.runtime.error.ErrorClass;
import io.verbena.runtime.error.MpiError;
import io.verbena.runtime.limit.ResourceLimit;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/**
 * An open file of the operating system. It needs no progress token. Its locks do not keep this process's threads
 * apart, so a thread holds the monitor for a whole access. Methods throw {@link MpiError}.
 */
final class Descriptor {
    private static final Posix.Function OPEN = Posix.Function.ofInt("open");
    private static final Posix.Function CLOSE = Posix.Function.ofInt("close");
    private static final Posix.Function UNLINK = Posix.Function.ofInt("unlink");
    private static final Posix.Function PREAD = Posix.Function.ofLong("pread");
    private static final Posix.Function PWRITE = Posix.Function.ofLong("pwrite");
    private static final Posix.Function LSEEK = Posix.Function.ofLong("lseek");
    private static final Posix.Function FTRUNCATE = Posix.Function.ofInt("ftruncate");
    private static final Posix.Function FALLOCATE = Posix.Function.ofInt("posix_fallocate");
    private static final Posix.Function FSYNC = Posix.Function.ofInt("fsync");
    private static final Posix.Function FCNTL = Posix.Function.ofInt("fcntl");
    private static final Posix.Function FSTATFS = Posix.Function.ofInt("fstatfs");

    private static final int O_RDONLY = 0;
    private static final int O_WRONLY = 1;
    private static final int O_RDWR = 2;
    private static final int O_CREAT = 0x40;
    private static final int O_EXCL = 0x80;
    /** Keeps the opening of a named pipe from waiting, and means nothing for a file. */
    private static final int O_NONBLOCK = 0x800;

    private static final int O_CLOEXEC = 0x80000;
    private static final int SEEK_END = 2;
    private static final int F_OFD_SETLKW = 38;
    private static final short F_RDLCK = 0;
    private static final short F_WRLCK = 1;
    private static final short F_UNLCK = 2;
    private static final int FLOCK_SIZE = 32;
    private static final int FLOCK_START = 8;
    private static final int FLOCK_LENGTH = 16;
    private static final int EINVAL = 22;
    private static final int STATFS_SIZE = 120;
    private static final long NFS_MAGIC = 0x6969;

    private final IoRuntime runtime;
    private final String name;
    private final boolean readable;
    private final MemorySegment flock = Arena.ofAuto().allocate(FLOCK_SIZE, Long.BYTES);
    private long number;
    private final boolean locks;
    private boolean rewritesGaps;

    /** With {@code first}, creates the file if the mode says so. */
    Descriptor(IoRuntime runtime, String name, AccessMode mode, boolean first, int permissions) {
        ResourceLimit.DESCRIPTORS.take(1, ErrorClass.IO, "cannot open " + name);
        this.runtime = runtime;
        this.name = name;
        int flags = O_CLOEXEC | O_NONBLOCK;
        if (first && mode.has(AccessMode.CREATE)) {
            flags |= O_CREAT | (mode.has(AccessMode.EXCL) ? O_EXCL : 0);
        }
        // Rewriting gaps reads them first, so a file that is only written is opened for both if it can be.
        long opened =
                Posix.callOnName(OPEN, name, flags | (mode.has(AccessMode.RDONLY) ? O_RDONLY : O_RDWR), permissions);
        readable = opened >= 0;
        if (opened == -Posix.EACCES && mode.has(AccessMode.WRONLY)) {
            opened = Posix.callOnName(OPEN, name, flags | O_WRONLY, permissions);
        }
        number = Posix.check(opened, "open", name);

        locks = runtime.settings.get(IoDeclarations.LOCKS);
        // A folder or a pipe opens, but fails even an empty read.
        long probe = readable ? PREAD.call(number, flock, 0, 0) : 0;
        if (probe < 0) {
            CLOSE.call(number, 0, 0);
            Posix.check(probe, "open", name);
        }
    }

    static void delete(String name) {
        Posix.check(Posix.callOnName(UNLINK, name, 0, 0), "delete", name);
    }

    boolean isReadable() {
        return readable;
    }

    /** Whether a write may read a block, change it and write it back. Every rank's writes must then take locks. */
    boolean rewritesGaps() {
        return rewritesGaps;
    }

    /** Call on all ranks or on none, before any access. */
    void allowRewritingGaps() {
        rewritesGaps = true;
    }

    /** Fills native memory. What lies past the end of the file reads as zeros. */
    void read(MemorySegment to, long at, long offset, long length) {
        for (long done = 0; done < length; ) {
            runtime.reads.increment();
            MemorySegment rest = to.asSlice(at + done, length - done);
            long moved = Posix.check(PREAD.call(number, rest, length - done, offset + done), "read", name);
            if (moved == 0) {
                rest.fill((byte) 0);
                return;
            }
            done += moved;
        }
    }

    /** Writes from native memory. */
    void write(MemorySegment from, long at, long offset, long length) {
        for (long done = 0; done < length; ) {
            runtime.writes.increment();
            done += Posix.check(
                    PWRITE.call(number, from.asSlice(at + done, length - done), length - done, offset + done),
                    "write",
                    name);
        }
    }

    /** Reads or writes each run by itself. The memory holds them packed, from {@code at} on. */
    void moveEach(boolean write, StridedRuns runs, MemorySegment stream, long at) {
        long[] next = {at};
        runs.forEachRun((offset, length) -> {
            if (write) {
                write(stream, next[0], offset, length);
            } else {
                read(stream, next[0], offset, length);
            }
            next[0] += length;
        });
    }

    /** Waits for a lock on a range. Never wait for a peer under it. */
    void lock(boolean exclusive, long offset, long length) {
        long result = setLock(exclusive ? F_WRLCK : F_RDLCK, offset, length);
        if (result < 0) {
            throw new MpiError(
                    ErrorClass.IO,
                    "cannot lock " + name + ": " + NativeCall.describe(-result) + "; atomic mode, the hint "
                            + Hints.REWRITE_GAPS + " and writes to NFS need a file system whose locks work");
        }
    }

    /** Locks a range that is about to be written, and returns false if it has not and the write is safe without. */
    boolean lockToWrite(long offset, long length) {
        if (locks && setLock(F_WRLCK, offset, length) == 0) {
            return true;
        }
        // A client of NFS writes back whole pages of a file that it has not locked, over the bytes of other hosts.
        boolean needed = rewritesGaps || (locks && isOnNfs());
        if (needed) {
            lock(true, offset, length);
        }
        return needed;
    }

    private boolean isOnNfs() {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment statfs = arena.allocate(STATFS_SIZE, Long.BYTES);
            Posix.check(FSTATFS.call(number, statfs, 0, 0), "examine", name);
            return statfs.get(JAVA_LONG, 0) == NFS_MAGIC;
        }
    }

    /** Gives up every lock. */
    void unlock() {
        Posix.check(setLock(F_UNLCK, 0, 0), "unlock", name);
    }

    private long setLock(short type, long offset, long length) {
        flock.set(JAVA_SHORT, 0, type);
        flock.set(JAVA_LONG, FLOCK_START, offset);
        flock.set(JAVA_LONG, FLOCK_LENGTH, length);
        return FCNTL.call(number, F_OFD_SETLKW, flock.address());
    }

    synchronized long size() {
        return Posix.check(LSEEK.call(number, 0, SEEK_END), "measure", name);
    }

    synchronized void resize(long size) {
        Posix.check(FTRUNCATE.call(number, size, 0), "resize", name);
    }

    synchronized void preallocate(long size) {
        // This one returns its error number.
        if (size > 0) {
            Posix.check(-FALLOCATE.call(number, 0, size), "reserve " + size + " bytes for", name);
        }
    }

    synchronized void sync() {
        long result = FSYNC.call(number, 0, 0);
        // A device such as /dev/null has nothing to store.
        Posix.check(result == -EINVAL ? 0 : result, "store", name);
    }

    /** An access that another thread starts later fails, and cannot reach a file that is given the same number. */
    synchronized void close() {
        long closing = number;
        number = -1;
        Posix.check(CLOSE.call(closing, 0, 0), "close", name);
    }
}
