package io.verbena.runtime.io;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.verbena.platform.memory.RawMemory;
import io.verbena.runtime.error.ErrorClass;
import io.verbena.runtime.error.MpiError;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;
import org.jspecify.annotations.Nullable;

/**
 * The C library's file calls. A {@code FileChannel} would be closed by the application's interrupts, gives no error
 * numbers, and has locks that belong to the whole process.
 *
 * <p>Both of our platforms pass integers and pointers alike in registers and ignore spare ones, so two linked shapes
 * serve all calls. Each returns minus the error number if it fails.
 */
final class Posix {
    static final int EINTR = 4;
    static final int EACCES = 13;

    private static final MemoryLayout STATE = Linker.Option.captureStateLayout();
    private static final long ERRNO = STATE.byteOffset(MemoryLayout.PathElement.groupElement("errno"));
    private static final SymbolLookup LIBC = Linker.nativeLinker().defaultLookup();
    private static final MethodHandle WITH_NUMBERS =
            link(FunctionDescriptor.of(JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG));
    private static final MethodHandle WITH_BUFFER =
            link(FunctionDescriptor.of(JAVA_LONG, JAVA_LONG, ADDRESS, JAVA_LONG, JAVA_LONG));

    /** A function of the C library. */
    record Function(MemorySegment address, boolean returnsInt) {
        static Function ofInt(String name) {
            return new Function(LIBC.findOrThrow(name), true);
        }

        static Function ofLong(String name) {
            return new Function(LIBC.findOrThrow(name), false);
        }

        long call(long first, long second, long third) {
            return invoke(first, null, second, third, 0);
        }

        /** The buffer's arena cannot be closed during the call. */
        long call(long first, MemorySegment buffer, long third, long fourth) {
            return invoke(first, buffer, 0, third, fourth);
        }

        private long invoke(long first, @Nullable MemorySegment buffer, long second, long third, long fourth) {
            try (Arena arena = Arena.ofConfined()) {
                MemorySegment state = arena.allocate(STATE);
                while (true) {
                    long result = buffer == null
                            ? (long) WITH_NUMBERS.invokeExact(address, state, first, second, third, fourth)
                            : (long) WITH_BUFFER.invokeExact(address, state, first, buffer, third, fourth);
                    result = returnsInt ? (int) result : result;
                    int errno = state.get(JAVA_INT, ERRNO);
                    if (result != -1 || errno != EINTR) {
                        return result == -1 ? -errno : result;
                    }
                }
            } catch (RuntimeException | Error e) {
                throw e;
            } catch (Throwable e) {
                throw new LinkageError("a native call threw a checked exception", e);
            }
        }
    }

    private Posix() {}

    private static MethodHandle link(FunctionDescriptor shape) {
        return Linker.nativeLinker().downcallHandle(shape, Linker.Option.captureCallState("errno"));
    }

    /** Calls a function whose first argument is a file's name. */
    static long callOnName(Function function, String name, long second, long third) {
        if (name.isEmpty() || name.indexOf(0) >= 0) {
            throw new MpiError(ErrorClass.BAD_FILE, "a file's name must not be empty, or hold the character 0");
        }
        try (Arena arena = Arena.ofConfined()) {
            return function.call(arena.allocateFrom(name).address(), second, third);
        }
    }

    /** Returns a result that is no failure. */
    static long check(long result, String verb, String name) {
        if (result >= 0) {
            return result;
        }
        ErrorClass errorClass = switch ((int) -result) {
            case 1, EACCES -> ErrorClass.ACCESS; // EPERM
            case 2 -> ErrorClass.NO_SUCH_FILE; // ENOENT
            case 16, 26 -> ErrorClass.FILE_IN_USE; // EBUSY, ETXTBSY
            case 17 -> ErrorClass.FILE_EXISTS; // EEXIST
            case 20, 21, 29, 36, 40 -> ErrorClass.BAD_FILE; // ENOTDIR, EISDIR, ESPIPE, ENAMETOOLONG, ELOOP
            case 27, 28 -> ErrorClass.NO_SPACE; // EFBIG, ENOSPC
            case 30 -> ErrorClass.READ_ONLY; // EROFS
            case 122 -> ErrorClass.QUOTA; // EDQUOT
            default -> ErrorClass.IO;
        };
        long text = Function.ofLong("strerror").call(-result, 0, 0);
        throw new MpiError(errorClass, "cannot " + verb + " " + name + ": " + RawMemory.ALL.getString(text));
    }
}
