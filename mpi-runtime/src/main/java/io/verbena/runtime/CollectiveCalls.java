package io.verbena.runtime;

import io.verbena.platform.jit.Cold;
import io.verbena.platform.jit.Inline;
import io.verbena.runtime.buffer.Access;
import io.verbena.runtime.coll.Call;
import io.verbena.runtime.coll.Collective;
import io.verbena.runtime.coll.Collectives;
import io.verbena.runtime.coll.Neighbors;
import io.verbena.runtime.coll.Operand;
import io.verbena.runtime.comm.CommCore;
import io.verbena.runtime.datatype.TypeMap;
import io.verbena.runtime.error.ErrorClass;
import io.verbena.runtime.error.MpiError;
import io.verbena.runtime.op.ReduceOp;
import io.verbena.runtime.topo.CartTopology;
import io.verbena.runtime.topo.VirtualTopology;
import io.verbena.spi.progress.Operation;
import java.lang.reflect.Array;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The application's collectives on one communicator. Only the arguments that matter on this rank are looked at, so a
 * datatype may be null where the application's is unusable. A call that does not block returns its operation, and one that
 * does, null. Counts and displacements come in an {@code int[]} or a {@code long[]}.
 */
public sealed class CollectiveCalls permits PersistentCollectives {
    /** Stands for the buffer that a call in place leaves out. */
    public static final Object IN_PLACE = Collectives.IN_PLACE;

    private final CommCore comm;
    private final Collectives collectives;
    private final @Nullable VirtualTopology topology;
    private @Nullable Neighbors neighbors;

    CollectiveCalls(CommCore comm, @Nullable VirtualTopology topology) {
        this.comm = comm;
        this.collectives = comm.collectives();
        this.topology = topology;
    }

    void prepare() {
        collectives.prepare();
    }

    /** Notes that the API has itself refused a call for an error, and returns that. */
    public MpiError refuse(MpiError error) {
        return collectives.refuse(error);
    }

    /** The barrier, and the calls that move blocks of one size. A broadcast has only a receive buffer. */
    @Inline
    public @Nullable Operation move(
            boolean blocking,
            Collective kind,
            @Nullable Object sendbuf,
            long sendcount,
            @Nullable TypeMap sendtype,
            @Nullable Object recvbuf,
            long recvcount,
            @Nullable TypeMap recvtype,
            int root) {
        return blocking
                        && kind.mayBeShort()
                        && collectives.tryShort(
                                kind,
                                sendbuf,
                                blockBytes(sendtype, sendcount),
                                sendtype == null ? 0 : sendtype.primitives(),
                                recvbuf,
                                blockBytes(recvtype, recvcount),
                                recvtype == null ? 0 : recvtype.primitives(),
                                root,
                                TypeMap.BYTE,
                                null)
                ? null
                : planMove(blocking, kind, sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype, root);
    }

    @Inline
    private static long blockBytes(@Nullable TypeMap type, long count) {
        return type == null || !type.isPlain() ? -1 : type.plainBytes(count);
    }

    @Cold
    private @Nullable Operation planMove(
            boolean blocking,
            Collective kind,
            @Nullable Object sendbuf,
            long sendcount,
            @Nullable TypeMap sendtype,
            @Nullable Object recvbuf,
            long recvcount,
            @Nullable TypeMap recvtype,
            int root) {
        Call call = collectives.newCall(kind);
        try {
            switch (kind) {
                case BARRIER -> {}
                case BCAST -> {
                    boolean isRoot = setRoot(call, root);
                    if (isRoot || root >= 0) {
                        call.receive()
                                .even(recvbuf, isRoot ? Access.READ : Access.WRITE, 1, recvcount, usable(recvtype));
                    }
                }
                case GATHER -> {
                    if (setRoot(call, root)) {
                        call.receive().even(recvbuf, Access.WRITE, partners(), recvcount, usable(recvtype));
                    }
                    ownBlock(call, isInPlace(sendbuf) && !isOwn(root) ? recvbuf : sendbuf, sendcount, sendtype);
                }
                case SCATTER -> {
                    if (setRoot(call, root)) {
                        call.send().even(sendbuf, Access.READ, partners(), sendcount, usable(sendtype));
                    }
                    ownBlock(call, isInPlace(recvbuf) && !isOwn(root) ? sendbuf : recvbuf, recvcount, recvtype);
                }
                case ALLGATHER, NEIGHBOR_ALLGATHER -> {
                    call.receive().even(recvbuf, Access.WRITE, sources(call), recvcount, usable(recvtype));
                    ownBlock(call, sendbuf, sendcount, sendtype);
                }
                default -> {
                    call.receive().even(recvbuf, Access.WRITE, sources(call), recvcount, usable(recvtype));
                    call.send().even(sendbuf, Access.READ, destinations(call), sendcount, usable(sendtype));
                }
            }
        } catch (MpiError e) {
            throw refuse(e);
        }
        return finish(blocking, call);
    }

    /** The v-forms of gather, scatter and allgather: one block of this rank's, and the list of everyone's. */
    public @Nullable Operation moveListed(
            boolean blocking,
            Collective kind,
            @Nullable Object block,
            long count,
            @Nullable TypeMap blockType,
            @Nullable Object list,
            @Nullable Object counts,
            @Nullable Object displs,
            @Nullable TypeMap listType,
            int root) {
        Call call = collectives.newCall(kind);
        try {
            if (kind == Collective.SCATTERV) {
                if (setRoot(call, root)) {
                    list(call.send(), list, Access.READ, partners(), counts, displs, listType);
                }
            } else if (kind != Collective.GATHERV || setRoot(call, root)) {
                list(call.receive(), list, Access.WRITE, sources(call), counts, displs, listType);
            }
            ownBlock(call, block, count, blockType);
        } catch (MpiError e) {
            throw refuse(e);
        }
        return finish(blocking, call);
    }

    /** The v-form of an all-to-all, among all ranks or among neighbours. */
    public @Nullable Operation allToAllv(
            boolean blocking,
            Collective kind,
            @Nullable Object sendbuf,
            @Nullable Object sendcounts,
            @Nullable Object sdispls,
            @Nullable TypeMap sendtype,
            @Nullable Object recvbuf,
            @Nullable Object recvcounts,
            @Nullable Object rdispls,
            @Nullable TypeMap recvtype) {
        Call call = collectives.newCall(kind);
        try {
            list(call.receive(), recvbuf, Access.WRITE, sources(call), recvcounts, rdispls, recvtype);
            list(call.send(), sendbuf, Access.READ, destinations(call), sendcounts, sdispls, sendtype);
        } catch (MpiError e) {
            throw refuse(e);
        }
        return finish(blocking, call);
    }

    /** The w-form, with the API's own datatypes and what converts them. */
    public <T> @Nullable Operation allToAllw(
            boolean blocking,
            Collective kind,
            @Nullable Object sendbuf,
            @Nullable Object sendcounts,
            @Nullable Object sdispls,
            T[] sendtypes,
            @Nullable Object recvbuf,
            @Nullable Object recvcounts,
            @Nullable Object rdispls,
            T[] recvtypes,
            Function<T, TypeMap> mapOf) {
        Call call = collectives.newCall(kind);
        try {
            listTyped(call.receive(), recvbuf, Access.WRITE, sources(call), recvcounts, rdispls, recvtypes, mapOf);
            listTyped(call.send(), sendbuf, Access.READ, destinations(call), sendcounts, sdispls, sendtypes, mapOf);
        } catch (MpiError e) {
            throw refuse(e);
        }
        return finish(blocking, call);
    }

    /**
     * Every reduction. The operation has been checked against the type.
     *
     * @param counts of a reduce-scatter's blocks, if they differ
     */
    @Inline
    public @Nullable Operation reduce(
            boolean blocking,
            Collective kind,
            @Nullable Object sendbuf,
            @Nullable Object recvbuf,
            long count,
            @Nullable Object counts,
            TypeMap type,
            ReduceOp op,
            int root) {
        long bytes = type.plainBytes(count);
        int held = type.primitives();
        return blocking
                        && bytes > 0
                        && kind.mayBeShort()
                        && collectives.tryShort(kind, sendbuf, bytes, held, recvbuf, bytes, held, root, type, op)
                ? null
                : planReduce(blocking, kind, sendbuf, recvbuf, count, counts, type, op, root);
    }

    @Cold
    private @Nullable Operation planReduce(
            boolean blocking,
            Collective kind,
            @Nullable Object sendbuf,
            @Nullable Object recvbuf,
            long count,
            @Nullable Object counts,
            TypeMap type,
            ReduceOp op,
            int root) {
        Call call = collectives.newCall(kind);
        call.schedule().setReduction(op, type);
        boolean inPlace = isInPlace(sendbuf);
        Object source = inPlace ? recvbuf : sendbuf;
        try {
            if (inPlace && kind != Collective.REDUCE) {
                checkInPlace();
            }
            switch (kind) {
                case REDUCE_SCATTER -> {
                    Object sizes = checkLength(counts, comm.size(), "counts");
                    call.send().consecutive(source, Access.READ, comm.size(), sizes, type);
                    call.receive().even(recvbuf, Access.WRITE, 1, Operand.entry(sizes, comm.rank()), type);
                }
                case REDUCE_SCATTER_BLOCK -> {
                    call.send().even(source, Access.READ, comm.size(), count, type);
                    call.receive().even(recvbuf, Access.WRITE, 1, count, type);
                }
                default -> {
                    boolean receives = kind == Collective.REDUCE
                            ? setRoot(call, root)
                            : inPlace || kind != Collective.EXSCAN || comm.rank() > 0;
                    if (inPlace && receives && root >= 0) {
                        call.sendFromBlock(0);
                    } else if (root >= 0) {
                        call.send().even(source, Access.READ, 1, count, type);
                    }
                    if (receives) {
                        call.receive().even(recvbuf, Access.WRITE, 1, count, type);
                    }
                }
            }
        } catch (MpiError e) {
            throw refuse(e);
        }
        return finish(blocking, call);
    }

    /** Combines one buffer into another, with no other process. */
    public void reduceLocal(@Nullable Object in, @Nullable Object inOut, long count, TypeMap type, ReduceOp op) {
        if (collectives.tryReduceLocally(in, inOut, count, type, op)) {
            return;
        }
        Call call = collectives.newCall(Collective.REDUCE);
        call.schedule().setReduction(op, type);
        call.send().even(in, Access.READ, 1, count, type);
        call.receive().even(inOut, Access.READ_WRITE, 1, count, type);
        call.reduceLocally();
    }

    private @Nullable Operation finish(boolean blocking, Call call) {
        if (!blocking) {
            return start(call);
        }
        collectives.run(call);
        return null;
    }

    Operation start(Call call) {
        return collectives.start(call);
    }

    /** Returns whether this rank is the root. On an intercommunicator, only ranks that face the root pass one that is not negative. */
    private boolean setRoot(Call call, int root) {
        boolean inter = comm.isInter();
        if ((root < 0 || root >= partners()) && !(inter && (root == Call.ROOT || root == Call.PROC_NULL))) {
            throw new MpiError(
                    ErrorClass.ROOT,
                    "root " + root + " is not in 0.." + (partners() - 1)
                            + (inter ? ", and not MPI.ROOT or MPI.PROC_NULL" : ""));
        }
        call.setRoot(root);
        return root == Call.ROOT || isOwn(root);
    }

    /** Describes what this rank gives to a gather or an allgather, or gets from a scatter. */
    private void ownBlock(Call call, @Nullable Object buffer, long count, @Nullable TypeMap type) {
        boolean gets = call.kind() == Collective.SCATTER || call.kind() == Collective.SCATTERV;
        if (call.root() < 0) {
            return;
        }
        if (!isInPlace(buffer)) {
            (gets ? call.receive() : call.send())
                    .even(buffer, gets ? Access.WRITE : Access.READ, 1, count, usable(type));
            return;
        }
        if (call.kind() == Collective.ALLGATHER || call.kind() == Collective.ALLGATHERV) {
            checkInPlace();
        } else if (!isOwn(call.root())) {
            throw new MpiError(
                    ErrorClass.ARG,
                    "only the root may call the form with one buffer and arrays of counts; the others call the one with a single count");
        }
        if (gets) {
            call.receiveInBlock(comm.rank());
        } else {
            call.sendFromBlock(comm.rank());
        }
    }

    private boolean isOwn(int root) {
        return !comm.isInter() && root == comm.rank();
    }

    private int partners() {
        return comm.remote().group().size();
    }

    private int sources(Call call) {
        return isAmongNeighbors(call) ? neighbors(call).sources().length : partners();
    }

    private int destinations(Call call) {
        return isAmongNeighbors(call) ? neighbors(call).destinations().length : partners();
    }

    private static boolean isAmongNeighbors(Call call) {
        return call.kind() == Collective.NEIGHBOR_ALLGATHER || call.kind() == Collective.NEIGHBOR_ALLTOALL;
    }

    private Neighbors neighbors(Call call) {
        if (neighbors == null) {
            if (topology == null) {
                throw new MpiError(ErrorClass.TOPOLOGY, "the communicator has no topology, and so no neighbours");
            }
            neighbors = new Neighbors(
                    topology.sources(comm.rank()),
                    topology.destinations(comm.rank()),
                    topology instanceof CartTopology);
        }
        call.setNeighbors(neighbors);
        return neighbors;
    }

    @SuppressWarnings("ReferenceEquality")
    private static boolean isInPlace(@Nullable Object buffer) {
        return buffer == IN_PLACE;
    }

    private void checkInPlace() {
        if (comm.isInter()) {
            throw new MpiError(ErrorClass.ARG, "an intercommunicator has no calls in place; pass two buffers");
        }
    }

    private static TypeMap usable(@Nullable TypeMap type) {
        if (type == null) {
            throw new MpiError(
                    ErrorClass.TYPE,
                    "a datatype is null, has been freed, or is not committed; call its commit() first");
        }
        return type;
    }

    private static void list(
            Operand operand,
            @Nullable Object buffer,
            Access access,
            int blocks,
            @Nullable Object counts,
            @Nullable Object displs,
            @Nullable TypeMap given) {
        TypeMap type = usable(given);
        Object sizes = checkLength(counts, blocks, "counts");
        Object starts = checkLength(displs, blocks, "displacements");
        operand.listed(buffer, access);
        for (int i = 0; i < blocks; i++) {
            operand.addBlock(Operand.product(Operand.entry(starts, i), type.extent()), Operand.entry(sizes, i), type);
        }
    }

    private static <T> void listTyped(
            Operand operand,
            @Nullable Object buffer,
            Access access,
            int blocks,
            @Nullable Object counts,
            @Nullable Object displs,
            T[] types,
            Function<T, TypeMap> mapOf) {
        Object sizes = checkLength(counts, blocks, "counts");
        Object starts = checkLength(displs, blocks, "displacements");
        checkLength(types, blocks, "datatypes");
        operand.listed(buffer, access);
        for (int i = 0; i < blocks; i++) {
            operand.addBlock(Operand.entry(starts, i), Operand.entry(sizes, i), mapOf.apply(types[i]));
        }
    }

    private static <A> A checkLength(@Nullable A array, int blocks, String what) {
        if (array == null) {
            throw new MpiError(ErrorClass.ARG, "this rank needs an array of " + what + ", and passed none");
        }
        int length = array instanceof int[] ints ? ints.length : Array.getLength(array);
        if (length < blocks) {
            throw new MpiError(ErrorClass.ARG, "there are " + length + " " + what + " for " + blocks + " blocks");
        }
        return array;
    }
}
