package mpi;

import static mpi.CollectiveCalls.IN_PLACE;
import static mpi.CollectiveCalls.Mode.BLOCKING;
import static mpi.CollectiveCalls.Mode.STARTED;

import java.nio.Buffer;
import org.jspecify.annotations.Nullable;

/** The barrier, the broadcast, and the collectives that gather at a root. */
abstract class CommGathers extends CommRequests {
    @SuppressWarnings("this-escape")
    final RootedCalls rooted = new RootedCalls(this);

    /** Waits until every rank has called; on an intercommunicator, every rank of the other group. */
    public void barrier() throws MPIException {
        rooted.barrier(BLOCKING);
    }

    /** Starts {@link #barrier()}. */
    public Request iBarrier() throws MPIException {
        return rooted.barrier(STARTED);
    }

    /**
     * Copies the root's elements to every rank. In every rooted call on an intercommunicator, the root passes {@code
     * MPI.ROOT}, the rest of its group {@code MPI.PROC_NULL}, and the other group the root's rank.
     */
    public void bcast(@Nullable Object buf, int count, Datatype type, int root) throws MPIException {
        rooted.bcast(BLOCKING, buf, count, type, root);
    }

    /** Like {@link #bcast(Object, int, Datatype, int)}, for any count. */
    public void bcast(@Nullable Object buf, long count, Datatype type, int root) throws MPIException {
        rooted.bcast(BLOCKING, buf, count, type, root);
    }

    /** Starts {@link #bcast(Object, int, Datatype, int)}. */
    public Request iBcast(@Nullable Buffer buf, int count, Datatype type, int root) throws MPIException {
        return rooted.bcast(STARTED, buf, count, type, root);
    }

    /** Starts {@link #bcast(Object, int, Datatype, int)}, on any kind of buffer. */
    public Request iBcast(@Nullable Object buf, long count, Datatype type, int root) throws MPIException {
        return rooted.bcast(STARTED, buf, count, type, root);
    }

    /**
     * Collects a block from each rank at the root, in rank order. The receive arguments matter only there, and the
     * count is that of one block.
     */
    public void gather(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvcount,
            Datatype recvtype,
            int root)
            throws MPIException {
        rooted.gather(BLOCKING, sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype, root);
    }

    /** Like {@link #gather(Object, int, Datatype, Object, int, Datatype, int)}, for any count. */
    public void gather(
            @Nullable Object sendbuf,
            long sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            long recvcount,
            Datatype recvtype,
            int root)
            throws MPIException {
        rooted.gather(BLOCKING, sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype, root);
    }

    /** Starts {@link #gather(Object, int, Datatype, Object, int, Datatype, int)}. */
    public Request iGather(
            @Nullable Buffer sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Buffer recvbuf,
            int recvcount,
            Datatype recvtype,
            int root)
            throws MPIException {
        return rooted.gather(STARTED, sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype, root);
    }

    /** Starts {@link #gather(Object, int, Datatype, Object, int, Datatype, int)}, on any kind of buffer. */
    public Request iGather(
            @Nullable Object sendbuf,
            long sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            long recvcount,
            Datatype recvtype,
            int root)
            throws MPIException {
        return rooted.gather(STARTED, sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype, root);
    }

    /**
     * Gathers in place. The root passes the whole buffer with its own block in position, and the others their block.
     */
    public void gather(@Nullable Object buf, int count, Datatype type, int root) throws MPIException {
        rooted.gather(BLOCKING, IN_PLACE, count, type, buf, count, type, root);
    }

    /** Like {@link #gather(Object, int, Datatype, int)}, for any count. */
    public void gather(@Nullable Object buf, long count, Datatype type, int root) throws MPIException {
        rooted.gather(BLOCKING, IN_PLACE, count, type, buf, count, type, root);
    }

    /** Starts {@link #gather(Object, int, Datatype, int)}. */
    public Request iGather(@Nullable Buffer buf, int count, Datatype type, int root) throws MPIException {
        return rooted.gather(STARTED, IN_PLACE, count, type, buf, count, type, root);
    }

    /** Starts {@link #gather(Object, int, Datatype, int)}, on any kind of buffer. */
    public Request iGather(@Nullable Object buf, long count, Datatype type, int root) throws MPIException {
        return rooted.gather(STARTED, IN_PLACE, count, type, buf, count, type, root);
    }

    /** Gathers blocks of any counts. Each goes to its displacement, which counts extents of the receive type. */
    public void gatherv(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int[] recvcount,
            int[] displs,
            Datatype recvtype,
            int root)
            throws MPIException {
        rooted.gatherv(BLOCKING, sendbuf, sendcount, sendtype, recvbuf, recvcount, displs, recvtype, root);
    }

    /** Like {@link #gatherv(Object, int, Datatype, Object, int[], int[], Datatype, int)}, for any count. */
    public void gatherv(
            @Nullable Object sendbuf,
            long sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int[] recvcount,
            int[] displs,
            Datatype recvtype,
            int root)
            throws MPIException {
        rooted.gatherv(BLOCKING, sendbuf, sendcount, sendtype, recvbuf, recvcount, displs, recvtype, root);
    }

    /** Starts {@link #gatherv(Object, int, Datatype, Object, int[], int[], Datatype, int)}. */
    public Request iGatherv(
            @Nullable Buffer sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Buffer recvbuf,
            int[] recvcount,
            int[] displs,
            Datatype recvtype,
            int root)
            throws MPIException {
        return rooted.gatherv(STARTED, sendbuf, sendcount, sendtype, recvbuf, recvcount, displs, recvtype, root);
    }

    /** Starts {@link #gatherv(Object, int, Datatype, Object, int[], int[], Datatype, int)}, on any kind of buffer. */
    public Request iGatherv(
            @Nullable Object sendbuf,
            long sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int[] recvcount,
            int[] displs,
            Datatype recvtype,
            int root)
            throws MPIException {
        return rooted.gatherv(STARTED, sendbuf, sendcount, sendtype, recvbuf, recvcount, displs, recvtype, root);
    }

    /** The root's side of a gather in place of blocks of any counts. Its own block is in position. */
    public void gatherv(@Nullable Object recvbuf, int[] recvcount, int[] displs, Datatype recvtype, int root)
            throws MPIException {
        rooted.gatherv(BLOCKING, IN_PLACE, 0, recvtype, recvbuf, recvcount, displs, recvtype, root);
    }

    /** Starts {@link #gatherv(Object, int[], int[], Datatype, int)}. */
    public Request iGatherv(@Nullable Buffer recvbuf, int[] recvcount, int[] displs, Datatype recvtype, int root)
            throws MPIException {
        return rooted.gatherv(STARTED, IN_PLACE, 0, recvtype, recvbuf, recvcount, displs, recvtype, root);
    }

    /** Starts {@link #gatherv(Object, int[], int[], Datatype, int)}, on any kind of buffer. */
    public Request iGatherv(@Nullable Object recvbuf, int[] recvcount, int[] displs, Datatype recvtype, int root)
            throws MPIException {
        return rooted.gatherv(STARTED, IN_PLACE, 0, recvtype, recvbuf, recvcount, displs, recvtype, root);
    }

    /** The side of a gather of blocks of any counts that is not the root's. */
    public void gatherv(@Nullable Object sendbuf, int sendcount, Datatype sendtype, int root) throws MPIException {
        rooted.gatherv(BLOCKING, sendbuf, sendcount, sendtype, null, null, null, sendtype, root);
    }

    /** Like {@link #gatherv(Object, int, Datatype, int)}, for any count. */
    public void gatherv(@Nullable Object sendbuf, long sendcount, Datatype sendtype, int root) throws MPIException {
        rooted.gatherv(BLOCKING, sendbuf, sendcount, sendtype, null, null, null, sendtype, root);
    }

    /** Starts {@link #gatherv(Object, int, Datatype, int)}. */
    public Request iGatherv(@Nullable Buffer sendbuf, int sendcount, Datatype sendtype, int root) throws MPIException {
        return rooted.gatherv(STARTED, sendbuf, sendcount, sendtype, null, null, null, sendtype, root);
    }

    /** Starts {@link #gatherv(Object, int, Datatype, int)}, on any kind of buffer. */
    public Request iGatherv(@Nullable Object sendbuf, long sendcount, Datatype sendtype, int root) throws MPIException {
        return rooted.gatherv(STARTED, sendbuf, sendcount, sendtype, null, null, null, sendtype, root);
    }
}
