package io.verbena.spi.btl;

import io.verbena.platform.memory.Memory;
import org.jspecify.annotations.Nullable;

/**
 * A module's transfers between registered ranges, in which the far side's upper layers take no part. A transport may
 * emulate them. Call with the progress token held.
 *
 * <p>Each transfer takes one of this module's endpoints. It returns false if it was not started, for want of room:
 * drive progress and try again. Otherwise its completion runs once, from a later poll.
 */
@SuppressWarnings("exports") // The methods with raw memory are for our own components.
public interface Rdma {
    /** Hears of a transfer's end. */
    interface Completion {
        /**
         * A fragment sent on the same endpoint after a put has completed arrives after the put's bytes are in place.
         *
         * @param succeeded false if the path failed: any part of the range may have moved, and no more of it will
         * @param previous for an atomic operation, the value that it found
         */
        void onTransferDone(boolean succeeded, long previous);
    }

    /**
     * How long messages should use this module.
     *
     * @param minSize shorter messages are copied through fragments
     * @param copyLength the part of a message that is copied all the same, which hides the first registration
     * @param pieceSize bytes registered and moved at a time
     * @param registerWhole register whole messages and not pieces, since registrations are cached
     */
    record Tuning(long minSize, long copyLength, long pieceSize, boolean registerWhole) {}

    /** What a module may offer. */
    enum Capability {
        PUT,
        GET,
        /** {@link #fetchAndAdd} and {@link #compareAndSwap}, atomic with each other but not with a CPU's accesses. */
        ATOMICS,
        /** A device does the work: transfers need no progress on the far side, and a completed put is visible there. */
        OFFLOADED
    }

    Tuning tuning();

    boolean has(Capability capability);

    /** Whether this kind of memory can be registered at all. A device needs {@link Memory#hasStableAddress()}. */
    boolean accepts(Memory memory);

    /**
     * Registers a range of memory that this module {@link #accepts}.
     *
     * @param writable whether transfers will write to it
     * @return null if it cannot be done now, in which case the caller copies
     */
    @Nullable
    Registration register(Memory memory, long offset, long length, boolean writable);

    /** Writes {@code length} bytes, of any number, from {@code localOffset} into the registered range to the peer. */
    boolean put(
            Endpoint to, Registration local, long localOffset, long key, long address, long length, Completion done);

    /** The reverse of {@link #put}. */
    default boolean get(
            Endpoint from, Registration local, long localOffset, long key, long address, long length, Completion done) {
        throw new UnsupportedOperationException("this module does not offer " + Capability.GET);
    }

    /** Adds to an aligned 64-bit word of the peer's. */
    default boolean fetchAndAdd(Endpoint at, long key, long address, long addend, Completion done) {
        throw new UnsupportedOperationException("this module does not offer " + Capability.ATOMICS);
    }

    /** Replaces an aligned 64-bit word of the peer's, if it holds {@code expected}. */
    default boolean compareAndSwap(Endpoint at, long key, long address, long expected, long value, Completion done) {
        throw new UnsupportedOperationException("this module does not offer " + Capability.ATOMICS);
    }
}
