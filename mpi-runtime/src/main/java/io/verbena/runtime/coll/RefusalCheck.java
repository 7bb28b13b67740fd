package io.verbena.runtime.coll;

import io.verbena.mca.VerbenaException;
import io.verbena.runtime.coll.schedule.CollGroup;
import io.verbena.spi.job.ProcessContext;

/**
 * Takes the place of calls that were refused for their arguments. If only this rank's were, its next call would meet the
 * others' earlier one and mix their data. So later calls wait until all ranks have said how many they refused.
 */
final class RefusalCheck extends InternalAllgather {
    private final ProcessContext context;

    RefusalCheck(ProcessContext context, CollGroup group, int refused, int tag) {
        super(group, refused);
        this.context = context;
        this.tag = tag;
    }

    @Override
    public Plan plan(Call call) {
        if (call.planned() == 0) {
            call.setPlanned(1);
            super.plan(call);
            return Plan.PARTIAL;
        }
        if (!isUnanimous()) {
            throw outOfStep(context);
        }
        return Plan.COMPLETE;
    }

    /** Ends the job. */
    static Error outOfStep(ProcessContext context) {
        return context.fail(new VerbenaException(
                "a collective call was refused for its arguments on some ranks only, and they have gone on to another.",
                "Mend the call that threw an MPIException. A rank cannot repeat or skip a collective by itself."));
    }
}
