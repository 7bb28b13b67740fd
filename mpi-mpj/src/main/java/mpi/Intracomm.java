package mpi;

import io.verbena.platform.jit.Cold;
import io.verbena.platform.jit.Hot;
import io.verbena.platform.jit.Inline;
import io.verbena.runtime.CollectiveCalls;
import io.verbena.runtime.CommHandle;
import io.verbena.runtime.MpiRuntime;
import io.verbena.runtime.ObjectCollectives;
import io.verbena.runtime.coll.Collective;
import io.verbena.runtime.comm.ProcessGroup;
import io.verbena.runtime.datatype.TypeMap;
import io.verbena.runtime.error.MpiError;
import io.verbena.runtime.object.ObjectArray;
import io.verbena.runtime.object.SerialBuffer;
import io.verbena.runtime.op.ArrayFunction;
import io.verbena.runtime.op.ReduceOp;
import io.verbena.runtime.topo.CartTopology;
import io.verbena.runtime.topo.GraphTopology;
import java.lang.reflect.Array;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** A communicator of one group. Its own calls are collective: every member makes them, in the same order. */
@Hot
public class Intracomm extends Comm {
    Intracomm() {}

    @Override
    Comm blank() {
        return new Intracomm();
    }

    /** Makes a communicator for each colour, with ranks in the order of the keys. The colour {@code MPI.UNDEFINED} gets null. */
    public @Nullable Intracomm Split(int color, int key) throws MPIException {
        return construct(
                new Intracomm(), live -> live.split(color == Calls.UNDEFINED ? ProcessGroup.UNDEFINED : color, key));
    }

    /** Makes a communicator of a group's members. The others need not call; they get one in which their rank is {@code MPI.UNDEFINED}. */
    public Intracomm Create(Group group) throws MPIException {
        Intracomm made = construct(new Intracomm(), live -> live.createGroup(Group.membersOf(group), 0));
        return made != null ? made : new NonMember(group);
    }

    /** Makes a grid. Ranks beyond its size get null. */
    public @Nullable Cartcomm Create_cart(int[] dims, boolean[] periods, boolean reorder) throws MPIException {
        return construct(new Cartcomm(), live -> {
            CartTopology grid = grid(dims, periods);
            return live.withTopology(grid, grid.size(), reorder);
        });
    }

    /** Makes a graph, in which the edges of node {@code i} end at {@code index[i]}. Ranks beyond its size get null. */
    public @Nullable Graphcomm Create_graph(int[] index, int[] edges, boolean reorder) throws MPIException {
        return construct(new Graphcomm(), live -> {
            GraphTopology graph = graph(index, edges);
            return live.withTopology(graph, graph.size(), reorder);
        });
    }

    final CartTopology grid(int[] dims, boolean[] periods) {
        return new CartTopology(
                Calls.given(dims, "the array of dimensions"), Calls.given(periods, "the array of periods"), Size());
    }

    final GraphTopology graph(int[] index, int[] edges) {
        return new GraphTopology(Calls.given(index, "the index"), Calls.given(edges, "the array of edges"), Size());
    }

    /** Returns when all have called it. */
    @Hot(apart = true)
    public void Barrier() throws MPIException {
        MpiRuntime runtime = Calls.enter();
        try {
            live().collectives().move(true, Collective.BARRIER, null, 0, null, null, 0, null, 0);
        } catch (MpiError e) {
            throw Calls.raise(e);
        } finally {
            runtime.exit();
        }
    }

    /** Copies the root's buffer to the others. */
    @Hot
    public void Bcast(@Nullable Object buf, int offset, int count, Datatype datatype, int root) throws MPIException {
        move(Collective.BCAST, null, 0, 0, datatype, buf, offset, count, datatype, root);
    }

    /** Brings each rank's block to the root, in the order of the ranks. */
    @Hot
    public void Gather(
            @Nullable Object sendbuf,
            int sendoffset,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvoffset,
            int recvcount,
            Datatype recvtype,
            int root)
            throws MPIException {
        move(
                Collective.GATHER,
                sendbuf,
                sendoffset,
                sendcount,
                sendtype,
                recvbuf,
                recvoffset,
                recvcount,
                recvtype,
                root);
    }

    /** Gives each rank its block of the root's buffer. */
    @Hot
    public void Scatter(
            @Nullable Object sendbuf,
            int sendoffset,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvoffset,
            int recvcount,
            Datatype recvtype,
            int root)
            throws MPIException {
        move(
                Collective.SCATTER,
                sendbuf,
                sendoffset,
                sendcount,
                sendtype,
                recvbuf,
                recvoffset,
                recvcount,
                recvtype,
                root);
    }

    /** Like {@link #Gather}, to every rank. */
    @Hot
    public void Allgather(
            @Nullable Object sendbuf,
            int sendoffset,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvoffset,
            int recvcount,
            Datatype recvtype)
            throws MPIException {
        move(
                Collective.ALLGATHER,
                sendbuf,
                sendoffset,
                sendcount,
                sendtype,
                recvbuf,
                recvoffset,
                recvcount,
                recvtype,
                0);
    }

    /** Gives each rank its block of every rank's buffer. */
    @Hot
    public void Alltoall(
            @Nullable Object sendbuf,
            int sendoffset,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvoffset,
            int recvcount,
            Datatype recvtype)
            throws MPIException {
        move(
                Collective.ALLTOALL,
                sendbuf,
                sendoffset,
                sendcount,
                sendtype,
                recvbuf,
                recvoffset,
                recvcount,
                recvtype,
                0);
    }

    /** Like {@link #Gather}, with a count and a displacement for each block. */
    public void Gatherv(
            @Nullable Object sendbuf,
            int sendoffset,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvoffset,
            int[] recvcounts,
            int[] rdispls,
            Datatype recvtype,
            int root)
            throws MPIException {
        moveListed(
                Collective.GATHERV,
                sendbuf,
                sendoffset,
                sendcount,
                sendtype,
                recvbuf,
                recvoffset,
                recvcounts,
                rdispls,
                recvtype,
                root);
    }

    /** Like {@link #Scatter}, with a count and a displacement for each block. */
    public void Scatterv(
            @Nullable Object sendbuf,
            int sendoffset,
            int[] sendcounts,
            int[] sdispls,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvoffset,
            int recvcount,
            Datatype recvtype,
            int root)
            throws MPIException {
        moveListed(
                Collective.SCATTERV,
                recvbuf,
                recvoffset,
                recvcount,
                recvtype,
                sendbuf,
                sendoffset,
                sendcounts,
                sdispls,
                sendtype,
                root);
    }

    /** Like {@link #Gatherv}, to every rank. */
    public void Allgatherv(
            @Nullable Object sendbuf,
            int sendoffset,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvoffset,
            int[] recvcounts,
            int[] rdispls,
            Datatype recvtype)
            throws MPIException {
        moveListed(
                Collective.ALLGATHERV,
                sendbuf,
                sendoffset,
                sendcount,
                sendtype,
                recvbuf,
                recvoffset,
                recvcounts,
                rdispls,
                recvtype,
                0);
    }

    /** Like {@link #Alltoall}, with a count and a displacement for each block. */
    public void Alltoallv(
            @Nullable Object sendbuf,
            int sendoffset,
            int[] sendcounts,
            int[] sdispls,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvoffset,
            int[] recvcounts,
            int[] rdispls,
            Datatype recvtype)
            throws MPIException {
        MpiRuntime runtime = Calls.enter();
        try {
            if (isSerial(recvtype)) {
                live().objectCollectives()
                        .allToAll(
                                Blocks.listed(sendbuf, sendoffset, sendcounts, sdispls, sendtype),
                                Blocks.listed(recvbuf, recvoffset, recvcounts, rdispls, recvtype));
            } else {
                live().collectives()
                        .allToAllv(
                                true,
                                Collective.ALLTOALLV,
                                at(sendbuf, sendoffset),
                                sendcounts,
                                sdispls,
                                Datatype.plainMapOf(sendtype),
                                at(recvbuf, recvoffset),
                                recvcounts,
                                rdispls,
                                Datatype.plainMapOf(recvtype));
            }
        } catch (MpiError e) {
            throw Calls.raise(e);
        } finally {
            runtime.exit();
        }
    }

    /** Combines the ranks' buffers, element by element, and gives the root the result. */
    @Hot
    public void Reduce(
            @Nullable Object sendbuf,
            int sendoffset,
            @Nullable Object recvbuf,
            int recvoffset,
            int count,
            Datatype datatype,
            Op op,
            int root)
            throws MPIException {
        reduce(Collective.REDUCE, sendbuf, sendoffset, recvbuf, recvoffset, count, datatype, op, root);
    }

    /** Like {@link #Reduce}, to every rank. */
    @Hot
    public void Allreduce(
            @Nullable Object sendbuf,
            int sendoffset,
            @Nullable Object recvbuf,
            int recvoffset,
            int count,
            Datatype datatype,
            Op op)
            throws MPIException {
        reduce(Collective.ALLREDUCE, sendbuf, sendoffset, recvbuf, recvoffset, count, datatype, op, 0);
    }

    /** Gives each rank the combination of its own buffer and those of the lower ranks. */
    public void Scan(
            @Nullable Object sendbuf,
            int sendoffset,
            @Nullable Object recvbuf,
            int recvoffset,
            int count,
            Datatype datatype,
            Op op)
            throws MPIException {
        reduce(Collective.SCAN, sendbuf, sendoffset, recvbuf, recvoffset, count, datatype, op, 0);
    }

    /** Reduces, and gives each rank so many elements of the result. */
    public void Reduce_scatter(
            @Nullable Object sendbuf,
            int sendoffset,
            @Nullable Object recvbuf,
            int recvoffset,
            int[] recvcounts,
            Datatype datatype,
            Op op)
            throws MPIException {
        MpiRuntime runtime = Calls.enter();
        try {
            CollectiveCalls calls = live().collectives();
            ReduceOp predefined;
            int[] starts = new int[Size() + 1];
            try {
                predefined = isSerial(datatype)
                        ? null
                        : Calls.given(op, "the operation").predefinedFor(Datatype.given(datatype).map);
                Datatype.checkLength(Calls.given(recvcounts, "the array of counts").length, Size(), "counts");
            } catch (MpiError e) {
                throw calls.refuse(e);
            }
            if (predefined != null) {
                calls.reduce(
                        true,
                        Collective.REDUCE_SCATTER,
                        at(sendbuf, sendoffset),
                        at(recvbuf, recvoffset),
                        0,
                        recvcounts,
                        datatype.map,
                        predefined,
                        0);
                return;
            }
            for (int rank = 0; rank < Size(); rank++) {
                starts[rank + 1] = starts[rank] + recvcounts[rank];
            }
            // A function gets whole operands. As large as the send buffer, this has room for any datatype.
            Object whole = sendbuf == null || !sendbuf.getClass().isArray()
                    ? sendbuf
                    : Array.newInstance(sendbuf.getClass().getComponentType(), Array.getLength(sendbuf));
            Allreduce(sendbuf, sendoffset, whole, sendoffset, starts[Size()], datatype, op);
            Scatterv(
                    whole,
                    sendoffset,
                    recvcounts,
                    starts,
                    datatype,
                    recvbuf,
                    recvoffset,
                    recvcounts[Rank()],
                    datatype,
                    0);
        } catch (MpiError e) {
            throw Calls.raise(e);
        } finally {
            runtime.exit();
        }
    }

    @Hot(apart = true)
    private void move(
            Collective kind,
            @Nullable Object sendbuf,
            int sendoffset,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvoffset,
            int recvcount,
            Datatype recvtype,
            int root) {
        MpiRuntime runtime = Calls.enter();
        try {
            CommHandle live = live();
            boolean isRoot = live.rank() == root;
            if (isSerial(kind == Collective.GATHER ? sendtype : recvtype)) {
                moveSerial(
                        kind, sendbuf, sendoffset, sendcount, sendtype, recvbuf, recvoffset, recvcount, recvtype, root);
                return;
            }
            live.collectives()
                    .move(
                            true,
                            kind,
                            kind == Collective.SCATTER && !isRoot ? null : at(sendbuf, sendoffset),
                            sendcount,
                            Datatype.plainMapOf(sendtype),
                            kind == Collective.GATHER && !isRoot ? null : at(recvbuf, recvoffset),
                            recvcount,
                            Datatype.plainMapOf(recvtype),
                            root);
        } catch (MpiError e) {
            throw Calls.raise(e);
        } finally {
            runtime.exit();
        }
    }

    @Cold
    private void moveSerial(
            Collective kind,
            @Nullable Object sendbuf,
            int sendoffset,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvoffset,
            int recvcount,
            Datatype recvtype,
            int root) {
        ObjectCollectives calls = live().objectCollectives();
        IntFunction<SerialBuffer> sent = Blocks.even(sendbuf, sendoffset, sendcount, sendtype);
        IntFunction<SerialBuffer> received = Blocks.even(recvbuf, recvoffset, recvcount, recvtype);
        switch (kind) {
            case BCAST -> calls.bcast(recvtype.serial(recvbuf, recvoffset, recvcount), root);
            case GATHER -> calls.gather(sent.apply(0), received, root);
            case ALLGATHER -> calls.gather(sent.apply(0), received, ObjectCollectives.ALL);
            case SCATTER -> calls.scatter(sent, received.apply(0), root);
            default -> calls.allToAll(sent, received);
        }
    }

    /** One block of this rank's, and the list of everyone's. */
    private void moveListed(
            Collective kind,
            @Nullable Object block,
            int offset,
            int count,
            Datatype type,
            @Nullable Object list,
            int listOffset,
            int[] counts,
            int[] displs,
            Datatype listType,
            int root) {
        MpiRuntime runtime = Calls.enter();
        try {
            if (!isSerial(type)) {
                boolean hasList = kind == Collective.ALLGATHERV || Rank() == root;
                live().collectives()
                        .moveListed(
                                true,
                                kind,
                                at(block, offset),
                                count,
                                Datatype.plainMapOf(type),
                                hasList ? at(list, listOffset) : null,
                                counts,
                                displs,
                                Datatype.plainMapOf(listType),
                                root);
                return;
            }
            SerialBuffer own = Blocks.even(block, offset, count, type).apply(0);
            IntFunction<SerialBuffer> blocks = Blocks.listed(list, listOffset, counts, displs, listType);
            if (kind == Collective.SCATTERV) {
                live().objectCollectives().scatter(blocks, own, root);
            } else {
                live().objectCollectives()
                        .gather(own, blocks, kind == Collective.ALLGATHERV ? ObjectCollectives.ALL : root);
            }
        } catch (MpiError e) {
            throw Calls.raise(e);
        } finally {
            runtime.exit();
        }
    }

    @Hot(apart = true)
    private void reduce(
            Collective kind,
            @Nullable Object sendbuf,
            int sendoffset,
            @Nullable Object recvbuf,
            int recvoffset,
            int count,
            Datatype datatype,
            Op op,
            int root) {
        MpiRuntime runtime = Calls.enter();
        try {
            CommHandle live = live();
            TypeMap map = Datatype.plainMapOf(datatype);
            ReduceOp predefined;
            try {
                predefined = map == null || op == null ? null : op.predefinedFor(map);
            } catch (MpiError e) {
                throw live.collectives().refuse(e);
            }
            Object result = kind == Collective.REDUCE && live.rank() != root ? null : recvbuf;
            if (map == null || predefined == null) {
                reduceByFunction(runtime, kind, sendbuf, sendoffset, result, recvoffset, count, datatype, op, root);
            } else {
                live.collectives()
                        .reduce(
                                true,
                                kind,
                                at(sendbuf, sendoffset),
                                at(result, recvoffset),
                                count,
                                null,
                                map,
                                predefined,
                                root);
            }
        } catch (MpiError e) {
            throw Calls.raise(e);
        } finally {
            runtime.exit();
        }
    }

    @Cold
    private void reduceByFunction(
            MpiRuntime runtime,
            Collective kind,
            @Nullable Object sendbuf,
            int sendoffset,
            @Nullable Object recvbuf,
            int recvoffset,
            int count,
            Datatype datatype,
            Op op,
            int root) {
        CollectiveCalls calls = live().collectives();
        ArrayFunction function;
        Op.Binding binding;
        try {
            function = Calls.given(op, "the operation").functionOn(Datatype.given(datatype), count);
            binding = isSerial(datatype) ? null : op.bind(runtime, datatype, count);
        } catch (MpiError e) {
            throw calls.refuse(e);
        }
        if (binding == null) {
            live().objectCollectives()
                    .reduce(
                            kind,
                            new ObjectArray(sendbuf, sendoffset, count, datatype.map),
                            new ObjectArray(recvbuf, recvoffset, count, datatype.map),
                            function,
                            root);
        } else {
            calls.reduce(
                    true,
                    kind,
                    at(sendbuf, sendoffset),
                    at(recvbuf, recvoffset),
                    Math.min(count, 1),
                    null,
                    binding.whole(),
                    binding.reduction(),
                    root);
        }
    }

    @Inline
    private static boolean isSerial(@Nullable Datatype type) {
        return type != null && type.plainMap == null;
    }

    /** Like {@link Calls#at}; a bad offset must not put the ranks out of step. */
    @Inline
    private @Nullable Object at(@Nullable Object buffer, int offset) {
        return offset == 0 ? buffer : tail(buffer, offset);
    }

    @Hot
    private @Nullable Object tail(@Nullable Object buffer, int offset) {
        try {
            return Calls.at(buffer, offset);
        } catch (MpiError e) {
            throw live().collectives().refuse(e);
        }
    }
}
