package mpi;

import io.verbena.platform.jit.Hot;
import io.verbena.runtime.MpiRuntime;
import io.verbena.runtime.error.MpiError;
import io.verbena.runtime.p2p.PointToPoint;
import io.verbena.runtime.persistent.PersistentOperation;
import org.jspecify.annotations.Nullable;

/** The request of a persistent collective or a partitioned transfer, which restarts one operation of the runtime's. */
@Hot(onFirstUse = true)
final class PreparedRequest extends Prequest {
    /** Null once freed. */
    private @Nullable PersistentOperation prepared;

    private PreparedRequest(PointToPoint messages, PersistentOperation prepared, ErrorRoute errors) {
        super(messages, errors);
        this.prepared = prepared;
    }

    static Prequest of(PointToPoint messages, PersistentOperation prepared, ErrorRoute errors) {
        return new PreparedRequest(messages, prepared, errors);
    }

    @Override
    @Hot(apart = true)
    public void start() throws MPIException {
        MpiRuntime runtime = Calls.enter();
        try {
            PersistentOperation kept = prepared;
            if (kept == null) {
                throw cannotStart();
            }
            kept.start();
            operation = runtime.requests.adopt(kept);
        } catch (MpiError e) {
            throw raise(e);
        } finally {
            runtime.exit();
        }
    }

    @Override
    @Nullable
    PersistentOperation prepared() {
        return prepared;
    }

    @Override
    void abandon(MpiRuntime runtime) {
        super.abandon(runtime);
        if (prepared != null) {
            prepared.close();
            prepared = null;
        }
    }
}
