package io.verbena.runtime;

import io.verbena.platform.jit.Cold;
import io.verbena.runtime.comm.CommConstructor;
import io.verbena.runtime.comm.CommCore;
import io.verbena.runtime.comm.ErrorPolicy;
import io.verbena.runtime.comm.Groups;
import io.verbena.runtime.comm.IntercommConstructor;
import io.verbena.runtime.comm.InternalComm;
import io.verbena.runtime.comm.ProcessGroup;
import io.verbena.runtime.comm.ResourceSplit;
import io.verbena.runtime.datatype.TypeMap;
import io.verbena.runtime.dynamic.SpawnCommand;
import io.verbena.runtime.error.ErrorClass;
import io.verbena.runtime.error.MpiError;
import io.verbena.runtime.io.OpenFile;
import io.verbena.runtime.object.ObjectMessages;
import io.verbena.runtime.osc.Window;
import io.verbena.runtime.p2p.BufferedSends;
import io.verbena.runtime.p2p.PointToPoint;
import io.verbena.runtime.persistent.PersistentOperation;
import io.verbena.runtime.topo.CartTopology;
import io.verbena.runtime.topo.DistGraphTopology;
import io.verbena.runtime.topo.Embedding;
import io.verbena.runtime.topo.VirtualTopology;
import io.verbena.runtime.value.ValueMessages;
import io.verbena.spi.progress.Operation;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A communicator, as an API holds it. The calls that make another are collective, and return null to a process that they
 * leave out.
 */
public final class CommHandle {
    /** A field, since every send and receive needs it. */
    public final PointToPoint messages;

    private final MpiRuntime runtime;
    private final CommCore comm;
    private final @Nullable VirtualTopology topology;

    /** That of its session, or else of the process. The communicators that are made from it have the same. */
    private final BufferedSends outerAccount;

    private @Nullable CollectiveCalls collectives;
    private @Nullable ObjectMessages objects;

    CommHandle(MpiRuntime runtime, CommCore comm, @Nullable VirtualTopology topology) {
        this(runtime, comm, topology, runtime.bufferedSends);
    }

    CommHandle(MpiRuntime runtime, CommCore comm, @Nullable VirtualTopology topology, BufferedSends outerAccount) {
        this.runtime = runtime;
        this.outerAccount = outerAccount;
        this.comm = comm;
        this.topology = topology;
        messages = new PointToPoint(comm, runtime.requests, outerAccount);
        if (runtime.events != null) {
            runtime.events.noteCommunicator(EventKind.COMM_CREATED, comm);
        }
    }

    public CollectiveCalls collectives() {
        CollectiveCalls made = collectives;
        return made != null ? made : openCollectives();
    }

    @Cold
    private CollectiveCalls openCollectives() {
        collectives = new CollectiveCalls(comm, topology);
        return collectives;
    }

    /** Collective. Makes a persistent operation of one call that does not block, which the function must make. */
    public PersistentOperation prepareCollective(Function<CollectiveCalls, @Nullable Operation> call) {
        return (PersistentOperation)
                Objects.requireNonNull(call.apply(PersistentCollectives.of(runtime.persistent(), comm, topology)));
    }

    /** Prepares a partitioned send or receive. The count is that of one partition. */
    public PersistentOperation preparePartitioned(
            boolean sending, @Nullable Object buffer, int partitions, long count, TypeMap type, int rank, int tag) {
        return runtime.partitioned().prepare(sending, comm, buffer, partitions, count, type, rank, tag);
    }

    public ObjectMessages objectMessages() {
        if (objects == null) {
            objects = new ObjectMessages(comm, messages, runtime.requests, runtime.eagerSends(), runtime.objectCodec());
        }
        return objects;
    }

    /** The sends and receives of values that say what they are. Make one for the life of the handle. */
    public ValueMessages newValueMessages() {
        return new ValueMessages(comm, CommCore.VALUES, runtime.requests, messages);
    }

    /** The collectives of such values. Make one for the life of the handle. */
    public ValueCollectives newValueCollectives() {
        return new ValueCollectives(
                comm,
                new ValueMessages(comm, CommCore.COLLECTIVE_VALUES, runtime.requests, messages),
                collectives(),
                topology);
    }

    public FaultCalls faults() {
        return new FaultCalls(runtime, comm);
    }

    public ObjectCollectives objectCollectives() {
        return new ObjectCollectives(this, runtime.objectCodec());
    }

    public int rank() {
        return comm.rank();
    }

    public int size() {
        return comm.size();
    }

    public boolean isInter() {
        return comm.isInter();
    }

    public ProcessGroup group() {
        return comm.local().group();
    }

    /** The group that messages go to. */
    public ProcessGroup remoteGroup() {
        return comm.remote().group();
    }

    public @Nullable VirtualTopology topology() {
        return topology;
    }

    /** Returns {@code MPI_IDENT}, {@code MPI_CONGRUENT}, {@code MPI_SIMILAR} or {@code MPI_UNEQUAL}. */
    public int compare(CommHandle other) {
        return Groups.compare(comm, other.comm).code();
    }

    /** Names it in reports. */
    public void setName(String name) {
        comm.setName(name);
    }

    /** Says whether its errors end the job, as they do at first. If not, the job can outlive the loss of a member. */
    public void setErrorsFatal(boolean fatal) {
        comm.setErrorPolicy(fatal ? ErrorPolicy.FATAL : ErrorPolicy.RETURN);
    }

    /** Fails, in this process, every receive on it that has not matched, and all later operations. */
    public void revoke() {
        comm.revoke();
    }

    public void free() {
        if (runtime.events != null) {
            runtime.events.noteCommunicator(EventKind.COMM_FREED, comm);
        }
        comm.free();
    }

    /** Checks the arguments of a constructor and calls it, so that one which is refused cannot put the ranks out of step. */
    public <T extends @Nullable Object> T collectively(Function<CommHandle, T> constructor) {
        int callsBefore = comm.collectiveCalls();
        try {
            return constructor.apply(this);
        } catch (MpiError e) {
            throw comm.collectiveCalls() == callsBefore ? comm.collectives().refuse(e) : e;
        }
    }

    public CommHandle duplicate() {
        return new CommHandle(runtime, constructor().duplicate(), topology, outerAccount);
    }

    /** The duplicate is passed on when the operation is concluded. */
    public Operation startDuplicate(Consumer<CommHandle> whenMade) {
        return constructor()
                .startDuplicate(made -> whenMade.accept(new CommHandle(runtime, made, topology, outerAccount)));
    }

    public @Nullable CommHandle split(int color, int key) {
        return handleOf(constructor().split(color, key), null);
    }

    public CommHandle splitByHost(int key) {
        return handleOf(constructor().splitByHost(key));
    }

    /**
     * Splits by the hardware resource or the process set that the hints name; unguided, by the largest resource that
     * divides the members.
     *
     * @param hints to which the resource of an unguided split is added
     */
    public @Nullable CommHandle splitByResource(ResourceSplit.Guide guide, int key, Map<String, String> hints) {
        return handleOf(new ResourceSplit(comm).split(guide, key, hints), null);
    }

    public @Nullable CommHandle create(ProcessGroup group) {
        return handleOf(constructor().create(group), null);
    }

    /** Collective over the group only. */
    public @Nullable CommHandle createGroup(ProcessGroup group, int tag) {
        messages.checkTag(tag);
        return handleOf(constructor().createGroup(group, tag), null);
    }

    public CommHandle merge(boolean high) {
        return handleOf(constructor().merge(high));
    }

    /** Joins this side to another. Only the leader asks for the communicator on which it reaches the other leader. */
    public CommHandle createIntercomm(int leader, Supplier<CommHandle> peers, int remoteLeader, int tag) {
        if (isInter()) {
            throw new MpiError(ErrorClass.COMM, "each side must be an intracommunicator");
        }
        Groups.checkRank(group(), leader);
        return handleOf(IntercommConstructor.join(
                comm, leader, own -> peers.get().messages.swap(remoteLeader, tag, own)));
    }

    /** Gives the first {@code nodes} ranks a node each; with {@code reorder}, not necessarily the one with their number. */
    public @Nullable CommHandle withTopology(VirtualTopology shape, int nodes, boolean reorder) {
        Embedding embedding = Embedding.of(comm, shape, nodes, reorder);
        return handleOf(embedding.communicator(), embedding.topology());
    }

    /** Brings the edges of a distributed graph that any process describes to the two that they join. */
    public DistGraphTopology distribute(int[] sources, int[] degrees, int[] destinations, int @Nullable [] weights) {
        return DistGraphTopology.distribute(comm, sources, degrees, destinations, weights);
    }

    /** The part of a grid that holds this rank, and spans the dimensions that remain. */
    public @Nullable CommHandle sub(CartTopology grid, boolean[] remain) {
        CartTopology slice = grid.slice(remain);
        return handleOf(constructor().split(grid.sliceOrigin(rank(), remain), rank()), slice);
    }

    /** Only the root reads the port. */
    public CommHandle accept(int root, @Nullable String port) {
        return handleOf(runtime.dynamic().accept(comm, root, port));
    }

    /** Only the root reads the port and the hints. */
    public CommHandle connect(int root, @Nullable String port, Supplier<Map<String, String>> hints) {
        return handleOf(runtime.dynamic().connect(comm, root, port, hints));
    }

    /** Only the root asks for the commands. Returns null for programs that do not use MPI. */
    public @Nullable CommHandle spawn(int root, Supplier<List<SpawnCommand>> commands) {
        return handleOf(runtime.dynamic().spawn(comm, root, commands), null);
    }

    /**
     * Makes a window, on every rank or on none. See {@link Window#Window}.
     *
     * @param hints checks the API's own arguments and returns the hints
     */
    public Window createWindow(
            Window.Flavor flavor, @Nullable Object base, long size, int dispUnit, Supplier<Map<String, String>> hints) {
        return InternalComm.withDuplicateOf(
                comm, own -> new Window(runtime.windows(), own, flavor, base, size, dispUnit, own.getTogether(hints)));
    }

    /** Opens a file, on every rank or on none, with {@code hints} as for a window. */
    public OpenFile openFile(String name, int mode, Supplier<Map<String, String>> hints) {
        return InternalComm.withDuplicateOf(
                comm, own -> new OpenFile(runtime.files(), own, name, mode, own.getTogether(hints)));
    }

    private CommConstructor constructor() {
        return new CommConstructor(comm);
    }

    private CommHandle handleOf(CommCore made) {
        return new CommHandle(runtime, made, null, outerAccount);
    }

    private @Nullable CommHandle handleOf(@Nullable CommCore made, @Nullable VirtualTopology shape) {
        return made == null ? null : new CommHandle(runtime, made, shape, outerAccount);
    }
}
