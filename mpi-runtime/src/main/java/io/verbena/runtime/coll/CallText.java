package io.verbena.runtime.coll;

import io.verbena.runtime.coll.schedule.CollGroup;
import io.verbena.runtime.datatype.Predefined;
import io.verbena.runtime.op.PredefinedOp;
import java.util.Set;

/** Describes a call, for checking mode, by what must be the same in every member of the group. */
final class CallText {
    private static final Set<Collective> ROOTED = Set.of(
            Collective.BCAST,
            Collective.GATHER,
            Collective.GATHERV,
            Collective.REDUCE,
            Collective.SCATTER,
            Collective.SCATTERV);

    private CallText() {}

    static String of(Call call, CollGroup group, boolean blocking) {
        if (call.internal != null) {
            return call.internal instanceof RefusalCheck
                    ? "a collective that was refused for its arguments"
                    : "a constructor of communicators";
        }
        String text = (blocking ? "" : "non-blocking ") + call.kind().label();
        if (group.remoteSize() > 0) {
            // One side's members pass different roots, and some of them no data.
            return text;
        }
        long bytes = call.commonBytes(group.size());
        Predefined element = call.schedule().reduction() instanceof PredefinedOp
                ? call.schedule().type().uniform()
                : null;
        return text
                + (call.schedule().reduction() instanceof PredefinedOp op ? " by " + op : "")
                + (bytes > 0 ? " of " + bytes + " bytes" + (element == null ? "" : " of MPI." + element) : "")
                + (ROOTED.contains(call.kind()) ? " with root " + call.root() : "");
    }
}
