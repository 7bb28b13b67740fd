package io.verbena.bench.network;

import java.nio.ByteBuffer;
import java.util.Optional;
import java.util.Random;

/**
 * Messages that both ends can work out. Each is a stretch of one random sequence, from a start of its own, so bytes that are
 * stale or out of place show. None is 0, which is what a receive buffer holds beforehand.
 */
final class KnownBytes {
    /** Bytes after a message that must stay as they were. */
    static final int GUARD = 64;

    private static final int STARTS = 4099;

    private final byte[] sequence;
    private final byte[] zeros;

    KnownBytes(int largest) {
        sequence = new byte[largest + STARTS];
        zeros = new byte[largest + GUARD];
        new Random(1).nextBytes(sequence);
        for (int i = 0; i < sequence.length; i++) {
            sequence[i] = sequence[i] == 0 ? 1 : sequence[i];
        }
    }

    void fill(ByteBuffer buffer, int message, int size) {
        buffer.put(0, sequence, message % STARTS, size);
    }

    void clear(ByteBuffer buffer, int size) {
        buffer.put(0, zeros, 0, size + GUARD);
    }

    /** Says what is wrong with a buffer that was cleared and has received a message, if anything is. */
    Optional<String> fault(ByteBuffer buffer, int message, int size) {
        int start = message % STARTS;
        int at = buffer.slice(0, size).mismatch(ByteBuffer.wrap(sequence, start, size));
        if (at >= 0) {
            return Optional.of(
                    "byte %d is 0x%02x, and should be 0x%02x".formatted(at, buffer.get(at), sequence[start + at]));
        }
        int past = buffer.slice(size, GUARD).mismatch(ByteBuffer.wrap(zeros, 0, GUARD));
        return past < 0 ? Optional.empty() : Optional.of("byte " + (size + past) + ", past its end, was overwritten");
    }
}
