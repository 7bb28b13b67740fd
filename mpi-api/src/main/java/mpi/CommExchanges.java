package mpi;

import static mpi.CollectiveCalls.IN_PLACE;
import static mpi.CollectiveCalls.Mode.BLOCKING;
import static mpi.CollectiveCalls.Mode.STARTED;

import io.verbena.runtime.coll.Collective;
import java.nio.Buffer;
import org.jspecify.annotations.Nullable;

/** The collectives in which every rank gets a block from every other. */
abstract class CommExchanges extends CommScatters {
    @SuppressWarnings("this-escape")
    final ExchangeCalls exchanges = new ExchangeCalls(this);

    /** Collects a block from each rank on every rank, in rank order. The receive count is that of one block. */
    public void allGather(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvcount,
            Datatype recvtype)
            throws MPIException {
        exchanges.allGather(BLOCKING, Collective.ALLGATHER, sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype);
    }

    /** Like {@link #allGather(Object, int, Datatype, Object, int, Datatype)}, for any count. */
    public void allGather(
            @Nullable Object sendbuf,
            long sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            long recvcount,
            Datatype recvtype)
            throws MPIException {
        exchanges.allGather(BLOCKING, Collective.ALLGATHER, sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype);
    }

    /** Starts {@link #allGather(Object, int, Datatype, Object, int, Datatype)}. */
    public Request iAllGather(
            @Nullable Buffer sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Buffer recvbuf,
            int recvcount,
            Datatype recvtype)
            throws MPIException {
        return exchanges.allGather(
                STARTED, Collective.ALLGATHER, sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype);
    }

    /** Starts {@link #allGather(Object, int, Datatype, Object, int, Datatype)}, on any kind of buffer. */
    public Request iAllGather(
            @Nullable Object sendbuf,
            long sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            long recvcount,
            Datatype recvtype)
            throws MPIException {
        return exchanges.allGather(
                STARTED, Collective.ALLGATHER, sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype);
    }

    /** Gathers everywhere in place: each rank's own block is in position. */
    public void allGather(@Nullable Object buf, int count, Datatype type) throws MPIException {
        exchanges.allGather(BLOCKING, Collective.ALLGATHER, IN_PLACE, count, type, buf, count, type);
    }

    /** Like {@link #allGather(Object, int, Datatype)}, for any count. */
    public void allGather(@Nullable Object buf, long count, Datatype type) throws MPIException {
        exchanges.allGather(BLOCKING, Collective.ALLGATHER, IN_PLACE, count, type, buf, count, type);
    }

    /** Starts {@link #allGather(Object, int, Datatype)}. */
    public Request iAllGather(@Nullable Buffer buf, int count, Datatype type) throws MPIException {
        return exchanges.allGather(STARTED, Collective.ALLGATHER, IN_PLACE, count, type, buf, count, type);
    }

    /** Starts {@link #allGather(Object, int, Datatype)}, on any kind of buffer. */
    public Request iAllGather(@Nullable Object buf, long count, Datatype type) throws MPIException {
        return exchanges.allGather(STARTED, Collective.ALLGATHER, IN_PLACE, count, type, buf, count, type);
    }

    /** Gathers blocks of any counts everywhere. Displacements count extents of the receive type. */
    public void allGatherv(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int[] recvcount,
            int[] displs,
            Datatype recvtype)
            throws MPIException {
        exchanges.allGatherv(
                BLOCKING, Collective.ALLGATHERV, sendbuf, sendcount, sendtype, recvbuf, recvcount, displs, recvtype);
    }

    /** Like {@link #allGatherv(Object, int, Datatype, Object, int[], int[], Datatype)}, for any count. */
    public void allGatherv(
            @Nullable Object sendbuf,
            long sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int[] recvcount,
            int[] displs,
            Datatype recvtype)
            throws MPIException {
        exchanges.allGatherv(
                BLOCKING, Collective.ALLGATHERV, sendbuf, sendcount, sendtype, recvbuf, recvcount, displs, recvtype);
    }

    /** Starts {@link #allGatherv(Object, int, Datatype, Object, int[], int[], Datatype)}. */
    public Request iAllGatherv(
            @Nullable Buffer sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Buffer recvbuf,
            int[] recvcount,
            int[] displs,
            Datatype recvtype)
            throws MPIException {
        return exchanges.allGatherv(
                STARTED, Collective.ALLGATHERV, sendbuf, sendcount, sendtype, recvbuf, recvcount, displs, recvtype);
    }

    /** Starts {@link #allGatherv(Object, int, Datatype, Object, int[], int[], Datatype)}, on any kind of buffer. */
    public Request iAllGatherv(
            @Nullable Object sendbuf,
            long sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int[] recvcount,
            int[] displs,
            Datatype recvtype)
            throws MPIException {
        return exchanges.allGatherv(
                STARTED, Collective.ALLGATHERV, sendbuf, sendcount, sendtype, recvbuf, recvcount, displs, recvtype);
    }

    /** Gathers blocks of any counts everywhere, in place: each rank's own block is in position. */
    public void allGatherv(@Nullable Object recvbuf, int[] recvcount, int[] displs, Datatype recvtype)
            throws MPIException {
        exchanges.allGatherv(
                BLOCKING, Collective.ALLGATHERV, IN_PLACE, 0, recvtype, recvbuf, recvcount, displs, recvtype);
    }

    /** Starts {@link #allGatherv(Object, int[], int[], Datatype)}. */
    public Request iAllGatherv(@Nullable Buffer recvbuf, int[] recvcount, int[] displs, Datatype recvtype)
            throws MPIException {
        return exchanges.allGatherv(
                STARTED, Collective.ALLGATHERV, IN_PLACE, 0, recvtype, recvbuf, recvcount, displs, recvtype);
    }

    /** Starts {@link #allGatherv(Object, int[], int[], Datatype)}, on any kind of buffer. */
    public Request iAllGatherv(@Nullable Object recvbuf, int[] recvcount, int[] displs, Datatype recvtype)
            throws MPIException {
        return exchanges.allGatherv(
                STARTED, Collective.ALLGATHERV, IN_PLACE, 0, recvtype, recvbuf, recvcount, displs, recvtype);
    }

    /** Sends block j of rank i to block i of rank j. The counts are those of one block. */
    public void allToAll(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvcount,
            Datatype recvtype)
            throws MPIException {
        exchanges.allToAll(BLOCKING, Collective.ALLTOALL, sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype);
    }

    /** Like {@link #allToAll(Object, int, Datatype, Object, int, Datatype)}, for any count. */
    public void allToAll(
            @Nullable Object sendbuf,
            long sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            long recvcount,
            Datatype recvtype)
            throws MPIException {
        exchanges.allToAll(BLOCKING, Collective.ALLTOALL, sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype);
    }

    /** Starts {@link #allToAll(Object, int, Datatype, Object, int, Datatype)}. */
    public Request iAllToAll(
            @Nullable Buffer sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Buffer recvbuf,
            int recvcount,
            Datatype recvtype)
            throws MPIException {
        return exchanges.allToAll(
                STARTED, Collective.ALLTOALL, sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype);
    }

    /** Starts {@link #allToAll(Object, int, Datatype, Object, int, Datatype)}, on any kind of buffer. */
    public Request iAllToAll(
            @Nullable Object sendbuf,
            long sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            long recvcount,
            Datatype recvtype)
            throws MPIException {
        return exchanges.allToAll(
                STARTED, Collective.ALLTOALL, sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype);
    }

    /** Exchanges blocks in place: each is replaced by the one from the rank that it went to. */
    public void allToAll(@Nullable Object buf, int count, Datatype type) throws MPIException {
        exchanges.allToAll(BLOCKING, Collective.ALLTOALL, buf, count, type, buf, count, type);
    }

    /** Like {@link #allToAll(Object, int, Datatype)}, for any count. */
    public void allToAll(@Nullable Object buf, long count, Datatype type) throws MPIException {
        exchanges.allToAll(BLOCKING, Collective.ALLTOALL, buf, count, type, buf, count, type);
    }

    /** Starts {@link #allToAll(Object, int, Datatype)}. */
    public Request iAllToAll(@Nullable Buffer buf, int count, Datatype type) throws MPIException {
        return exchanges.allToAll(STARTED, Collective.ALLTOALL, buf, count, type, buf, count, type);
    }

    /** Starts {@link #allToAll(Object, int, Datatype)}, on any kind of buffer. */
    public Request iAllToAll(@Nullable Object buf, long count, Datatype type) throws MPIException {
        return exchanges.allToAll(STARTED, Collective.ALLTOALL, buf, count, type, buf, count, type);
    }

    /**
     * Exchanges blocks of any counts. Displacements count extents of the type. For an exchange in place, pass the same
     * arguments on both sides.
     */
    public void allToAllv(
            @Nullable Object sendbuf,
            int[] sendcount,
            int[] sdispls,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int[] recvcount,
            int[] rdispls,
            Datatype recvtype)
            throws MPIException {
        exchanges.allToAllv(
                BLOCKING,
                Collective.ALLTOALLV,
                sendbuf,
                sendcount,
                sdispls,
                sendtype,
                recvbuf,
                recvcount,
                rdispls,
                recvtype);
    }

    /** Starts {@link #allToAllv(Object, int[], int[], Datatype, Object, int[], int[], Datatype)}. */
    public Request iAllToAllv(
            @Nullable Buffer sendbuf,
            int[] sendcount,
            int[] sdispls,
            Datatype sendtype,
            @Nullable Buffer recvbuf,
            int[] recvcount,
            int[] rdispls,
            Datatype recvtype)
            throws MPIException {
        return exchanges.allToAllv(
                STARTED,
                Collective.ALLTOALLV,
                sendbuf,
                sendcount,
                sdispls,
                sendtype,
                recvbuf,
                recvcount,
                rdispls,
                recvtype);
    }

    /**
     * Starts {@link #allToAllv(Object, int[], int[], Datatype, Object, int[], int[], Datatype)}, on any kind of
     * buffer.
     */
    public Request iAllToAllv(
            @Nullable Object sendbuf,
            int[] sendcount,
            int[] sdispls,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int[] recvcount,
            int[] rdispls,
            Datatype recvtype)
            throws MPIException {
        return exchanges.allToAllv(
                STARTED,
                Collective.ALLTOALLV,
                sendbuf,
                sendcount,
                sdispls,
                sendtype,
                recvbuf,
                recvcount,
                rdispls,
                recvtype);
    }

    /**
     * Exchanges blocks that each have a count, a type and a displacement in bytes. For an exchange in place, pass the
     * same arguments on both sides.
     */
    public void allToAllw(
            @Nullable Object sendBuf,
            int[] sendCount,
            int[] sDispls,
            Datatype[] sendTypes,
            @Nullable Object recvBuf,
            int[] recvCount,
            int[] rDispls,
            Datatype[] recvTypes)
            throws MPIException {
        exchanges.allToAllw(
                BLOCKING,
                Collective.ALLTOALLW,
                sendBuf,
                sendCount,
                sDispls,
                sendTypes,
                recvBuf,
                recvCount,
                rDispls,
                recvTypes);
    }

    /**
     * Like {@link #allToAllw(Object, int[], int[], Datatype[], Object, int[], int[], Datatype[])}, for NIO buffers.
     */
    public void allToAllw(
            @Nullable Buffer sendBuf,
            int[] sendCount,
            int[] sDispls,
            Datatype[] sendTypes,
            @Nullable Buffer recvBuf,
            int[] recvCount,
            int[] rDispls,
            Datatype[] recvTypes)
            throws MPIException {
        exchanges.allToAllw(
                BLOCKING,
                Collective.ALLTOALLW,
                sendBuf,
                sendCount,
                sDispls,
                sendTypes,
                recvBuf,
                recvCount,
                rDispls,
                recvTypes);
    }

    /** Starts {@link #allToAllw(Object, int[], int[], Datatype[], Object, int[], int[], Datatype[])}. */
    public Request iAllToAllw(
            @Nullable Buffer sendBuf,
            int[] sendCount,
            int[] sDispls,
            Datatype[] sendTypes,
            @Nullable Buffer recvBuf,
            int[] recvCount,
            int[] rDispls,
            Datatype[] recvTypes)
            throws MPIException {
        return exchanges.allToAllw(
                STARTED,
                Collective.ALLTOALLW,
                sendBuf,
                sendCount,
                sDispls,
                sendTypes,
                recvBuf,
                recvCount,
                rDispls,
                recvTypes);
    }

    /**
     * Starts {@link #allToAllw(Object, int[], int[], Datatype[], Object, int[], int[], Datatype[])}, on any kind of
     * buffer.
     */
    public Request iAllToAllw(
            @Nullable Object sendBuf,
            int[] sendCount,
            int[] sDispls,
            Datatype[] sendTypes,
            @Nullable Object recvBuf,
            int[] recvCount,
            int[] rDispls,
            Datatype[] recvTypes)
            throws MPIException {
        return exchanges.allToAllw(
                STARTED,
                Collective.ALLTOALLW,
                sendBuf,
                sendCount,
                sDispls,
                sendTypes,
                recvBuf,
                recvCount,
                rDispls,
                recvTypes);
    }
}
