package io.verbena.runtime.coll.sbgp;

import io.verbena.mca.Component;
import io.verbena.mca.Framework;
import io.verbena.mca.Param;
import io.verbena.mca.Settings;
import io.verbena.spi.job.ProcessContext;
import java.util.List;

/** Says which ranks belong together: those with the same key. */
public interface SbgpComponent extends Component {
    Framework<SbgpComponent> FRAMEWORK =
            Framework.of("sbgp", SbgpComponent.class, "Subgroups for the levels of hierarchical collectives.");

    /** The key of a process that joins no subgroup. */
    long ALONE = -1;

    /** This process's key. */
    long key(ProcessContext context);

    /** Whether a subgroup's members always share a host. */
    boolean staysOnHost();

    @Override
    default List<Param<?>> parameters() {
        return List.of();
    }

    /** Levels are ordered by a list, so all rank alike. */
    @Override
    default int priority(Settings settings) {
        return 0;
    }
}
