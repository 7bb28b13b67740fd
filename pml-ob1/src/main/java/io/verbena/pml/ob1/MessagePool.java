package io.verbena.pml.ob1;

import io.verbena.platform.jit.Hot;
import io.verbena.platform.memory.Copies;
import io.verbena.platform.memory.Memory;
import org.jspecify.annotations.Nullable;

/** Makes and reuses {@link Message}s, in sizes that are powers of two. */
final class MessagePool {
    private static final int SMALLEST = 32;

    /** A stack for each size, linked through {@link Message#newer}. */
    private final @Nullable Message[] idle = new Message[Integer.SIZE];

    private final long idleLimit;
    private long idleBytes;

    MessagePool(long idleLimit) {
        this.idleLimit = idleLimit;
    }

    @Hot
    Message copy(Route route, long header0, long header1, Memory data, long offset, int length) {
        int sizeClass = classOf(length);
        Message message = idle[sizeClass];
        if (message == null) {
            message = new Message(route, 1 << sizeClass);
        } else {
            idle[sizeClass] = message.newer;
            idleBytes -= message.footprint();
            message.newer = null;
            message.route = route;
        }
        message.header0 = header0;
        message.header1 = header1;
        message.length = length;
        Copies.copy(data, offset, message.data, 0, length);
        return message;
    }

    @Hot
    void release(Message message) {
        if (idleBytes + message.footprint() <= idleLimit) {
            int sizeClass = classOf(message.length);
            message.newer = idle[sizeClass];
            idle[sizeClass] = message;
            idleBytes += message.footprint();
        }
    }

    private static int classOf(int length) {
        return Integer.SIZE - Integer.numberOfLeadingZeros(Math.max(length, SMALLEST) - 1);
    }
}
