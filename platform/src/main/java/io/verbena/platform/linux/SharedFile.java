package io.verbena.platform.linux;

import io.verbena.mca.Param;
import io.verbena.mca.Settings;
import io.verbena.mca.VerbenaException;
import io.verbena.platform.abi.Linux;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.channels.ClosedByInterruptException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * Memory that the processes of one host share: a sparse file that has no name, so nothing is left behind however its
 * users end. Others reach it through the creator's {@code /proc/PID/fd}, which only the same user can open, or from a {@link SharedFileServer}.
 *
 * <p>Touching a page that the file system cannot back is a SIGBUS, so {@link #reserve} every range before use.
 */
public final class SharedFile implements AutoCloseable {
    public static final Param<String> DIRECTORY = Param.string("btl_sm_backing_directory")
            .defaultValue("/dev/shm")
            .level(3)
            .synonym("btl_vader_backing_directory")
            .help("Directory whose file system backs shared memory. Change it where /dev/shm is too small.");

    private final String handle;
    private final String directory;

    /** The creator's, until it closes the file; otherwise -1. */
    private int descriptor;

    private @Nullable SharedFileServer server;

    private SharedFile(String handle, String directory, int descriptor) {
        this.handle = handle;
        this.directory = directory;
        this.descriptor = descriptor;
    }

    /** The id of the process that made it, as {@code /proc} numbers them. */
    public int creator() {
        return Integer.parseInt(
                isServed()
                        ? handle.substring(0, handle.indexOf(':'))
                        : Path.of(handle).getName(1).toString());
    }

    /** Makes an empty file, which others can attach to until it is closed: through the server, if there is one. */
    public static SharedFile create(Settings settings, @Nullable SharedFileServer server) {
        String directory = settings.get(DIRECTORY);
        try (Arena arena = Arena.ofConfined()) {
            String pid = Files.readSymbolicLink(Path.of("/proc/self")).toString();
            MemorySegment name = NativeLibrary.cString(
                    Path.of(directory, "verbena-" + pid + "-XXXXXX")
                            .toAbsolutePath()
                            .toString(),
                    arena);
            int descriptor = NativeLibrary.LIBC.status("mkostemp", name, Linux.O_CLOEXEC);
            if (descriptor < 0) {
                throw new IOException(Libc.strerror(-descriptor));
            }
            NativeLibrary.LIBC.call("unlink", name);
            SharedFile file = new SharedFile(
                    server == null ? "/proc/" + pid + "/fd/" + descriptor : pid + ":" + server.offer(descriptor),
                    directory,
                    descriptor);
            file.server = server;
            return file;
        } catch (IOException e) {
            throw new VerbenaException(
                    "cannot create shared memory in " + directory + ": " + e.getMessage(),
                    "Set " + DIRECTORY.name() + " to a writable directory, or use --mca btl ^sm.",
                    e);
        }
    }

    /** Refers to the file whose creator gave this {@link #handle()}. */
    public static SharedFile attach(Settings settings, String handle) {
        return new SharedFile(handle, settings.get(DIRECTORY), -1);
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
        int opened = openDescriptor();
        int error = -PosixFile.allocate(opened, offset, length);
        PosixFile.close(opened);
        if (error != 0) {
            throw new VerbenaException(
                    directory + " has no room for " + length + " more bytes of shared memory (" + Libc.strerror(error)
                            + ")",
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
        int fetched = isServed() ? openDescriptor() : -1;
        try {
            return new RandomAccessFile(fetched < 0 ? handle : "/proc/self/fd/" + fetched, "rw");
        } catch (IOException e) {
            throw gone(e);
        } finally {
            if (fetched >= 0) {
                PosixFile.close(fetched);
            }
        }
    }

    private int openDescriptor() {
        String[] parts = handle.split(":", -1);
        int opened = isServed() ? SharedFileServer.fetch(parts[1], parts[2]) : PosixFile.open(handle, Linux.O_RDWR, 0);
        if (opened < 0) {
            throw gone(new IOException(Libc.strerror(-opened)));
        }
        return opened;
    }

    private boolean isServed() {
        return !handle.startsWith("/");
    }

    /** A served file's handle holds its token, which no message shows. */
    private SharedFileGoneException gone(IOException cause) {
        return new SharedFileGoneException(isServed() ? "a file of process " + creator() : handle, cause);
    }

    /** Ends attaching. What is mapped stays valid. */
    @Override
    public void close() {
        if (descriptor >= 0) {
            if (server != null) {
                server.withdraw(descriptor);
            }
            PosixFile.close(descriptor);
            descriptor = -1;
        }
    }
}
