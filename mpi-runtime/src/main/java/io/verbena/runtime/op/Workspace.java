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
    final Composites composites = new Composites(new ReductionOperand(), new ReductionOperand());

    private Workspace() {}

    static Workspace take() {
        Workspace idle = IDLE.getAndSet(null);
        return idle == null ? new Workspace() : idle;
    }

    void release() {
        IDLE.setRelease(this);
    }

    Lanes<?> lanesOf(Predefined type) {
        if (type == Predefined.DOUBLE) {
            return doubles;
        }
        return type == Predefined.FLOAT ? floats : type == Predefined.LONG ? longs : ints;
    }
}
