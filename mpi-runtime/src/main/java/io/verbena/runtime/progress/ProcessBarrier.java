package io.verbena.runtime.progress;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.invoke.MethodHandle;
import org.jspecify.annotations.Nullable;

/** Linux's {@code membarrier}: a full fence in every running thread of this process, paid for by the caller alone. */
final class ProcessBarrier {
    private static final int PRIVATE_EXPEDITED = 1 << 3;
    private static final int REGISTER_PRIVATE_EXPEDITED = 1 << 4;

    private final MethodHandle syscall;
    private final long number;

    private ProcessBarrier(long number) {
        this.number = number;
        Linker linker = Linker.nativeLinker();
        syscall = linker.downcallHandle(
                linker.defaultLookup().findOrThrow("syscall"),
                FunctionDescriptor.of(JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG),
                Linker.Option.firstVariadicArg(1));
    }

    /** Takes tens of milliseconds. Returns null where the kernel or a sandbox does not offer it. */
    static @Nullable ProcessBarrier open() {
        long number = switch (System.getProperty("os.arch", "")) {
            case "amd64" -> 324;
            case "aarch64" -> 283;
            default -> 0;
        };
        ProcessBarrier barrier = number == 0 ? null : new ProcessBarrier(number);
        return barrier != null && barrier.call(REGISTER_PRIVATE_EXPEDITED) && barrier.call(PRIVATE_EXPEDITED)
                ? barrier
                : null;
    }

    void fenceAllThreads() {
        if (!call(PRIVATE_EXPEDITED)) {
            throw new IllegalStateException("membarrier has stopped working");
        }
    }

    private boolean call(long command) {
        try {
            return (long) syscall.invokeExact(number, command, 0L, 0L) == 0;
        } catch (RuntimeException | Error e) {
            throw e;
        } catch (Throwable e) {
            throw new AssertionError("a native call throws no checked exception", e);
        }
    }
}
