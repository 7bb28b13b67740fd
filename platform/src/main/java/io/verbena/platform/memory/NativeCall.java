package io.verbena.platform.memory;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.verbena.platform.jit.Cold;
import io.verbena.platform.jit.Hot;
import io.verbena.platform.jit.Inline;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.ref.Reference;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Calls C functions whose parameters and result are integers or pointers. A few signatures serve the whole product,
 * since each takes time to link: arguments travel in registers, and a function ignores those that it has no parameter
 * for. Narrow the result to the function's own type.
 */
@SuppressWarnings("ReachabilityFenceUsage") // No raw access follows an exception, and finally would cost C1.
public final class NativeCall {
    private static final Class<?> WORD = long.class;
    private static final Class<?> BASE = Object.class;

    private static final class Full {
        static final MethodHandle HANDLE = BareHandles.AVAILABLE
                ? BareHandles.link(MethodType.methodType(WORD, WORD, WORD, WORD, WORD, WORD, WORD, WORD), false, false)
                : Linker.nativeLinker()
                        .downcallHandle(FunctionDescriptor.of(
                                JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG));
    }

    @Hot
    private static final class Leaf {
        static final MethodHandle HANDLE = BareHandles.AVAILABLE
                ? BareHandles.link(MethodType.methodType(WORD, WORD, BASE, WORD, BASE, WORD, WORD), true, false)
                : link(Linker.Option.critical(false), JAVA_LONG, JAVA_LONG, JAVA_LONG);
    }

    private static final class Transfer {
        static final long FIRST_INT = BareHandles.AVAILABLE ? RawMemory.offsetOfElements(new int[0]) : 0;
        static final MethodHandle HANDLE = BareHandles.AVAILABLE
                ? BareHandles.link(
                        MethodType.methodType(WORD, WORD, BASE, WORD, WORD, BASE, WORD, WORD, WORD), true, true)
                : Linker.nativeLinker()
                        .downcallHandle(
                                FunctionDescriptor.of(JAVA_LONG, JAVA_LONG, ADDRESS, JAVA_LONG, JAVA_LONG),
                                Linker.Option.critical(true),
                                Linker.Option.captureCallState("errno"));
    }

    /** Has the bare type of {@link Full}, whose generated code it shares. */
    private static final class WithErrno {
        static final MethodHandle HANDLE = BareHandles.AVAILABLE
                ? BareHandles.link(MethodType.methodType(WORD, WORD, WORD, WORD, WORD, WORD, WORD, WORD), false, true)
                : link(Linker.Option.captureCallState("errno"), JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG);
    }

    /** Only the JDK's linker keeps an arena from being closed during a call. */
    private static final class WithSegment {
        static final MethodHandle HANDLE =
                link(Linker.Option.captureCallState("errno"), JAVA_LONG, ADDRESS, JAVA_LONG, JAVA_LONG);
    }

    /** On x86-64 a seventh argument goes on the stack, which a bare handle cannot do. */
    private static final class Wide {
        static final MethodHandle HANDLE = Linker.nativeLinker()
                .downcallHandle(FunctionDescriptor.of(
                        JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG));
    }

    /** A way to call that a message may take. */
    public enum Kind {
        CALL,
        LEAF,
        TRANSFER
    }

    private NativeCall() {}

    private static MethodHandle link(Linker.Option option, MemoryLayout... parameters) {
        return Linker.nativeLinker().downcallHandle(FunctionDescriptor.of(JAVA_LONG, parameters), option);
    }

    /** The address of a function of the C library. */
    public static long libc(String name) {
        return (BareHandles.AVAILABLE
                        ? BareHandles.libc()
                        : Linker.nativeLinker().defaultLookup())
                .findOrThrow(name)
                .address();
    }

    /** The JDK generates a class for a handle at its 128th call. This keeps that from the first messages. */
    public static void prepare(Kind kind) {
        long harmless = libc("abs");
        for (int calls = 0; calls <= 128; calls++) {
            if (kind == Kind.LEAF) {
                leaf(harmless, 0, 0, 0);
            } else if (kind == Kind.CALL) {
                call(harmless, 0, 0, 0, 0, 0, 0);
            } else {

                transfer(harmless, new int[1], 0, Memory.EMPTY, 0, 0, 0);
            }
        }
    }

    /** Calls any function. */
    @Hot
    public static long call(long function, long a, long b, long c, long d, long e, long f) {
        try {
            return BareHandles.AVAILABLE
                    ? (long) Full.HANDLE.invokeExact(function, a, b, c, d, e, f)
                    : (long) Full.HANDLE.invokeExact(MemorySegment.ofAddress(function), a, b, c, d, e, f);
        } catch (Throwable thrown) {
            throw unchecked(thrown);
        }
    }

    /** Calls a function of seven parameters. */
    public static long call(long function, long a, long b, long c, long d, long e, long f, long g) {
        try {
            return (long) Wide.HANDLE.invokeExact(MemorySegment.ofAddress(function), a, b, c, d, e, f, g);
        } catch (Throwable thrown) {
            throw unchecked(thrown);
        }
    }

    /** Calls any function, and leaves its {@code errno} in a native {@code int}. */
    public static long call(long function, MemorySegment errno, long a, long b, long c, long d, long e) {
        try {
            return BareHandles.AVAILABLE
                    ? (long) WithErrno.HANDLE.invokeExact(function, errno.address(), a, b, c, d, e)
                    : (long) WithErrno.HANDLE.invokeExact(MemorySegment.ofAddress(function), errno, a, b, c, d, e);
        } catch (Throwable thrown) {
            throw unchecked(thrown);
        }
    }

    /** The same for a function such as {@code pread}. The buffer's arena cannot be closed during the call. */
    public static long call(long function, MemorySegment errno, long a, MemorySegment buffer, long c, long d) {
        try {
            return (long) WithSegment.HANDLE.invokeExact(MemorySegment.ofAddress(function), errno, a, buffer, c, d);
        } catch (Throwable thrown) {
            throw unchecked(thrown);
        }
    }

    /**
     * A C function, valid for good, that runs a method. Its parameters and result are {@code long}, {@code int} or
     * {@code byte}. Whatever the method throws would stop the JVM.
     */
    public static long callback(
            MethodHandles.Lookup lookup, Object receiver, String name, Class<?> result, Class<?>... parameters) {
        MemoryLayout[] layouts = new MemoryLayout[parameters.length];
        for (int i = 0; i < layouts.length; i++) {
            layouts[i] = layoutOf(parameters[i]);
        }
        FunctionDescriptor type = result == void.class
                ? FunctionDescriptor.ofVoid(layouts)
                : FunctionDescriptor.of(layoutOf(result), layouts);
        try {
            MethodHandle method = lookup.bind(receiver, name, MethodType.methodType(result, parameters));
            return Linker.nativeLinker()
                    .upcallStub(method, type, Arena.global())
                    .address();
        } catch (ReflectiveOperationException e) {
            throw new LinkageError(name, e);
        }
    }

    private static MemoryLayout layoutOf(Class<?> type) {
        return type == long.class ? JAVA_LONG : type == int.class ? JAVA_INT : JAVA_BYTE;
    }

    /** Calls, at a fraction of the cost, a function that neither blocks nor calls back. The collector waits for it. */
    public static long leaf(long function, long a, long b, long c) {
        return leaf(function, null, a, null, b, c);
    }

    /** The same, where the first two arguments may point into arrays if there are {@link BareHandles}. */
    @Inline
    static long leaf(long function, @Nullable Object aBase, long a, @Nullable Object bBase, long b, long c) {
        try {
            return BareHandles.AVAILABLE
                    ? (long) Leaf.HANDLE.invokeExact(function, aBase, a, bBase, b, c)
                    : (long) Leaf.HANDLE.invokeExact(MemorySegment.ofAddress(function), a, b, c);
        } catch (Throwable thrown) {
            throw unchecked(thrown);
        }
    }

    /**
     * Calls a function such as {@code recv}, which takes a descriptor, a range of memory and flags, and does not block.
     *
     * @param errno room for one
     * @param memory an array, or native with a stable address
     * @return the function's result, or minus {@code errno} if that is negative
     */
    @Hot
    public static int transfer(
            long function, int[] errno, int descriptor, Memory memory, long offset, int length, long flags) {
        if ((offset | length) < 0 || length > memory.size - offset) {
            Objects.checkFromIndexSize(offset, length, memory.size);
        }
        try {
            long result = BareHandles.AVAILABLE
                    ? (long) Transfer.HANDLE.invokeExact(
                            function,
                            (Object) errno,
                            Transfer.FIRST_INT,
                            (long) descriptor,
                            memory.base,
                            memory.offset + offset,
                            (long) length,
                            flags)
                    : transferThroughLinker(function, errno, descriptor, memory, offset, length, flags);
            Reference.reachabilityFence(memory);
            // A function that returns an int leaves the upper half of the register undefined.
            return (int) result >= 0 ? (int) result : -errno[0];
        } catch (Throwable thrown) {
            throw unchecked(thrown);
        }
    }

    private static long transferThroughLinker(
            long function, int[] errno, long descriptor, Memory memory, long offset, long length, long flags)
            throws Throwable {
        return (long) Transfer.HANDLE.invokeExact(
                MemorySegment.ofAddress(function),
                MemorySegment.ofArray(errno),
                descriptor,
                memory.segment().asSlice(offset),
                length,
                flags);
    }

    /** A method handle declares every exception, but a C function throws no checked one. */
    @Cold
    private static RuntimeException unchecked(Throwable thrown) {
        if (thrown instanceof Error error) {
            throw error;
        }
        return thrown instanceof RuntimeException unchecked ? unchecked : new IllegalStateException(thrown);
    }
}
