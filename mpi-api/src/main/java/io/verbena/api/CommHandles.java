package io.verbena.api;

import io.verbena.runtime.CommHandle;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** How package {@code io.verbena} gets at what an {@code mpi.Comm} holds, which no application may see. */
public abstract class CommHandles {
    private static volatile @Nullable CommHandles registered;

    /** For the one subclass. */
    protected CommHandles() {}

    /** Called by the one subclass, which lies in package {@code mpi}. */
    protected static void register(CommHandles access) {
        registered = access;
    }

    /** Throws the runtime's error if the communicator is null or has been freed. */
    protected abstract CommHandle handleOf(Object comm);

    /** The handle of an {@code mpi.Comm} that is alive. */
    public static CommHandle of(Object comm) {
        try {
            Class.forName("mpi.HandleAccess");
        } catch (ClassNotFoundException e) {
            throw new LinkageError("package mpi on the class path is not Verbena's own; is it that of MPJ Express?", e);
        }
        return Objects.requireNonNull(registered).handleOf(comm);
    }
}
