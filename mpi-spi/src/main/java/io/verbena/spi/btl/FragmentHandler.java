package io.verbena.spi.btl;

import io.verbena.platform.memory.Memory;
import java.lang.foreign.MemorySegment;

/** Takes the fragments that a {@link Btl} receives. */
@SuppressWarnings("exports") // The methods with raw memory are for our own components.
public interface FragmentHandler {
    /**
     * Called from a poll. The handler may send and start transfers, but does not poll. The bytes are valid only until it
     * returns.
     *
     * @param from this side's end of the endpoint that the peer offered the fragment to
     */
    void onFragment(Endpoint from, long header0, long header1, Memory data, long offset, int length);

    /** The same, for a transport that has no lasting {@link Memory}. It makes garbage. */
    default void onFragment(Endpoint from, long header0, long header1, MemorySegment data, long offset, int length) {
        onFragment(from, header0, header1, Memory.of(data), offset, length);
    }
}
