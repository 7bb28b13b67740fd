package mpi;

import static mpi.CollectiveCalls.IN_PLACE;
import static mpi.CollectiveCalls.Mode.BLOCKING;
import static mpi.CollectiveCalls.Mode.STARTED;

import io.verbena.runtime.coll.Collective;
import java.nio.Buffer;
import org.jspecify.annotations.Nullable;

/** Prefix reductions, which only intracommunicators have. */
abstract class IntracommScans extends Comm {
    /** Gives each rank the reduction of its own contribution and those of all lower ranks. */
    public void scan(@Nullable Object sendbuf, @Nullable Object recvbuf, int count, Datatype type, Op op)
            throws MPIException {
        reductions.allReduce(BLOCKING, Collective.SCAN, sendbuf, recvbuf, count, type, op);
    }

    /** Like {@link #scan(Object, Object, int, Datatype, Op)}, for any count. */
    public void scan(@Nullable Object sendbuf, @Nullable Object recvbuf, long count, Datatype type, Op op)
            throws MPIException {
        reductions.allReduce(BLOCKING, Collective.SCAN, sendbuf, recvbuf, count, type, op);
    }

    /** Starts {@link #scan(Object, Object, int, Datatype, Op)}. */
    public Request iScan(@Nullable Buffer sendbuf, @Nullable Buffer recvbuf, int count, Datatype type, Op op)
            throws MPIException {
        return reductions.allReduce(STARTED, Collective.SCAN, sendbuf, recvbuf, count, type, op);
    }

    /** Starts {@link #scan(Object, Object, int, Datatype, Op)}, on any kind of buffer. */
    public Request iScan(@Nullable Object sendbuf, @Nullable Object recvbuf, long count, Datatype type, Op op)
            throws MPIException {
        return reductions.allReduce(STARTED, Collective.SCAN, sendbuf, recvbuf, count, type, op);
    }

    /** Scans in place: the result replaces each rank's contribution. */
    public void scan(@Nullable Object buf, int count, Datatype type, Op op) throws MPIException {
        reductions.allReduce(BLOCKING, Collective.SCAN, IN_PLACE, buf, count, type, op);
    }

    /** Like {@link #scan(Object, int, Datatype, Op)}, for any count. */
    public void scan(@Nullable Object buf, long count, Datatype type, Op op) throws MPIException {
        reductions.allReduce(BLOCKING, Collective.SCAN, IN_PLACE, buf, count, type, op);
    }

    /** Starts {@link #scan(Object, int, Datatype, Op)}. */
    public Request iScan(@Nullable Buffer buf, int count, Datatype type, Op op) throws MPIException {
        return reductions.allReduce(STARTED, Collective.SCAN, IN_PLACE, buf, count, type, op);
    }

    /** Starts {@link #scan(Object, int, Datatype, Op)}, on any kind of buffer. */
    public Request iScan(@Nullable Object buf, long count, Datatype type, Op op) throws MPIException {
        return reductions.allReduce(STARTED, Collective.SCAN, IN_PLACE, buf, count, type, op);
    }

    /**
     * Gives each rank the reduction of the contributions of all lower ranks. Rank 0's receive buffer is left alone.
     */
    public void exScan(@Nullable Object sendbuf, @Nullable Object recvbuf, int count, Datatype type, Op op)
            throws MPIException {
        reductions.allReduce(BLOCKING, Collective.EXSCAN, sendbuf, recvbuf, count, type, op);
    }

    /** Like {@link #exScan(Object, Object, int, Datatype, Op)}, for any count. */
    public void exScan(@Nullable Object sendbuf, @Nullable Object recvbuf, long count, Datatype type, Op op)
            throws MPIException {
        reductions.allReduce(BLOCKING, Collective.EXSCAN, sendbuf, recvbuf, count, type, op);
    }

    /** Starts {@link #exScan(Object, Object, int, Datatype, Op)}. */
    public Request iExScan(@Nullable Buffer sendbuf, @Nullable Buffer recvbuf, int count, Datatype type, Op op)
            throws MPIException {
        return reductions.allReduce(STARTED, Collective.EXSCAN, sendbuf, recvbuf, count, type, op);
    }

    /** Starts {@link #exScan(Object, Object, int, Datatype, Op)}, on any kind of buffer. */
    public Request iExScan(@Nullable Object sendbuf, @Nullable Object recvbuf, long count, Datatype type, Op op)
            throws MPIException {
        return reductions.allReduce(STARTED, Collective.EXSCAN, sendbuf, recvbuf, count, type, op);
    }

    /** Scans exclusively in place: the result replaces the contribution, except on rank 0. */
    public void exScan(@Nullable Object buf, int count, Datatype type, Op op) throws MPIException {
        reductions.allReduce(BLOCKING, Collective.EXSCAN, IN_PLACE, buf, count, type, op);
    }

    /** Like {@link #exScan(Object, int, Datatype, Op)}, for any count. */
    public void exScan(@Nullable Object buf, long count, Datatype type, Op op) throws MPIException {
        reductions.allReduce(BLOCKING, Collective.EXSCAN, IN_PLACE, buf, count, type, op);
    }

    /** Starts {@link #exScan(Object, int, Datatype, Op)}. */
    public Request iExScan(@Nullable Buffer buf, int count, Datatype type, Op op) throws MPIException {
        return reductions.allReduce(STARTED, Collective.EXSCAN, IN_PLACE, buf, count, type, op);
    }

    /** Starts {@link #exScan(Object, int, Datatype, Op)}, on any kind of buffer. */
    public Request iExScan(@Nullable Object buf, long count, Datatype type, Op op) throws MPIException {
        return reductions.allReduce(STARTED, Collective.EXSCAN, IN_PLACE, buf, count, type, op);
    }
}
