package io.verbena.runtime.op;

import io.verbena.runtime.datatype.Predefined;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** The scratch memory of one running reduction. One is kept; a thread that finds it taken makes another. */
final class Workspace {
    private static final AtomicReference<@Nullable Workspace> IDLE = new AtomicReference<>();

    private final DoubleLanes doubles = new DoubleLanes();
    private final FloatLanes floats = new FloatLanes();
    private final LongLanes longs = new LongLanes();
    private final IntLanes ints = new IntLanes();
    private @Nullable Lanes<?> bytes;
    private @Nullable Lanes<?> shorts;
    private @Nullable Lanes<?> chars;
    final Composites composites = new Composites(new ReductionOperand(), new ReductionOperand());

    private Workspace() {}

    static Workspace take() {
        Workspace idle = IDLE.getAndSet(null);
        return idle == null ? new Workspace() : idle;
    }

    void release() {
        IDLE.setRelease(this);
    }

    Lanes<?> lanesOf(PredefinedOp op, Predefined type) {
        if (type.size() < Integer.BYTES && !op.compares()) {
            return narrowLanesOf(type);
        }
        if (type == Predefined.DOUBLE) {
            return doubles;
        }
        return type == Predefined.FLOAT ? floats : type == Predefined.LONG ? longs : ints;
    }

    /** Few programs want these. */
    private Lanes<?> narrowLanesOf(Predefined type) {
        if (type == Predefined.SHORT) {
            shorts = shorts == null ? new ShortLanes() : shorts;
            return shorts;
        }
        if (type == Predefined.CHAR) {
            chars = chars == null ? new CharLanes() : chars;
            return chars;
        }
        bytes = bytes == null ? new ByteLanes() : bytes;
        return bytes;
    }
}
