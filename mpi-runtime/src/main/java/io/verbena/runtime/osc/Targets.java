package io.verbena.runtime.osc;

import io.verbena.runtime.buffer.BufferChecks;
import io.verbena.runtime.comm.Groups;
import io.verbena.runtime.comm.ProcessGroup;
import io.verbena.runtime.datatype.TypeMap;
import io.verbena.runtime.error.ErrorClass;
import io.verbena.runtime.error.MpiError;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** The ranks of a window as an origin sees them. The state for each is made on first use. */
final class Targets {
    /** The size of a part of a dynamic window, whose bounds only its owner knows. */
    static final long UNBOUNDED = Long.MAX_VALUE;

    private final ProcessGroup group;
    private final IntFunction<Target> maker;
    private final @Nullable Target[] targets;

    Targets(ProcessGroup group, IntFunction<Target> maker) {
        this.group = group;
        this.maker = maker;
        this.targets = new Target[group.size()];
    }

    int count() {
        return targets.length;
    }

    Target get(int rank) {
        Target target = rank >= 0 && rank < targets.length ? targets[rank] : null;
        if (target == null) {
            Groups.checkRank(group, rank);
            target = maker.apply(rank);
            targets[rank] = target;
        }
        return target;
    }

    /** The window's ranks of a group's members. */
    int[] ranksOf(ProcessGroup members) {
        return Groups.ranksIn(group, members, "window");
    }

    /** Turns a displacement into bytes, and checks that the elements there lie inside the target's part. */
    long place(Target target, long displacement, long count, TypeMap type) {
        if (displacement < 0) {
            throw new MpiError(
                    ErrorClass.DISP, "the target displacement is " + displacement + ", and must not be negative");
        }
        try {
            long origin = Math.multiplyExact(displacement, target.dispUnit);
            if (Math.multiplyExact(count, type.size()) != 0
                    && (BufferChecks.lowest(origin, count, type) < 0
                            || BufferChecks.highest(origin, count, type) > target.size)) {
                throw outside(target, origin, count, type);
            }
            return origin;
        } catch (ArithmeticException e) {
            throw new MpiError(ErrorClass.RMA_RANGE, "the access reaches beyond any window", e);
        }
    }

    private static MpiError outside(Target target, long origin, long count, TypeMap type) {
        return new MpiError(
                ErrorClass.RMA_RANGE,
                "the access covers bytes " + BufferChecks.lowest(origin, count, type) + " to "
                        + (BufferChecks.highest(origin, count, type) - 1) + ", but the window of rank " + target.rank
                        + (target.size == UNBOUNDED ? " starts at 0" : " has " + target.size + " bytes"));
    }
}
