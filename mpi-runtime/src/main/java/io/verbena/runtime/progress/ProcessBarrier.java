package io.verbena.runtime.progress;

import io.verbena.platform.abi.Linux;
import io.verbena.platform.linux.Libc;
import org.jspecify.annotations.Nullable;

/** Linux's {@code membarrier}: a full fence in every running thread of this process, paid for by the caller alone. */
final class ProcessBarrier {
    private ProcessBarrier() {}

    /** Waits some milliseconds for the kernel. Returns null where the kernel or a sandbox does not offer it. */
    static @Nullable ProcessBarrier open() {
        return Libc.membarrier(Linux.MEMBARRIER_CMD_REGISTER_PRIVATE_EXPEDITED)
                        && Libc.membarrier(Linux.MEMBARRIER_CMD_PRIVATE_EXPEDITED)
                ? new ProcessBarrier()
                : null;
    }

    void fenceAllThreads() {
        if (!Libc.membarrier(Linux.MEMBARRIER_CMD_PRIVATE_EXPEDITED)) {
            throw new IllegalStateException("membarrier has stopped working");
        }
    }
}
