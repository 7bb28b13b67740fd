package mpi;

import io.verbena.runtime.comm.ProcessGroup;
import io.verbena.runtime.error.ErrorClass;
import io.verbena.runtime.error.MpiError;
import io.verbena.runtime.topo.CartTopology;
import io.verbena.runtime.topo.DistGraphTopology;
import io.verbena.runtime.topo.Edges;
import io.verbena.runtime.topo.Embedding;
import io.verbena.runtime.topo.GraphTopology;
import io.verbena.runtime.topo.VirtualTopology;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A communicator within one group. Where a call makes a communicator that leaves this process out, the handle that it
 * returns {@linkplain #isNull() is null}.
 *
 * <p>A topology made with {@code reorder} may give a process another rank. It then plays the node with that number.
 */
public class Intracomm extends IntracommScans {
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
    public Intracomm iDup() throws MPIException {
        return (Intracomm) super.iDup();
    }

    @Override
    Intracomm blank() {
        return new Intracomm();
    }

    /** Makes a communicator for each colour, ranked by key and then by old rank. {@code MPI.UNDEFINED} joins none. */
    public final Intracomm split(int colour, int key) throws MPIException {
        return call(library -> child(new Intracomm(), derive(library).split(colour, key)));
    }

    /** Like {@link #split}, with a communicator for each host if the type is {@link #TYPE_SHARED}. */
    public final Intracomm splitType(int splitType, int key, Info info) throws MPIException {
        if (splitType == MPI.UNDEFINED) {
            return split(MPI.UNDEFINED, key);
        }
        return call(library -> {
            if (splitType != TYPE_SHARED) {
                throw new MpiError(
                        ErrorClass.ARG, "the type is " + splitType + ", not Comm.TYPE_SHARED or MPI.UNDEFINED");
            }
            Intracomm host = new Intracomm();
            host.hints = Info.hintsOf(info);
            return child(host, derive(library).splitByHost(key));
        });
    }

    /** Makes a communicator of a group of members. All members call it; those in disjoint groups get one each. */
    public final Intracomm create(Group group) throws MPIException {
        return call(library -> child(new Intracomm(), derive(library).create(Group.membersOf(group))));
    }

    /** Like {@link #create}, but only the group's members call it. The tag tells concurrent calls apart. */
    public final Intracomm createGroup(Group group, int tag) throws MPIException {
        return call(library -> {
            library.pointToPoint.checkTag(tag);
            return child(new Intracomm(), derive(library).createAmong(Group.membersOf(group), tag));
        });
    }

    /** Makes a grid with these numbers of processes along its axes, each of which wraps round if it is periodic. */
    public final CartComm createCart(int[] dims, boolean[] periods, boolean reorder) throws MPIException {
        return call(library -> {
            CartTopology grid = grid(dims, periods);
            return embed(library, new CartComm(), grid, grid.size(), reorder);
        });
    }

    /**
     * Makes a graph that every member describes whole.
     *
     * @param index for each node, where its neighbours end in {@code edges}
     */
    public final GraphComm createGraph(int[] index, int[] edges, boolean reorder) throws MPIException {
        return call(library -> {
            GraphTopology graph = graph(index, edges);
            return embed(library, new GraphComm(), graph, graph.size(), reorder);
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
        return call(library -> {
            Map<String, String> given = Info.hintsOf(info);
            DistGraphTopology own = DistGraphTopology.distribute(
                    live(),
                    Arguments.given(sources, "the array of sources"),
                    Arguments.given(degrees, "the array of degrees"),
                    Arguments.given(destinations, "the array of destinations"),
                    weights);
            return embed(library, own, given, reorder);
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
        return call(library -> {
            ProcessGroup group = live().local().group();
            Edges in = Edges.of(group, sources, sourceWeights, Arguments.given(sources, "the array of sources").length);
            Edges out = Edges.of(
                    group,
                    destinations,
                    destWeights,
                    Arguments.given(destinations, "the array of destinations").length);
            return embed(
                    library,
                    new DistGraphTopology(in, out, sourceWeights != null || destWeights != null),
                    Info.hintsOf(info),
                    reorder);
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
        return Library.call(library -> library.connections().openPort(Info.hintsOf(info)));
    }

    /** Closes a port of this process. Those who wait at it get an error, and those who were accepted stay connected. */
    public static void closePort(String name) throws MPIException {
        Library.run(library -> library.connections().closePort(name));
    }

    /** Collective: waits for a group to {@link #connect} to a port that the root has opened. Only the root reads the name. */
    public final Intercomm accept(@Nullable String port, int root) throws MPIException {
        return call(library -> child(new Intercomm(), library.connections().accept(live(), root, port)));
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
        return call(library ->
                child(new Intercomm(), library.connections().connect(live(), root, port, () -> Info.hintsOf(info))));
    }

    /** Lets the processes of this mpirun find a port by {@link #lookupName(String)}. The name must be free. */
    public static void publishName(String service, String port) throws MPIException {
        publishName(service, MPI.INFO_NULL, port);
    }

    /** Like {@link #publishName(String, String)}. With {@code ompi_global_scope} true, all of this user's jobs find it. */
    public static void publishName(String service, Info info, String port) throws MPIException {
        Library.run(library -> library.connections()
                .names()
                .publish(
                        Arguments.given(service, "the service name"),
                        Arguments.given(port, "the port name"),
                        Info.hintsOf(info)));
    }

    /** Withdraws a name that stands for this port. */
    public static void unpublishName(String service, String port) throws MPIException {
        Library.run(library -> library.connections()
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
        return Library.call(library ->
                library.connections().names().lookUp(Arguments.given(service, "the service name"), Info.hintsOf(info)));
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

    private GraphComm embed(Library library, DistGraphTopology own, Map<String, String> given, boolean reorder) {
        GraphComm graph = embed(library, new GraphComm(), own, live().size(), reorder);
        graph.hints = given;
        return graph;
    }

    private <C extends Comm> C embed(Library library, C handle, VirtualTopology shape, int nodes, boolean reorder) {
        Embedding embedding = Embedding.of(library.communicators, live(), shape, nodes, reorder);
        handle.topology = embedding.topology();
        return child(handle, embedding.communicator());
    }
}
