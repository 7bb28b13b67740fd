package io.verbena.platform.linux;

import io.verbena.platform.abi.Linux;
import io.verbena.platform.memory.NativeCall;
import io.verbena.platform.memory.RawMemory;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * A shared library, loaded for good, whose functions are called by name. An argument is a number, a native segment, or
 * a {@code String} or {@code byte[]} that is copied for the call. These calls make garbage, so the message path takes a
 * function's {@link #address} to {@link NativeCall}. Any thread may call.
 */
public final class NativeLibrary {
    static final NativeLibrary LIBC = new NativeLibrary(null);

    private static final int REGISTERS = 6;

    /** Null for the C library, which {@link NativeCall} finds sooner than the JDK's linker starts. */
    private final @Nullable SymbolLookup symbols;

    private final Map<String, Long> addresses = new ConcurrentHashMap<>();

    private NativeLibrary(@Nullable SymbolLookup symbols) {
        this.symbols = symbols;
    }

    /** Takes a path or a file's name. Throws {@link IllegalArgumentException} if it cannot be loaded. */
    public static NativeLibrary open(String file) {
        return new NativeLibrary(SymbolLookup.libraryLookup(file, Arena.global()));
    }

    /** Throws {@link java.util.NoSuchElementException} unless this library, or one that it needs, has the function. */
    public long address(String function) {
        Long address = addresses.get(function);
        if (address == null) {
            address = symbols == null
                    ? NativeCall.libc(function)
                    : symbols.findOrThrow(function).address();
            addresses.put(function, address);
        }
        return address;
    }

    /** Calls a function of up to six parameters. Narrow the result to the function's own type. */
    public long call(String function, Object... arguments) {
        try (Arena arena = Arena.ofConfined()) {
            long[] words = words(arguments, REGISTERS, arena);
            return NativeCall.call(address(function), words[0], words[1], words[2], words[3], words[4], words[5]);
        }
    }

    /** Calls a function that returns a C string. */
    public String string(String function, Object... arguments) {
        long address = call(function, arguments);
        byte[] bytes = new byte[Math.toIntExact(LIBC.call("strlen", address))];
        // A segment's getString generates a class, and two ranks that connect at once word an error among their first
        // messages.
        RawMemory.ALL.asSlice(address, bytes.length).asByteBuffer().get(bytes);
        return new String(bytes, StandardCharsets.UTF_8);
    }

    /** Calls a function of up to five parameters that returns an {@code int}; -1 becomes minus {@code errno}. */
    public int status(String function, Object... arguments) {
        return (int) callWithErrno(function, arguments, -1, true);
    }

    /** The same for one that returns a pointer; null becomes minus {@code errno}. */
    public long pointer(String function, Object... arguments) {
        return callWithErrno(function, arguments, 0, false);
    }

    /** Repeats a call that a signal has interrupted. */
    long callWithErrno(String function, Object[] arguments, long failure, boolean returnsInt) {
        try (Arena arena = Arena.ofConfined()) {
            long[] words = words(arguments, REGISTERS - 1, arena);
            MemorySegment errno = arena.allocate(Integer.BYTES, Integer.BYTES);
            while (true) {
                long word = NativeCall.call(address(function), errno, words[0], words[1], words[2], words[3], words[4]);
                long result = returnsInt ? (int) word : word;
                int error = RawMemory.getInt(errno.address());
                if (result != failure || error != Linux.EINTR) {
                    return result == failure ? -error : result;
                }
            }
        }
    }

    /** An arena's own {@code allocateFrom} generates a class, which every rank would pay for as it starts. */
    static MemorySegment cString(String text, Arena arena) {
        return copyOf((text + '\0').getBytes(StandardCharsets.UTF_8), arena);
    }

    private static MemorySegment copyOf(byte[] bytes, Arena arena) {
        return arena.allocate(bytes.length, Long.BYTES).copyFrom(MemorySegment.ofArray(bytes));
    }

    private static long[] words(Object[] arguments, int count, Arena arena) {
        long[] words = new long[count];
        for (int i = 0; i < arguments.length; i++) {
            Object value = arguments[i] instanceof String text ? cString(text, arena) : arguments[i];
            if (value instanceof byte[] bytes) {
                value = copyOf(bytes, arena);
            }
            words[i] = value instanceof MemorySegment segment ? segment.address() : ((Number) value).longValue();
        }
        return words;
    }
}
