package mpi;

import io.verbena.runtime.comm.ProcessGroup;
import io.verbena.runtime.error.ErrorClass;
import io.verbena.runtime.error.MpiError;
import io.verbena.runtime.topo.Adjacency;
import io.verbena.runtime.topo.Edges;
import io.verbena.runtime.topo.Embedding;
import io.verbena.runtime.topo.Graph;
import io.verbena.runtime.topo.Grid;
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
            Grid grid = grid(dims, periods);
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
            Graph graph = graph(index, edges);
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
            Adjacency own = Adjacency.distribute(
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
                    new Adjacency(in, out, sourceWeights != null || destWeights != null),
                    Info.hintsOf(info),
                    reorder);
        });
    }

    /** Like the other {@code createDistGraphAdjacent}, without weights. */
    public final GraphComm createDistGraphAdjacent(int[] sources, int[] destinations, Info info, boolean reorder)
            throws MPIException {
        return createDistGraphAdjacent(sources, null, destinations, null, info, reorder);
    }

    final Grid grid(int[] dims, boolean[] periods) {
        return new Grid(
                Arguments.given(dims, "the array of dimensions"),
                Arguments.given(periods, "the array of periods"),
                live().size());
    }

    final Graph graph(int[] index, int[] edges) {
        return new Graph(
                Arguments.given(index, "the index"), Arguments.given(edges, "the array of edges"), live().size());
    }

    private GraphComm embed(Library library, Adjacency own, Map<String, String> given, boolean reorder) {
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
