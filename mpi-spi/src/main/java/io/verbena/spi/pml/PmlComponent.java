package io.verbena.spi.pml;

import io.verbena.mca.Component;
import io.verbena.mca.Framework;
import io.verbena.mca.VerbenaException;
import io.verbena.spi.job.ProcessContext;
import java.util.Optional;

/**
 * Declares a PML. Found by {@link java.util.ServiceLoader} in every job, so it must load none of its implementation
 * before it is asked about a job that could use it. One PML serves a whole job.
 */
public interface PmlComponent extends Component {
    Framework<PmlComponent> FRAMEWORK = Framework.of(
            "pml", PmlComponent.class, "Point-to-point messaging layers, which match messages to receives.");

    /**
     * Why this component should be passed over for this job on this host, if it should. Not asked of the only one that the user allows. The context knows the hosts, and no peers yet.
     */
    default Optional<String> declines(ProcessContext context) {
        return Optional.empty();
    }

    /** Says that the job will use another PML, so whatever {@link #declines} opened can be freed. */
    default void passOver() {}

    /**
     * Opens the PML, before {@link ProcessContext#exchangeCards()}.
     *
     * @throws VerbenaException if the settings cannot be met, which ends the job
     */
    Pml open(ProcessContext context);
}
