package io.verbena.runtime.p2p;

import io.verbena.mca.Declarations;
import io.verbena.mca.Param;
import java.util.List;

/** Declares the parameters of point-to-point calls. */
public final class PointToPointDeclarations implements Declarations {
    static final Param<Long> UNBUFFERED_LIMIT = Param.size("mpi_bsend_unbuffered_limit")
            .defaultValue("4k")
            .level(6)
            .help("Largest buffered send that goes as a standard one when no buffer is attached or it is full, as short"
                    + " messages do in Open MPI. With 0, every such message but an empty one is an error.");

    static final Param<Long> EAGER_LIMIT = Param.size("mpi_mpj_eager_limit")
            .defaultValue("128k")
            .level(4)
            .help("In a program for MPJ Express, the largest standard send that does not wait for its receive.");

    /** Called by {@link java.util.ServiceLoader}. */
    public PointToPointDeclarations() {}

    @Override
    public List<Param<?>> parameters() {
        return List.of(UNBUFFERED_LIMIT, EAGER_LIMIT);
    }
}
