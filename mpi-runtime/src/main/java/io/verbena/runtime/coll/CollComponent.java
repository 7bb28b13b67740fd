package io.verbena.runtime.coll;

import io.verbena.mca.Component;
import io.verbena.mca.Settings;
import io.verbena.runtime.buffer.DeviceMemory;
import io.verbena.runtime.coll.schedule.CollGroup;
import io.verbena.spi.job.ProcessContext;
import org.jspecify.annotations.Nullable;

/** A component of the {@code coll} framework: a source of algorithms. */
public interface CollComponent extends Component {
    /** Called once in a process, before its first collective. */
    Provider open(ProcessContext context);

    /** Whether it is going to offer {@link Provider#deviceMemory()}. */
    default boolean bringsDevice(Settings settings) {
        return false;
    }

    /** A component's state in one process. */
    interface Provider {
        /** The component's module for a communicator, or null on every member if it has nothing to offer there. */
        @Nullable
        CollModule attach(CollGroup group);

        /** Memory that only this component can reach, if it knows of any. */
        default @Nullable DeviceMemory deviceMemory() {
            return null;
        }
    }
}
