package io.verbena.spi.memory;

import io.verbena.mca.Param;
import io.verbena.mca.Settings;
import io.verbena.mca.VerbenaException;
import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.channels.ClosedByInterruptException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Objects;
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

    private static final int ZEROS = 16 * 1024;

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
        for (File descriptor : Objects.requireNonNull(new File("/proc/self/fd").listFiles())) {
            if (descriptor.getCanonicalPath().equals(name.toString())) {
                return descriptor.getName();
            }
        }
        throw new IOException("it is not listed in /proc/self/fd");
    }

    /** What another process of this host passes to {@link #attach}. */
    public String handle() {
        return handle;
    }

    /** Backs a range with zeroed memory. Call once for a range, before anyone maps it. */
    public void reserve(long offset, long length) {
        try (RandomAccessFile file = open()) {
            byte[] zeros = new byte[(int) Math.min(length, ZEROS)];
            file.seek(offset);
            for (long left = length; left > 0; left -= zeros.length) {
                file.write(zeros, 0, (int) Math.min(left, zeros.length));
            }
        } catch (IOException e) {
            throw new VerbenaException(
                    directory + " has no room for " + length + " more bytes of shared memory (" + e.getMessage() + ")",
                    "Enlarge it (for a container, --shm-size), set " + DIRECTORY.name()
                            + " to a larger file system, or use --mca btl ^sm.",
                    e);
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
