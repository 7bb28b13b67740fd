package io.verbena;

import io.verbena.codec.ValueCodec;
import org.jspecify.annotations.Nullable;

/**
 * A task or a reply that has arrived.
 *
 * @param worker who sent it, or -1 for rank 0
 * @param problem why its bytes are not to be had, if so
 */
@SuppressWarnings("ArrayRecordComponent")
record PoolMessage(
        int worker,
        int tag,
        byte[] bytes,
        int end,
        @Nullable String problem) {
    @Nullable
    Object decode(ValueCodec codec) {
        if (problem != null) {
            throw new IllegalStateException(problem);
        }
        return codec.read(bytes, PoolChannel.HEADER, end - PoolChannel.HEADER);
    }
}
