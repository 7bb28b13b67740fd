package io.verbena.runtime.coll.bcol;

import io.verbena.mca.Component;
import io.verbena.mca.Framework;
import io.verbena.mca.Settings;
import io.verbena.spi.job.ProcessContext;

/** A way to carry out collectives within a subgroup. */
public interface BcolComponent extends Component {
    Framework<BcolComponent> FRAMEWORK =
            Framework.of("bcol", BcolComponent.class, "Steps within one level of a hierarchical collective.");

    /** Called once in a process. */
    Factory open(ProcessContext context);

    /** Whether a subgroup's members must share a host. */
    boolean needsOneHost();

    /** Levels name their components, so all rank alike. */
    @Override
    default int priority(Settings settings) {
        return 0;
    }

    /** A component's state in one process. */
    interface Factory {
        /**
         * The steps of a subgroup of at least two ranks, in which this process has index {@code own}.
         *
         * @param largestCall see {@link io.verbena.runtime.coll.schedule.CollGroup#largestCall}
         */
        Steps create(int size, int own, long largestCall);

        /** The largest element that a subgroup of up to this size can reduce. */
        default long largestElement(int size) {
            return Long.MAX_VALUE;
        }
    }
}
