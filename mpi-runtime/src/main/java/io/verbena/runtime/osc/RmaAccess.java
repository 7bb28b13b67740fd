package io.verbena.runtime.osc;

import io.verbena.runtime.datatype.Predefined;
import io.verbena.runtime.datatype.StridedRuns;
import io.verbena.runtime.datatype.TypeMap;
import io.verbena.runtime.op.PredefinedOp;
import io.verbena.spi.memory.Payload;
import org.jspecify.annotations.Nullable;

/** One call on a window, checked and described. Mutable and pooled, since a call may wait while it uses one. */
final class RmaAccess {
    /** What goes to the target; empty for a get. */
    final Payload data = new Payload();
    /** Where what comes back goes; empty if nothing does. */
    final Payload result = new Payload();

    final StridedRuns runs = new StridedRuns();
    /** One of the kinds in {@link RmaProtocol}. */
    int kind;

    PredefinedOp op = PredefinedOp.REPLACE;
    TypeMap type = TypeMap.BYTE;
    /** Where the target's first element starts, in bytes. */
    long origin;

    long bytes;
    /** Whether the bytes are one run at the target. */
    boolean contiguous;

    @Nullable
    RmaRequest transfer;

    Predefined element() {
        Predefined uniform = type.uniform();
        return kind == RmaProtocol.PUT || kind == RmaProtocol.GET || uniform == null ? Predefined.BYTE : uniform;
    }

    /** The bytes in a piece, which cuts no element. */
    long pieceSize(long limit) {
        return limit - limit % element().size();
    }

    /** The bytes of {@link #data} that go with a piece. */
    long dataSize(long piece) {
        return kind == RmaProtocol.COMPARE_AND_SWAP ? data.size() : Math.min(piece, data.size());
    }

    boolean fetches() {
        return kind != RmaProtocol.PUT && kind != RmaProtocol.ACCUMULATE;
    }

    /** Where a contiguous access starts at the target. */
    long start() {
        return origin + type.trueLowerBound();
    }
}
