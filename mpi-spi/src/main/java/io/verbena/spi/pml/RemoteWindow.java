package io.verbena.spi.pml;

import io.verbena.platform.memory.Memory;
import io.verbena.spi.btl.Rdma;
import io.verbena.spi.btl.Registration;
import org.jspecify.annotations.Nullable;

/**
 * A peer's {@link Exposure}, as this process reaches it. The methods are those of {@link Rdma}, with offsets into the
 * peer's part; a put that has completed is visible there. Call with the progress token held.
 */
@SuppressWarnings("exports") // The methods with raw memory are for our own components.
public interface RemoteWindow {
    /** The 64-bit words that go with a part. They start as zero, and nothing but the atomic operations touches them. */
    int WORDS = 2;

    boolean has(Rdma.Capability capability);

    /** Whether each put or get is a system call, so that a short one costs more than a message. */
    default boolean copiesByKernel() {
        return false;
    }

    /** False once the path has failed for good. */
    boolean isUsable();

    /** Registers this process's side of a transfer. Returns null if that cannot be done, now or for such memory. */
    @Nullable
    Registration register(Memory memory, long offset, long length, boolean writable);

    /** Writes the first bytes of a registered range. Returns false if it was not started: drive progress and try again. */
    boolean put(Registration local, long offset, long length, Rdma.Completion done);

    /** The reverse of {@link #put}. */
    boolean get(Registration local, long offset, long length, Rdma.Completion done);

    /** Adds to one of the {@link #WORDS}. It always starts, and its end counts as no work, so that a wait for a lock can rest. */
    default void fetchAndAdd(int word, long addend, Rdma.Completion done) {
        throw new UnsupportedOperationException("this path does not offer " + Rdma.Capability.ATOMICS);
    }

    /** Likewise replaces a word, if it holds {@code expected}. */
    default void compareAndSwap(int word, long expected, long value, Rdma.Completion done) {
        throw new UnsupportedOperationException("this path does not offer " + Rdma.Capability.ATOMICS);
    }
}
