package mpi;

import static mpi.CollectiveCalls.IN_PLACE;
import static mpi.CollectiveCalls.Mode.BLOCKING;
import static mpi.CollectiveCalls.Mode.STARTED;

import io.verbena.runtime.coll.Collective;
import java.nio.Buffer;
import org.jspecify.annotations.Nullable;

/** Reductions. An operation that is not commutative is applied in rank order. */
abstract class CommReductions extends CommNeighbors {
    @SuppressWarnings("this-escape")
    final ReductionCalls reductions = new ReductionCalls(this);

    /**
     * Combines the ranks' buffers element by element. The result goes to the root, and the receive buffer matters only
     * there.
     */
    public void reduce(@Nullable Object sendbuf, @Nullable Object recvbuf, int count, Datatype type, Op op, int root)
            throws MPIException {
        reductions.reduce(BLOCKING, sendbuf, recvbuf, count, type, op, root);
    }

    /** Like {@link #reduce(Object, Object, int, Datatype, Op, int)}, for any count. */
    public void reduce(@Nullable Object sendbuf, @Nullable Object recvbuf, long count, Datatype type, Op op, int root)
            throws MPIException {
        reductions.reduce(BLOCKING, sendbuf, recvbuf, count, type, op, root);
    }

    /** Starts {@link #reduce(Object, Object, int, Datatype, Op, int)}. */
    public Request iReduce(
            @Nullable Buffer sendbuf, @Nullable Buffer recvbuf, int count, Datatype type, Op op, int root)
            throws MPIException {
        return reductions.reduce(STARTED, sendbuf, recvbuf, count, type, op, root);
    }

    /** Starts {@link #reduce(Object, Object, int, Datatype, Op, int)}, on any kind of buffer. */
    public Request iReduce(
            @Nullable Object sendbuf, @Nullable Object recvbuf, long count, Datatype type, Op op, int root)
            throws MPIException {
        return reductions.reduce(STARTED, sendbuf, recvbuf, count, type, op, root);
    }

    /** Reduces in place: the result replaces the root's contribution. */
    public void reduce(@Nullable Object buf, int count, Datatype type, Op op, int root) throws MPIException {
        reductions.reduce(BLOCKING, IN_PLACE, buf, count, type, op, root);
    }

    /** Like {@link #reduce(Object, int, Datatype, Op, int)}, for any count. */
    public void reduce(@Nullable Object buf, long count, Datatype type, Op op, int root) throws MPIException {
        reductions.reduce(BLOCKING, IN_PLACE, buf, count, type, op, root);
    }

    /** Starts {@link #reduce(Object, int, Datatype, Op, int)}. */
    public Request iReduce(@Nullable Buffer buf, int count, Datatype type, Op op, int root) throws MPIException {
        return reductions.reduce(STARTED, IN_PLACE, buf, count, type, op, root);
    }

    /** Starts {@link #reduce(Object, int, Datatype, Op, int)}, on any kind of buffer. */
    public Request iReduce(@Nullable Object buf, long count, Datatype type, Op op, int root) throws MPIException {
        return reductions.reduce(STARTED, IN_PLACE, buf, count, type, op, root);
    }

    /**
     * Combines the ranks' buffers element by element. Every rank gets the same bits; on an intercommunicator, the
     * other group's result.
     */
    public void allReduce(@Nullable Object sendbuf, @Nullable Object recvbuf, int count, Datatype type, Op op)
            throws MPIException {
        reductions.allReduce(BLOCKING, Collective.ALLREDUCE, sendbuf, recvbuf, count, type, op);
    }

    /** Like {@link #allReduce(Object, Object, int, Datatype, Op)}, for any count. */
    public void allReduce(@Nullable Object sendbuf, @Nullable Object recvbuf, long count, Datatype type, Op op)
            throws MPIException {
        reductions.allReduce(BLOCKING, Collective.ALLREDUCE, sendbuf, recvbuf, count, type, op);
    }

    /** Starts {@link #allReduce(Object, Object, int, Datatype, Op)}. */
    public Request iAllReduce(@Nullable Buffer sendbuf, @Nullable Buffer recvbuf, int count, Datatype type, Op op)
            throws MPIException {
        return reductions.allReduce(STARTED, Collective.ALLREDUCE, sendbuf, recvbuf, count, type, op);
    }

    /** Starts {@link #allReduce(Object, Object, int, Datatype, Op)}, on any kind of buffer. */
    public Request iAllReduce(@Nullable Object sendbuf, @Nullable Object recvbuf, long count, Datatype type, Op op)
            throws MPIException {
        return reductions.allReduce(STARTED, Collective.ALLREDUCE, sendbuf, recvbuf, count, type, op);
    }

    /** Reduces everywhere in place: the result replaces each rank's contribution. */
    public void allReduce(@Nullable Object buf, int count, Datatype type, Op op) throws MPIException {
        reductions.allReduce(BLOCKING, Collective.ALLREDUCE, IN_PLACE, buf, count, type, op);
    }

    /** Like {@link #allReduce(Object, int, Datatype, Op)}, for any count. */
    public void allReduce(@Nullable Object buf, long count, Datatype type, Op op) throws MPIException {
        reductions.allReduce(BLOCKING, Collective.ALLREDUCE, IN_PLACE, buf, count, type, op);
    }

    /** Starts {@link #allReduce(Object, int, Datatype, Op)}. */
    public Request iAllReduce(@Nullable Buffer buf, int count, Datatype type, Op op) throws MPIException {
        return reductions.allReduce(STARTED, Collective.ALLREDUCE, IN_PLACE, buf, count, type, op);
    }

    /** Starts {@link #allReduce(Object, int, Datatype, Op)}, on any kind of buffer. */
    public Request iAllReduce(@Nullable Object buf, long count, Datatype type, Op op) throws MPIException {
        return reductions.allReduce(STARTED, Collective.ALLREDUCE, IN_PLACE, buf, count, type, op);
    }

    /**
     * Reduces as many elements as the counts add up to, and gives each rank its count of the result, in rank order.
     */
    public void reduceScatter(
            @Nullable Object sendbuf, @Nullable Object recvbuf, int[] recvcounts, Datatype type, Op op)
            throws MPIException {
        reductions.reduceScatter(BLOCKING, sendbuf, recvbuf, recvcounts, type, op);
    }

    /** Starts {@link #reduceScatter(Object, Object, int[], Datatype, Op)}. */
    public Request iReduceScatter(
            @Nullable Buffer sendbuf, @Nullable Buffer recvbuf, int[] recvcounts, Datatype type, Op op)
            throws MPIException {
        return reductions.reduceScatter(STARTED, sendbuf, recvbuf, recvcounts, type, op);
    }

    /** Starts {@link #reduceScatter(Object, Object, int[], Datatype, Op)}, on any kind of buffer. */
    public Request iReduceScatter(
            @Nullable Object sendbuf, @Nullable Object recvbuf, int[] recvcounts, Datatype type, Op op)
            throws MPIException {
        return reductions.reduceScatter(STARTED, sendbuf, recvbuf, recvcounts, type, op);
    }

    /**
     * Reduces and scatters in place: the buffer holds the whole contribution, and gets this rank's share at its start.
     */
    public void reduceScatter(@Nullable Object buf, int[] counts, Datatype type, Op op) throws MPIException {
        reductions.reduceScatter(BLOCKING, IN_PLACE, buf, counts, type, op);
    }

    /** Starts {@link #reduceScatter(Object, int[], Datatype, Op)}. */
    public Request iReduceScatter(@Nullable Buffer buf, int[] counts, Datatype type, Op op) throws MPIException {
        return reductions.reduceScatter(STARTED, IN_PLACE, buf, counts, type, op);
    }

    /** Starts {@link #reduceScatter(Object, int[], Datatype, Op)}, on any kind of buffer. */
    public Request iReduceScatter(@Nullable Object buf, int[] counts, Datatype type, Op op) throws MPIException {
        return reductions.reduceScatter(STARTED, IN_PLACE, buf, counts, type, op);
    }

    /** Reduces a block of one count for each rank, and gives each rank its block of the result. */
    public void reduceScatterBlock(
            @Nullable Object sendbuf, @Nullable Object recvbuf, int recvcount, Datatype type, Op op)
            throws MPIException {
        reductions.reduceScatterBlock(BLOCKING, sendbuf, recvbuf, recvcount, type, op);
    }

    /** Like {@link #reduceScatterBlock(Object, Object, int, Datatype, Op)}, for any count. */
    public void reduceScatterBlock(
            @Nullable Object sendbuf, @Nullable Object recvbuf, long recvcount, Datatype type, Op op)
            throws MPIException {
        reductions.reduceScatterBlock(BLOCKING, sendbuf, recvbuf, recvcount, type, op);
    }

    /** Starts {@link #reduceScatterBlock(Object, Object, int, Datatype, Op)}. */
    public Request iReduceScatterBlock(
            @Nullable Buffer sendbuf, @Nullable Buffer recvbuf, int recvcount, Datatype type, Op op)
            throws MPIException {
        return reductions.reduceScatterBlock(STARTED, sendbuf, recvbuf, recvcount, type, op);
    }

    /** Starts {@link #reduceScatterBlock(Object, Object, int, Datatype, Op)}, on any kind of buffer. */
    public Request iReduceScatterBlock(
            @Nullable Object sendbuf, @Nullable Object recvbuf, long recvcount, Datatype type, Op op)
            throws MPIException {
        return reductions.reduceScatterBlock(STARTED, sendbuf, recvbuf, recvcount, type, op);
    }

    /** Reduces and scatters equal blocks in place: the buffer holds them all, and gets this rank's at its start. */
    public void reduceScatterBlock(@Nullable Object buf, int count, Datatype type, Op op) throws MPIException {
        reductions.reduceScatterBlock(BLOCKING, IN_PLACE, buf, count, type, op);
    }

    /** Like {@link #reduceScatterBlock(Object, int, Datatype, Op)}, for any count. */
    public void reduceScatterBlock(@Nullable Object buf, long count, Datatype type, Op op) throws MPIException {
        reductions.reduceScatterBlock(BLOCKING, IN_PLACE, buf, count, type, op);
    }

    /** Starts {@link #reduceScatterBlock(Object, int, Datatype, Op)}. */
    public Request iReduceScatterBlock(@Nullable Buffer buf, int count, Datatype type, Op op) throws MPIException {
        return reductions.reduceScatterBlock(STARTED, IN_PLACE, buf, count, type, op);
    }

    /** Starts {@link #reduceScatterBlock(Object, int, Datatype, Op)}, on any kind of buffer. */
    public Request iReduceScatterBlock(@Nullable Object buf, long count, Datatype type, Op op) throws MPIException {
        return reductions.reduceScatterBlock(STARTED, IN_PLACE, buf, count, type, op);
    }
}
