package io.verbena.platform.linux;

import static io.verbena.platform.linux.NativeLibrary.LIBC;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.verbena.platform.abi.Architecture;
import io.verbena.platform.memory.RawMemory;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** The calls of the C library that are neither a file's nor a socket's. */
public final class Libc {
    private Libc() {}

    /** What an {@code errno} means. */
    public static String strerror(long errno) {
        return LIBC.string("strerror", errno);
    }

    /** Sets a variable for native libraries. {@link System#getenv} does not see it. */
    public static void setenv(String name, String value, boolean overwrite) {
        LIBC.call("setenv", name, value, overwrite ? 1 : 0);
    }

    public static void free(long address) {
        LIBC.call("free", address);
    }

    /** Formats a C format string and a {@code va_list}, as far as the buffer reaches. */
    public static void vsnprintf(MemorySegment buffer, long format, long arguments) {
        LIBC.call("vsnprintf", buffer, buffer.byteSize(), format, arguments);
    }

    /** What a function writes to the {@code FILE} that it takes after an object. */
    public static String printout(NativeLibrary library, String function, long object) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment text = arena.allocate(JAVA_LONG);
            long stream = LIBC.call("open_memstream", text, arena.allocate(JAVA_LONG));
            library.call(function, object, stream);
            LIBC.call("fclose", stream);
            String printed = RawMemory.ALL.getString(text.get(JAVA_LONG, 0));
            free(text.get(JAVA_LONG, 0));
            return printed;
        }
    }

    /** Starts a shell that inherits this process's descriptors. Returns the {@code FILE} of its input, or 0. */
    public static long popen(String command) {
        return LIBC.call("popen", command, "we");
    }

    /** Writes an empty line to a {@code FILE}, at once. */
    public static void newLine(long stream) {
        LIBC.call("fputc", (int) '\n', stream);
        LIBC.call("fflush", stream);
    }

    /** Gives a command such as {@code MEMBARRIER_CMD_PRIVATE_EXPEDITED}; false if the kernel or a sandbox refuses. */
    public static boolean membarrier(int command) {
        int number = Architecture.CURRENT.membarrier();
        return number >= 0 && LIBC.call("syscall", number, command) == 0;
    }
}
