package io.verbena.pml.ucx;

import io.verbena.spi.btl.Rdma;
import java.lang.foreign.Arena;
import org.jspecify.annotations.Nullable;

/** One put, get, atomic operation or flush. Pooled. */
final class UcxTransfer {
    enum Kind {
        /** UCX ends a put when its source is free, so it is complete only after a flush that starts later. */
        NEEDS_FLUSH,
        GET,
        ATOMIC
    }

    /** The operand of an atomic operation, which UCX may read after the call. */
    final long operand = Arena.global().allocate(2L * Long.BYTES, Long.BYTES).address();

    /** Where UCX stores what it found, and first reads the new value of a compare-and-swap. */
    final long reply = operand + Long.BYTES;

    Kind kind = Kind.GET;

    /** As UCX returned it: a request, or a status. */
    long request;

    Rdma.@Nullable Completion done;
}
