package mpi;

import static io.verbena.runtime.CollectiveCalls.IN_PLACE;
import static io.verbena.runtime.coll.Collective.EXSCAN;
import static io.verbena.runtime.coll.Collective.SCAN;

import io.verbena.runtime.comm.ResourceSplit;
import io.verbena.runtime.error.ErrorClass;
import io.verbena.runtime.error.MpiError;
import io.verbena.runtime.topo.CartTopology;
import io.verbena.runtime.topo.DistGraphTopology;
import io.verbena.runtime.topo.GraphTopology;
import java.nio.Buffer;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A communicator within one group. Where a call makes a communicator that leaves this process out, the handle that it
 * returns {@linkplain #isNull() is null}.
 *
 * <p>A topology made with {@code reorder} may give a process another rank. It then plays the node with that number.
 */
public class Intracomm extends Comm {
    Intracomm() {}

    @Override
    public Intracomm clone() {
        return (Intracomm) super.clone();
    }

    @Override
    public Intracomm dup() throws MPIException {
        return (Intracomm) super.dup();
    }

    @Override
    public Intracomm dupWithInfo(Info info) throws MPIException {
        return (Intracomm) super.dupWithInfo(info);
    }

    @Override
    public Intracomm shrink() throws MPIException {
        return (Intracomm) super.shrink();
    }

    @Override
    public Intracomm iShrink() throws MPIException {
        return (Intracomm) super.iShrink();
    }

    @Override
    public Intracomm iDup() throws MPIException {
        return (Intracomm) super.iDup();
    }

    @Override
    public Intracomm iDupWithInfo(Info info) throws MPIException {
        return (Intracomm) super.iDupWithInfo(info);
    }

    @Override
    Intracomm blank() {
        return new Intracomm();
    }

    /** Makes a communicator for each colour, ranked by key and then by old rank. {@code MPI.UNDEFINED} joins none. */
    public final Intracomm split(int colour, int key) throws MPIException {
        return construct(new Intracomm(), live -> live.split(colour, key));
    }

    /**
     * Like {@link #split}, with a communicator for each host if the type is {@link #TYPE_SHARED}, and for each piece of hardware or
     * process set with {@code MPI.COMM_TYPE_HW_GUIDED}, {@code MPI.COMM_TYPE_HW_UNGUIDED} and {@code MPI.COMM_TYPE_RESOURCE_GUIDED}.
     * The handle is null for a process that is not within one such resource, and if the hints name none that is known. After an
     * unguided split, the new communicator's hint {@code mpi_hw_resource_type} names the kind of hardware.
     */
    public final Intracomm splitType(int splitType, int key, Info info) throws MPIException {
        if (splitType == MPI.UNDEFINED) {
            return split(MPI.UNDEFINED, key);
        }
        Intracomm part = new Intracomm();
        return construct(part, live -> {
            Map<String, String> given = Info.hintsOf(info);
            part.hints = given;
            return switch (splitType) {
                case TYPE_SHARED -> live.splitByHost(key);
                case MPI.COMM_TYPE_HW_GUIDED -> live.splitByResource(ResourceSplit.Guide.HARDWARE, key, given);
                case MPI.COMM_TYPE_RESOURCE_GUIDED -> live.splitByResource(ResourceSplit.Guide.RESOURCE, key, given);
                case MPI.COMM_TYPE_HW_UNGUIDED -> live.splitByResource(ResourceSplit.Guide.NONE, key, given);
                default ->
                    throw new MpiError(
                            ErrorClass.ARG,
                            "the type is " + splitType
                                    + ", not Comm.TYPE_SHARED, one of MPI.COMM_TYPE_... or MPI.UNDEFINED");
            };
        });
    }

    /** Makes a communicator of a group of members. All members call it; those in disjoint groups get one each. */
    public final Intracomm create(Group group) throws MPIException {
        return construct(new Intracomm(), live -> live.create(Group.membersOf(group)));
    }

    /** Like {@link #create}, but only the group's members call it. The tag tells concurrent calls apart. */
    public final Intracomm createGroup(Group group, int tag) throws MPIException {
        return call(live -> child(new Intracomm(), live.createGroup(Group.membersOf(group), tag)));
    }

    /** Makes a grid with these numbers of processes along its axes, each of which wraps round if it is periodic. */
    public final CartComm createCart(int[] dims, boolean[] periods, boolean reorder) throws MPIException {
        return construct(new CartComm(), live -> {
            CartTopology grid = grid(dims, periods);
            return live.withTopology(grid, grid.size(), reorder);
        });
    }

    /**
     * Makes a graph that every member describes whole.
     *
     * @param index for each node, where its neighbours end in {@code edges}
     */
    public final GraphComm createGraph(int[] index, int[] edges, boolean reorder) throws MPIException {
        return construct(new GraphComm(), live -> {
            GraphTopology graph = graph(index, edges);
            return live.withTopology(graph, graph.size(), reorder);
        });
    }

    /**
     * Makes a weighted graph from edges that any member may describe.
     *
     * @param degrees how many of the {@code destinations} and {@code weights}, in turn, belong to each source
     */
    public final GraphComm createDistGraph(
            int[] sources, int[] degrees, int[] destinations, int @Nullable [] weights, Info info, boolean reorder)
            throws MPIException {
        GraphComm graph = new GraphComm();
        return construct(graph, live -> {
            graph.hints = Info.hintsOf(info);
            DistGraphTopology own = live.distribute(
                    Arguments.given(sources, "the array of sources"),
                    Arguments.given(degrees, "the array of degrees"),
                    Arguments.given(destinations, "the array of destinations"),
                    weights);
            return live.withTopology(own, live.size(), reorder);
        });
    }

    /** Like the other {@code createDistGraph}, without weights. */
    public final GraphComm createDistGraph(int[] sources, int[] degrees, int[] destinations, Info info, boolean reorder)
            throws MPIException {
        return createDistGraph(sources, degrees, destinations, null, info, reorder);
    }

    /** Makes a weighted graph of which each member describes the edges into and out of its own node. */
    public final GraphComm createDistGraphAdjacent(
            int[] sources,
            int @Nullable [] sourceWeights,
            int[] destinations,
            int @Nullable [] destWeights,
            Info info,
            boolean reorder)
            throws MPIException {
        GraphComm graph = new GraphComm();
        return construct(graph, live -> {
            graph.hints = Info.hintsOf(info);
            DistGraphTopology own = DistGraphTopology.adjacent(
                    live.group(),
                    Arguments.given(sources, "the array of sources"),
                    sourceWeights,
                    Arguments.given(destinations, "the array of destinations"),
                    destWeights);
            return live.withTopology(own, live.size(), reorder);
        });
    }

    /** Like the other {@code createDistGraphAdjacent}, without weights. */
    public final GraphComm createDistGraphAdjacent(int[] sources, int[] destinations, Info info, boolean reorder)
            throws MPIException {
        return createDistGraphAdjacent(sources, null, destinations, null, info, reorder);
    }

    /**
     * Collective: starts a job of MPI processes, and returns once they have called Init. Only the root's command,
     * arguments, count and hints are read. A {@code java} command with no class path gets the caller's.
     *
     * @param argv the command's arguments, or null for none
     * @param info may hold {@code host}, {@code hostfile}, {@code map_by}, {@code bind_to}, {@code wdir}, {@code path} and
     *     {@code env}
     * @param errcodes null, or filled with a code for each new process
     * @return the intercommunicator whose other side the new processes get from {@link Intercomm#getParent()}
     */
    public final Intercomm spawn(
            String command, String @Nullable [] argv, int maxprocs, Info info, int root, int @Nullable [] errcodes)
            throws MPIException {
        return Spawns.spawn(
                this,
                new String[] {command},
                argv == null ? null : new String[][] {argv},
                new int[] {maxprocs},
                new Info[] {info},
                root,
                errcodes);
    }

    /** Like {@link #spawn}, for several programs that form one {@code COMM_WORLD} and are ranked in this order. */
    public final Intercomm spawnMultiple(
            String[] commands,
            String @Nullable [][] argv,
            int[] maxprocs,
            Info[] info,
            int root,
            int @Nullable [] errcodes)
            throws MPIException {
        return Spawns.spawn(this, commands, argv, maxprocs, info, root, errcodes);
    }

    /** Opens a port at which this process can {@link #accept}, and returns its name. Whoever has the name can connect. */
    public static String openPort() throws MPIException {
        return openPort(MPI.INFO_NULL);
    }

    /** Like {@link #openPort()}. The hints {@code ip_address} and {@code ip_port} say where to listen. */
    public static String openPort(Info info) throws MPIException {
        return Calls.call(runtime -> runtime.dynamic().openPort(Info.hintsOf(info)));
    }

    /** Closes a port of this process. Those who wait at it get an error, and those who were accepted stay connected. */
    public static void closePort(String name) throws MPIException {
        Calls.run(runtime -> runtime.dynamic().closePort(name));
    }

    /** Collective: waits for a group to {@link #connect} to a port that the root has opened. Only the root reads the name. */
    public final Intercomm accept(@Nullable String port, int root) throws MPIException {
        return construct(new Intercomm(), live -> live.accept(root, port));
    }

    /** Like {@link #accept(String, int)}. No hint has an effect. */
    public final Intercomm accept(@Nullable String port, Info info, int root) throws MPIException {
        return accept(port, root);
    }

    /** Collective: waits until the owner of a port has accepted this group. Only the root reads the name. */
    public final Intercomm connect(@Nullable String port, int root) throws MPIException {
        return connect(port, MPI.INFO_NULL, root);
    }

    /** Like {@link #connect(String, int)}. The hint {@code timeout} gives the seconds after which it fails. */
    public final Intercomm connect(@Nullable String port, Info info, int root) throws MPIException {
        return construct(new Intercomm(), live -> live.connect(root, port, () -> Info.hintsOf(info)));
    }

    /** Lets the processes of this mpirun find a port by {@link #lookupName(String)}. The name must be free. */
    public static void publishName(String service, String port) throws MPIException {
        publishName(service, MPI.INFO_NULL, port);
    }

    /** Like {@link #publishName(String, String)}. With {@code ompi_global_scope} true, all of this user's jobs find it. */
    public static void publishName(String service, Info info, String port) throws MPIException {
        Calls.run(runtime -> runtime.dynamic()
                .names()
                .publish(
                        Arguments.given(service, "the service name"),
                        Arguments.given(port, "the port name"),
                        Info.hintsOf(info)));
    }

    /** Withdraws a name that stands for this port. */
    public static void unpublishName(String service, String port) throws MPIException {
        Calls.run(runtime -> runtime.dynamic()
                .names()
                .unpublish(Arguments.given(service, "the service name"), Arguments.given(port, "the port name")));
    }

    /** Like {@link #unpublishName(String, String)}. No hint has an effect. */
    public static void unpublishName(String service, Info info, String port) throws MPIException {
        unpublishName(service, port);
    }

    /** Returns the port that a name stands for, in this mpirun or else globally. It does not wait for the name to appear. */
    public static String lookupName(String service) throws MPIException {
        return lookupName(service, MPI.INFO_NULL);
    }

    /** Like {@link #lookupName(String)}. With {@code ompi_global_scope} true, it looks at global names only. */
    public static String lookupName(String service, Info info) throws MPIException {
        return Calls.call(runtime ->
                runtime.dynamic().names().lookUp(Arguments.given(service, "the service name"), Info.hintsOf(info)));
    }

    final CartTopology grid(int[] dims, boolean[] periods) {
        return new CartTopology(
                Arguments.given(dims, "the array of dimensions"),
                Arguments.given(periods, "the array of periods"),
                live().size());
    }

    final GraphTopology graph(int[] index, int[] edges) {
        return new GraphTopology(
                Arguments.given(index, "the index"), Arguments.given(edges, "the array of edges"), live().size());
    }

    /** Gives each rank the reduction of its own contribution and those of all lower ranks. */
    public void scan(@Nullable Object sendbuf, @Nullable Object recvbuf, int count, Datatype type, Op op)
            throws MPIException {
        combine(BLOCKING, SCAN, sendbuf, recvbuf, count, null, type, op, 0);
    }

    /** Like {@link #scan(Object, Object, int, Datatype, Op)}, for any count. */
    public void scan(@Nullable Object sendbuf, @Nullable Object recvbuf, long count, Datatype type, Op op)
            throws MPIException {
        combine(BLOCKING, SCAN, sendbuf, recvbuf, count, null, type, op, 0);
    }

    /** Starts {@link #scan(Object, Object, int, Datatype, Op)}. */
    public Request iScan(@Nullable Buffer sendbuf, @Nullable Buffer recvbuf, int count, Datatype type, Op op)
            throws MPIException {
        return combine(STARTED, SCAN, sendbuf, recvbuf, count, null, type, op, 0);
    }

    /** Starts {@link #scan(Object, Object, int, Datatype, Op)}, on any kind of buffer. */
    public Request iScan(@Nullable Object sendbuf, @Nullable Object recvbuf, long count, Datatype type, Op op)
            throws MPIException {
        return combine(STARTED, SCAN, sendbuf, recvbuf, count, null, type, op, 0);
    }

    /** Scans in place: the result replaces each rank's contribution. */
    public void scan(@Nullable Object buf, int count, Datatype type, Op op) throws MPIException {
        combine(BLOCKING, SCAN, IN_PLACE, buf, count, null, type, op, 0);
    }

    /** Like {@link #scan(Object, int, Datatype, Op)}, for any count. */
    public void scan(@Nullable Object buf, long count, Datatype type, Op op) throws MPIException {
        combine(BLOCKING, SCAN, IN_PLACE, buf, count, null, type, op, 0);
    }

    /** Starts {@link #scan(Object, int, Datatype, Op)}. */
    public Request iScan(@Nullable Buffer buf, int count, Datatype type, Op op) throws MPIException {
        return combine(STARTED, SCAN, IN_PLACE, buf, count, null, type, op, 0);
    }

    /** Starts {@link #scan(Object, int, Datatype, Op)}, on any kind of buffer. */
    public Request iScan(@Nullable Object buf, long count, Datatype type, Op op) throws MPIException {
        return combine(STARTED, SCAN, IN_PLACE, buf, count, null, type, op, 0);
    }

    /**
     * Gives each rank the reduction of the contributions of all lower ranks. Rank 0's receive buffer is left alone.
     */
    public void exScan(@Nullable Object sendbuf, @Nullable Object recvbuf, int count, Datatype type, Op op)
            throws MPIException {
        combine(BLOCKING, EXSCAN, sendbuf, recvbuf, count, null, type, op, 0);
    }

    /** Like {@link #exScan(Object, Object, int, Datatype, Op)}, for any count. */
    public void exScan(@Nullable Object sendbuf, @Nullable Object recvbuf, long count, Datatype type, Op op)
            throws MPIException {
        combine(BLOCKING, EXSCAN, sendbuf, recvbuf, count, null, type, op, 0);
    }

    /** Starts {@link #exScan(Object, Object, int, Datatype, Op)}. */
    public Request iExScan(@Nullable Buffer sendbuf, @Nullable Buffer recvbuf, int count, Datatype type, Op op)
            throws MPIException {
        return combine(STARTED, EXSCAN, sendbuf, recvbuf, count, null, type, op, 0);
    }

    /** Starts {@link #exScan(Object, Object, int, Datatype, Op)}, on any kind of buffer. */
    public Request iExScan(@Nullable Object sendbuf, @Nullable Object recvbuf, long count, Datatype type, Op op)
            throws MPIException {
        return combine(STARTED, EXSCAN, sendbuf, recvbuf, count, null, type, op, 0);
    }

    /** Scans exclusively in place: the result replaces the contribution, except on rank 0. */
    public void exScan(@Nullable Object buf, int count, Datatype type, Op op) throws MPIException {
        combine(BLOCKING, EXSCAN, IN_PLACE, buf, count, null, type, op, 0);
    }

    /** Like {@link #exScan(Object, int, Datatype, Op)}, for any count. */
    public void exScan(@Nullable Object buf, long count, Datatype type, Op op) throws MPIException {
        combine(BLOCKING, EXSCAN, IN_PLACE, buf, count, null, type, op, 0);
    }

    /** Starts {@link #exScan(Object, int, Datatype, Op)}. */
    public Request iExScan(@Nullable Buffer buf, int count, Datatype type, Op op) throws MPIException {
        return combine(STARTED, EXSCAN, IN_PLACE, buf, count, null, type, op, 0);
    }

    /** Starts {@link #exScan(Object, int, Datatype, Op)}, on any kind of buffer. */
    public Request iExScan(@Nullable Object buf, long count, Datatype type, Op op) throws MPIException {
        return combine(STARTED, EXSCAN, IN_PLACE, buf, count, null, type, op, 0);
    }

    /** Makes a persistent {@link #scan(Object, Object, long, Datatype, Op)}. */
    public Prequest scanInit(
            @Nullable Object sendbuf, @Nullable Object recvbuf, long count, Datatype type, Op op, Info info)
            throws MPIException {
        return init(info).combine(SCAN, sendbuf, recvbuf, count, null, type, op, 0);
    }

    /** Makes a persistent {@link #scan(Object, long, Datatype, Op)}. See {@link Prequest}. */
    public Prequest scanInit(@Nullable Object buf, long count, Datatype type, Op op, Info info) throws MPIException {
        return init(info).combine(SCAN, IN_PLACE, buf, count, null, type, op, 0);
    }

    /** Makes a persistent {@link #exScan(Object, Object, long, Datatype, Op)}. */
    public Prequest exScanInit(
            @Nullable Object sendbuf, @Nullable Object recvbuf, long count, Datatype type, Op op, Info info)
            throws MPIException {
        return init(info).combine(EXSCAN, sendbuf, recvbuf, count, null, type, op, 0);
    }

    /** Makes a persistent {@link #exScan(Object, long, Datatype, Op)}. See {@link Prequest}. */
    public Prequest exScanInit(@Nullable Object buf, long count, Datatype type, Op op, Info info) throws MPIException {
        return init(info).combine(EXSCAN, IN_PLACE, buf, count, null, type, op, 0);
    }
}
