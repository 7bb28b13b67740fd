package mpi;

import static mpi.CollectiveCalls.IN_PLACE;
import static mpi.CollectiveCalls.Mode.BLOCKING;
import static mpi.CollectiveCalls.Mode.STARTED;

import java.nio.Buffer;
import org.jspecify.annotations.Nullable;

/** The collectives that scatter from a root. */
abstract class CommScatters extends CommGathers {
    /**
     * Gives each rank one of the root's blocks, in rank order. The send arguments matter only at the root, and the
     * count is that of one block.
     */
    public void scatter(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvcount,
            Datatype recvtype,
            int root)
            throws MPIException {
        rooted.scatter(BLOCKING, sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype, root);
    }

    /** Like {@link #scatter(Object, int, Datatype, Object, int, Datatype, int)}, for any count. */
    public void scatter(
            @Nullable Object sendbuf,
            long sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            long recvcount,
            Datatype recvtype,
            int root)
            throws MPIException {
        rooted.scatter(BLOCKING, sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype, root);
    }

    /** Starts {@link #scatter(Object, int, Datatype, Object, int, Datatype, int)}. */
    public Request iScatter(
            @Nullable Buffer sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Buffer recvbuf,
            int recvcount,
            Datatype recvtype,
            int root)
            throws MPIException {
        return rooted.scatter(STARTED, sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype, root);
    }

    /** Starts {@link #scatter(Object, int, Datatype, Object, int, Datatype, int)}, on any kind of buffer. */
    public Request iScatter(
            @Nullable Object sendbuf,
            long sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            long recvcount,
            Datatype recvtype,
            int root)
            throws MPIException {
        return rooted.scatter(STARTED, sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype, root);
    }

    /**
     * Scatters in place. The root passes the whole buffer, where its own block stays, and the others room for theirs.
     */
    public void scatter(@Nullable Object buf, int count, Datatype type, int root) throws MPIException {
        rooted.scatter(BLOCKING, buf, count, type, IN_PLACE, count, type, root);
    }

    /** Like {@link #scatter(Object, int, Datatype, int)}, for any count. */
    public void scatter(@Nullable Object buf, long count, Datatype type, int root) throws MPIException {
        rooted.scatter(BLOCKING, buf, count, type, IN_PLACE, count, type, root);
    }

    /** Starts {@link #scatter(Object, int, Datatype, int)}. */
    public Request iScatter(@Nullable Buffer buf, int count, Datatype type, int root) throws MPIException {
        return rooted.scatter(STARTED, buf, count, type, IN_PLACE, count, type, root);
    }

    /** Starts {@link #scatter(Object, int, Datatype, int)}, on any kind of buffer. */
    public Request iScatter(@Nullable Object buf, long count, Datatype type, int root) throws MPIException {
        return rooted.scatter(STARTED, buf, count, type, IN_PLACE, count, type, root);
    }

    /** Scatters blocks of any counts. Each comes from its displacement, which counts extents of the send type. */
    public void scatterv(
            @Nullable Object sendbuf,
            int[] sendcount,
            int[] displs,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvcount,
            Datatype recvtype,
            int root)
            throws MPIException {
        rooted.scatterv(BLOCKING, sendbuf, sendcount, displs, sendtype, recvbuf, recvcount, recvtype, root);
    }

    /** Like {@link #scatterv(Object, int[], int[], Datatype, Object, int, Datatype, int)}, for any count. */
    public void scatterv(
            @Nullable Object sendbuf,
            int[] sendcount,
            int[] displs,
            Datatype sendtype,
            @Nullable Object recvbuf,
            long recvcount,
            Datatype recvtype,
            int root)
            throws MPIException {
        rooted.scatterv(BLOCKING, sendbuf, sendcount, displs, sendtype, recvbuf, recvcount, recvtype, root);
    }

    /** Starts {@link #scatterv(Object, int[], int[], Datatype, Object, int, Datatype, int)}. */
    public Request iScatterv(
            @Nullable Buffer sendbuf,
            int[] sendcount,
            int[] displs,
            Datatype sendtype,
            @Nullable Buffer recvbuf,
            int recvcount,
            Datatype recvtype,
            int root)
            throws MPIException {
        return rooted.scatterv(STARTED, sendbuf, sendcount, displs, sendtype, recvbuf, recvcount, recvtype, root);
    }

    /**
     * Starts {@link #scatterv(Object, int[], int[], Datatype, Object, int, Datatype, int)}, on any kind of buffer.
     */
    public Request iScatterv(
            @Nullable Object sendbuf,
            int[] sendcount,
            int[] displs,
            Datatype sendtype,
            @Nullable Object recvbuf,
            long recvcount,
            Datatype recvtype,
            int root)
            throws MPIException {
        return rooted.scatterv(STARTED, sendbuf, sendcount, displs, sendtype, recvbuf, recvcount, recvtype, root);
    }

    /** The root's side of a scatter in place of blocks of any counts. Its own block stays where it is. */
    public void scatterv(@Nullable Object sendbuf, int[] sendcount, int[] displs, Datatype sendtype, int root)
            throws MPIException {
        rooted.scatterv(BLOCKING, sendbuf, sendcount, displs, sendtype, IN_PLACE, 0, sendtype, root);
    }

    /** Starts {@link #scatterv(Object, int[], int[], Datatype, int)}. */
    public Request iScatterv(@Nullable Buffer sendbuf, int[] sendcount, int[] displs, Datatype sendtype, int root)
            throws MPIException {
        return rooted.scatterv(STARTED, sendbuf, sendcount, displs, sendtype, IN_PLACE, 0, sendtype, root);
    }

    /** Starts {@link #scatterv(Object, int[], int[], Datatype, int)}, on any kind of buffer. */
    public Request iScatterv(@Nullable Object sendbuf, int[] sendcount, int[] displs, Datatype sendtype, int root)
            throws MPIException {
        return rooted.scatterv(STARTED, sendbuf, sendcount, displs, sendtype, IN_PLACE, 0, sendtype, root);
    }

    /** The side of a scatter of blocks of any counts that is not the root's. */
    public void scatterv(@Nullable Object recvbuf, int recvcount, Datatype recvtype, int root) throws MPIException {
        rooted.scatterv(BLOCKING, null, null, null, recvtype, recvbuf, recvcount, recvtype, root);
    }

    /** Like {@link #scatterv(Object, int, Datatype, int)}, for any count. */
    public void scatterv(@Nullable Object recvbuf, long recvcount, Datatype recvtype, int root) throws MPIException {
        rooted.scatterv(BLOCKING, null, null, null, recvtype, recvbuf, recvcount, recvtype, root);
    }

    /** Starts {@link #scatterv(Object, int, Datatype, int)}. */
    public Request iScatterv(@Nullable Buffer recvbuf, int recvcount, Datatype recvtype, int root) throws MPIException {
        return rooted.scatterv(STARTED, null, null, null, recvtype, recvbuf, recvcount, recvtype, root);
    }

    /** Starts {@link #scatterv(Object, int, Datatype, int)}, on any kind of buffer. */
    public Request iScatterv(@Nullable Object recvbuf, long recvcount, Datatype recvtype, int root)
            throws MPIException {
        return rooted.scatterv(STARTED, null, null, null, recvtype, recvbuf, recvcount, recvtype, root);
    }
}
