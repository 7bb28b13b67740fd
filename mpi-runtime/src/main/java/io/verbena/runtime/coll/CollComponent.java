package io.verbena.runtime.coll;

import io.verbena.mca.Component;
import io.verbena.mca.Settings;
import io.verbena.runtime.buffer.DeviceMemory;
import io.verbena.runtime.coll.schedule.CollGroup;
import io.verbena.runtime.progress.ProgressEngine;
import io.verbena.spi.job.ProcessContext;
import io.verbena.spi.pml.Pml;
import org.jspecify.annotations.Nullable;

/** A component of the {@code coll} framework: a source of algorithms. */
public interface CollComponent extends Component {
    /** Called once in a process, before its first collective. */
    Provider open(ProcessContext context);

    /** Whether it is going to offer {@link Provider#deviceMemory()}. */
    default boolean bringsDevice(Settings settings) {
        return false;
    }

    /** Whether it must be opened within Init, for {@link Provider#join}. */
    default boolean joinsAtInit(Settings settings) {
        return false;
    }

    /** A component's state in one process. */
    interface Provider {
        /** The component's module for a communicator, or null on every member if it has nothing to offer there. */
        @Nullable
        CollModule attach(CollGroup group);

        /**
         * Collective, within Init, if any component {@linkplain #joinsAtInit asks for it}.
         *
         * @param world the job, on a stream that nothing else uses within Init and Finalize
         */
        default void join(CollGroup world, Pml pml, ProgressEngine engine) {}

        /** Collective, within Finalize, after a {@link #join}. */
        default void leave() {}

        /** Memory that only this component can reach, if it knows of any. */
        default @Nullable DeviceMemory deviceMemory() {
            return null;
        }
    }
}
