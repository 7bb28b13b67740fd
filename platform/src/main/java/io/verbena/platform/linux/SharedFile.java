package io.verbena.platform.linux;

import io.verbena.mca.Param;
import io.verbena.mca.Settings;
import io.verbena.mca.VerbenaException;
import io.verbena.platform.memory.NativeCall;
import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.channels.ClosedByInterruptException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Memory that the processes of one host share: a sparse file that has no name, so nothing is left behind however its
 * users end. Others reach it through the creator's {@code /proc/PID/fd}, which only the same user can open.
 *
 * <p>Touching a page that the file system cannot back is a SIGBUS, so {@link #reserve} every range before use.
 */
public final class SharedFile implements AutoCloseable {
    public static final Param<String> DIRECTORY = Param.string("btl_sm_backing_directory")
            .defaultValue("/dev/shm")
            .level(3)
            .synonym("btl_vader_backing_directory")
            .help("Directory whose file system backs shared memory. Change it where /dev/shm is too small.");

    private static final int EINTR = 4;

    /** {@code O_RDWR | O_CLOEXEC}. */
    private static final int FOR_WRITING = 2 | 0x80000;

    private final String handle;
    private final String directory;
    private final @Nullable RandomAccessFile keptOpen;

    private SharedFile(String handle, String directory, @Nullable RandomAccessFile keptOpen) {
        this.handle = handle;
        this.directory = directory;
        this.keptOpen = keptOpen;
    }

    /** The id of the process that made it, as {@code /proc} numbers them. */
    public int creator() {
        return Integer.parseInt(Path.of(handle).getName(1).toString());
    }

    /** Makes an empty file, which others can attach to until it is closed. */
    public static SharedFile create(Settings settings) {
        String directory = settings.get(DIRECTORY);
        try {
            String pid = Files.readSymbolicLink(Path.of("/proc/self")).toString();
            Path name = Path.of(directory).toRealPath().resolve("verbena-" + pid + "-" + System.nanoTime());
            Files.createFile(name, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
            try {
                RandomAccessFile file = new RandomAccessFile(name.toFile(), "rw");
                return new SharedFile("/proc/" + pid + "/fd/" + descriptorOf(name), directory, file);
            } finally {
                Files.delete(name);
            }
        } catch (IOException e) {
            throw new VerbenaException(
                    "cannot create shared memory in " + directory + ": " + e,
                    "Set " + DIRECTORY.name() + " to a writable directory, or use --mca btl ^sm.",
                    e);
        }
    }

    /** Refers to the file whose creator gave this {@link #handle()}. */
    public static SharedFile attach(Settings settings, String handle) {
        return new SharedFile(handle, settings.get(DIRECTORY), null);
    }

    private static String descriptorOf(Path name) throws IOException {
        String[] open = new File("/proc/self/fd").list();
        if (open == null) {
            throw new IOException("/proc/self/fd cannot be listed; the process may have too many open files");
        }
        // A new descriptor is most often the last.
        for (String descriptor : List.of(open).reversed()) {
            try {
                if (Files.readSymbolicLink(Path.of("/proc/self/fd", descriptor)).equals(name)) {
                    return descriptor;
                }
            } catch (NoSuchFileException closedMeanwhile) {
                // Not ours, then.
            }
        }
        throw new IOException("it is not listed in /proc/self/fd");
    }

    /** What another process of this host passes to {@link #attach}. */
    public String handle() {
        return handle;
    }

    /** Backs a range with memory, which reads as zeros. Call once for a range, before anyone maps it. */
    public void reserve(long offset, long length) {
        if (length == 0) {
            return;
        }
        int descriptor;
        try (Arena arena = Arena.ofConfined()) {
            descriptor = (int) NativeCall.call(
                    NativeCall.libc("open"), arena.allocateFrom(handle).address(), FOR_WRITING, 0, 0, 0, 0);
        }
        if (descriptor < 0) {
            throw new SharedFileGoneException(handle, new IOException("it cannot be opened for writing"));
        }
        int error;
        do {
            error = (int) NativeCall.call(NativeCall.libc("posix_fallocate"), descriptor, offset, length, 0, 0, 0);
        } while (error == EINTR);
        NativeCall.call(NativeCall.libc("close"), descriptor, 0, 0, 0, 0, 0);
        if (error != 0) {
            throw new VerbenaException(
                    directory + " has no room for " + length + " more bytes of shared memory ("
                            + NativeCall.describe(error) + ")",
                    "Enlarge it (for a container, --shm-size), set " + DIRECTORY.name()
                            + " to a larger file system, or use --mca btl ^sm.");
        }
    }

    /** Maps a reserved range, for as long as the arena lives. */
    public MemorySegment map(long offset, long length, Arena arena) {
        // An interrupt closes a channel, and the application's interrupts are not meant for us.
        boolean interrupted = false;
        try {
            while (true) {
                try (RandomAccessFile file = open()) {
                    return file.getChannel().map(FileChannel.MapMode.READ_WRITE, offset, length, arena);
                } catch (ClosedByInterruptException e) {
                    interrupted |= Thread.interrupted();
                }
            }
        } catch (IOException e) {
            throw new VerbenaException(
                    "cannot map " + length + " bytes of shared memory: " + e.getMessage(),
                    "Raise the limits on address space (ulimit -v) and on mappings (vm.max_map_count).",
                    e);
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    private RandomAccessFile open() {
        try {
            return new RandomAccessFile(handle, "rw");
        } catch (IOException e) {
            throw new SharedFileGoneException(handle, e);
        }
    }

    /** Ends attaching. What is mapped stays valid. */
    @Override
    public void close() {
        try {
            if (keptOpen != null) {
                keptOpen.close();
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
