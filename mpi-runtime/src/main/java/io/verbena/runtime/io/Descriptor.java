package io.verbena.runtime.io;

import io.verbena.platform.abi.Linux;
import io.verbena.platform.linux.Libc;
import io.verbena.platform.linux.Lustre;
import io.verbena.platform.linux.PosixFile;
import io.verbena.runtime.datatype.StridedRuns;
import io.verbena.runtime.error.ErrorClass;
import io.verbena.runtime.error.MpiError;
import io.verbena.runtime.limit.ResourceLimit;
import java.lang.foreign.MemorySegment;
import java.util.List;

/**
 * An open file of the operating system. It needs no progress token. Its locks do not keep this process's threads
 * apart, so a thread holds the monitor for a whole access. Methods throw {@link MpiError}.
 */
final class Descriptor {

    /** ROMIO's ways to name a file's file system. We ask the kernel, so only {@code nfs:} makes a difference. */
    private static final List<String> PREFIXES = List.of("ufs:", "nfs:", "lustre:");

    private final IoRuntime runtime;
    private final String name;
    private final boolean readable;

    private int number;
    private final boolean locks;
    private final boolean nfs;
    private final boolean writable;
    private boolean rewritesGaps;

    /** With {@code first}, creates the file if the mode says so. */
    Descriptor(IoRuntime runtime, String name, AccessMode mode, boolean first, Hints hints) {
        int permissions = hints.permissions();
        Hints.Stripes stripes = first && mode.has(AccessMode.CREATE) ? hints.stripes() : null;
        ResourceLimit.DESCRIPTORS.take(1, ErrorClass.IO, "cannot open " + name);
        this.runtime = runtime;
        this.name = name;
        // This keeps the opening of a named pipe from waiting, and means nothing for a file.
        int flags = Linux.O_NONBLOCK;
        if (first && mode.has(AccessMode.CREATE)) {
            flags |= Linux.O_CREAT
                    | (mode.has(AccessMode.EXCL) ? Linux.O_EXCL : 0)
                    | (stripes == null ? 0 : Lustre.O_LOV_DELAY_CREATE);
        }
        // Rewriting gaps reads them first, so a file that is only written is opened for both if it can be.
        int opened = PosixFile.open(
                checked(name), flags | (mode.has(AccessMode.RDONLY) ? Linux.O_RDONLY : Linux.O_RDWR), permissions);
        readable = opened >= 0;
        if (opened == -Linux.EACCES && mode.has(AccessMode.WRONLY)) {
            opened = PosixFile.open(checked(name), flags | Linux.O_WRONLY, permissions);
        }
        number = (int) check(opened, "open", name);

        locks = runtime.settings.get(IoDeclarations.LOCKS);
        // A folder or a pipe opens, but fails even an empty read.
        long probe = readable ? PosixFile.read(number, MemorySegment.NULL, 0) : 0;
        if (probe < 0) {
            PosixFile.close(number);
            check(probe, "open", name);
        }
        writable = !mode.has(AccessMode.RDONLY);
        nfs = name.regionMatches(true, 0, "nfs:", 0, "nfs:".length())
                || PosixFile.fileSystemType(number) == Linux.NFS_SUPER_MAGIC;
        if (stripes != null && Lustre.holds(number)) {
            stripe(stripes);
        }
    }

    /** Stripes that Lustre refuses give way to the defaults, since a file with none could not be written. */
    private void stripe(Hints.Stripes stripes) {
        int result = Lustre.setStripes(number, stripes.size(), stripes.count(), stripes.first());
        if (result < 0 && result != -Linux.EEXIST) {
            runtime.instance
                    .context()
                    .warn("Lustre refuses the striping hints for " + name + ": " + Libc.strerror(-result) + ".");
            Lustre.setStripes(number, 0, 0, -1);
        }
    }

    static void delete(String name) {
        check(PosixFile.unlink(checked(name)), "delete", name);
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
            long moved = check(PosixFile.read(number, rest, offset + done), "read", name);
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
            done += check(
                    PosixFile.write(number, from.asSlice(at + done, length - done), offset + done), "write", name);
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
        long result = PosixFile.lock(number, exclusive ? Linux.F_WRLCK : Linux.F_RDLCK, offset, length);
        if (result < 0) {
            throw new MpiError(
                    ErrorClass.IO,
                    "cannot lock " + name + ": " + Libc.strerror(-result) + "; atomic mode, the hint "
                            + Hints.REWRITE_GAPS + " and files on NFS need a file system whose locks work");
        }
    }

    /** Locks a range that is about to be written, and returns false if it has not and the write is safe without. */
    boolean lockToWrite(long offset, long length) {
        if (locks && PosixFile.lock(number, Linux.F_WRLCK, offset, length) == 0) {
            return true;
        }
        // A client of NFS writes back whole pages of a file that it has not locked, over the bytes of other hosts.
        boolean needed = rewritesGaps || (locks && nfs);
        if (needed) {
            lock(true, offset, length);
        }
        return needed;
    }

    /**
     * On NFS, locks a range that is about to be read, which makes the client drop what it has cached. Returns whether it has. A
     * file that is only read does without where there are no locks.
     */
    boolean lockToRead(long offset, long length) {
        if (!nfs || !locks || !readable) {
            return false;
        }
        if (writable) {
            lock(false, offset, length);
            return true;
        }
        return PosixFile.lock(number, Linux.F_RDLCK, offset, length) == 0;
    }

    /** Gives up every lock. */
    void unlock() {
        check(PosixFile.lock(number, Linux.F_UNLCK, 0, 0), "unlock", name);
    }

    synchronized long size() {
        boolean locked = lockToRead(0, 1);
        try {
            return sizeUnderLock();
        } finally {
            if (locked) {
                unlock();
            }
        }
    }

    long sizeUnderLock() {
        return check(PosixFile.size(number), "measure", name);
    }

    synchronized void resize(long size) {
        check(PosixFile.truncate(number, size), "resize", name);
    }

    synchronized void preallocate(long size) {

        if (size > 0) {
            check(PosixFile.allocate(number, 0, size), "reserve " + size + " bytes for", name);
        }
    }

    synchronized void sync() {
        long result = PosixFile.sync(number);
        // A device such as /dev/null has nothing to store.
        check(result == -Linux.EINVAL ? 0 : result, "store", name);
    }

    /** An access that another thread starts later fails, and cannot reach a file that is given the same number. */
    synchronized void close() {
        int closing = number;
        try {
            if (nfs && writable) {
                sync();
            }
        } finally {
            number = -1;
            check(PosixFile.close(closing), "close", name);
        }
    }

    /** Returns the path. */
    private static String checked(String given) {
        String name = given;
        for (String prefix : PREFIXES) {
            name = given.regionMatches(true, 0, prefix, 0, prefix.length()) ? given.substring(prefix.length()) : name;
        }
        if (name.isEmpty() || name.indexOf(0) >= 0) {
            throw new MpiError(ErrorClass.BAD_FILE, "a file's name must not be empty, or hold the character 0");
        }
        return name;
    }

    /** Returns a result that is no failure. */
    private static long check(long result, String verb, String name) {
        if (result >= 0) {
            return result;
        }
        ErrorClass errorClass = switch ((int) -result) {
            case Linux.EPERM, Linux.EACCES -> ErrorClass.ACCESS;
            case Linux.ENOENT -> ErrorClass.NO_SUCH_FILE;
            case Linux.EBUSY, Linux.ETXTBSY -> ErrorClass.FILE_IN_USE;
            case Linux.EEXIST -> ErrorClass.FILE_EXISTS;
            case Linux.ENOTDIR, Linux.EISDIR, Linux.ESPIPE, Linux.ENAMETOOLONG, Linux.ELOOP -> ErrorClass.BAD_FILE;
            case Linux.EFBIG, Linux.ENOSPC -> ErrorClass.NO_SPACE;
            case Linux.EROFS -> ErrorClass.READ_ONLY;
            case Linux.EDQUOT -> ErrorClass.QUOTA;
            default -> ErrorClass.IO;
        };
        throw new MpiError(errorClass, "cannot " + verb + " " + name + ": " + Libc.strerror(-result));
    }
}
