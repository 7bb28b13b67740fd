package io.verbena.platform.linux;

import static io.verbena.platform.linux.NativeLibrary.LIBC;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.verbena.platform.abi.Linux;
import io.verbena.platform.memory.NativeCall;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/**
 * The calls on files, by descriptor. Each returns minus {@code errno} if it fails. A {@code FileChannel} would be
 * closed by the application's interrupts, gives no error numbers, and has locks that belong to the whole process.
 */
public final class PosixFile {
    private PosixFile() {}

    /** The descriptor is closed on exec. */
    public static int open(String name, int flags, int permissions) {
        return LIBC.status("open", name, flags | Linux.O_CLOEXEC, permissions);
    }

    public static int close(int descriptor) {
        return LIBC.status("close", descriptor);
    }

    public static int unlink(String name) {
        return LIBC.status("unlink", name);
    }

    /** Reads into native memory, and returns how many bytes came. */
    public static long read(int descriptor, MemorySegment into, long offset) {
        return transfer("pread", descriptor, into, offset);
    }

    /** Writes from native memory, and returns how many bytes went. */
    public static long write(int descriptor, MemorySegment from, long offset) {
        return transfer("pwrite", descriptor, from, offset);
    }

    private static long transfer(String function, int descriptor, MemorySegment buffer, long offset) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment errno = arena.allocate(JAVA_INT);
            long result;
            do {
                result = NativeCall.call(LIBC.address(function), errno, descriptor, buffer, buffer.byteSize(), offset);
                result = result < 0 ? -errno.get(JAVA_INT, 0) : result;
            } while (result == -Linux.EINTR);
            return result;
        }
    }

    public static long size(int descriptor) {
        return LIBC.callWithErrno("lseek", new Object[] {descriptor, 0, Linux.SEEK_END}, -1, false);
    }

    public static int truncate(int descriptor, long size) {
        return LIBC.status("ftruncate", descriptor, size);
    }

    /** Backs a range with storage. */
    public static int allocate(int descriptor, long offset, long length) {
        int error;
        do {
            // This one returns its error number.
            error = (int) LIBC.call("posix_fallocate", descriptor, offset, length);
        } while (error == Linux.EINTR);
        return -error;
    }

    public static int sync(int descriptor) {
        return LIBC.status("fsync", descriptor);
    }

    /** Waits for a lock such as {@link Linux#F_WRLCK}, which belongs to this opening. A length of 0 has no end. */
    public static int lock(int descriptor, int type, long offset, long length) {
        ByteBuffer flock = ByteBuffer.allocate(Linux.SIZEOF_FLOCK)
                .order(ByteOrder.nativeOrder())
                .putShort(Linux.FLOCK__L_TYPE, (short) type)
                .putLong(Linux.FLOCK__L_START, offset)
                .putLong(Linux.FLOCK__L_LEN, length);
        return LIBC.status("fcntl", descriptor, Linux.F_OFD_SETLKW, flock.array());
    }

    /** The magic number of the file system, such as {@link Linux#NFS_SUPER_MAGIC}. */
    public static long fileSystemType(int descriptor) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment statfs = arena.allocate(Linux.SIZEOF_STATFS, Long.BYTES);
            int result = LIBC.status("fstatfs", descriptor, statfs);
            return result < 0 ? result : statfs.get(JAVA_LONG, Linux.STATFS__F_TYPE);
        }
    }

    public static int makeNonBlocking(int descriptor) {
        int flags = LIBC.status("fcntl", descriptor, Linux.F_GETFL);
        return flags < 0 ? flags : LIBC.status("fcntl", descriptor, Linux.F_SETFL, flags | Linux.O_NONBLOCK);
    }
}
