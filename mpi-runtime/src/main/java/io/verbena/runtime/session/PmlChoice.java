package io.verbena.runtime.session;

import io.verbena.mca.Log;
import io.verbena.mca.VerbenaException;
import io.verbena.spi.job.ProcessContext;
import io.verbena.spi.pml.Pml;
import io.verbena.spi.pml.PmlComponent;
import java.util.Optional;

/** Picks the PML of a job. */
final class PmlChoice {
    private PmlChoice() {}

    /** Opens the component of highest priority that does not decline the job. */
    static Pml open(ProcessContext context) {
        Log log = PmlComponent.FRAMEWORK.log(context.settings());
        StringBuilder reasons = new StringBuilder();
        for (PmlComponent component : PmlComponent.FRAMEWORK.select(context.settings())) {
            Optional<String> reason = component.declines(context);
            if (reason.isEmpty()) {
                return component.open(context);
            }
            String declined = component.name() + " declines: " + reason.get();
            log.log(Log.COMPONENT, declined);
            reasons.append("\n  ").append(declined);
        }
        throw new VerbenaException(
                "No PML can carry this job's messages." + reasons,
                "Allow ob1, for example with --mca pml ob1. ompi_info lists the components.");
    }
}
