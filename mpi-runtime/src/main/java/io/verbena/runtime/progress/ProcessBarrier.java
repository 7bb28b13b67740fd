package io.verbena.runtime.progress;

import io.verbena.platform.memory.NativeCall;
import org.jspecify.annotations.Nullable;

/** Linux's {@code membarrier}: a full fence in every running thread of this process, paid for by the caller alone. */
final class ProcessBarrier {
    private static final int PRIVATE_EXPEDITED = 1 << 3;
    private static final int REGISTER_PRIVATE_EXPEDITED = 1 << 4;

    private final long syscall = NativeCall.libc("syscall");
    private final long number;

    private ProcessBarrier(long number) {
        this.number = number;
    }

    /** Waits some milliseconds for the kernel. Returns null where the kernel or a sandbox does not offer it. */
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
        return NativeCall.call(syscall, number, command, 0, 0, 0, 0) == 0;
    }
}
