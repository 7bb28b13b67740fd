package mpi;

import io.verbena.runtime.comm.Groups;
import io.verbena.runtime.topo.GraphTopology;
import java.util.Objects;

/** A communicator whose ranks form a graph. */
public class Graphcomm extends Intracomm {
    Graphcomm() {}

    @Override
    Comm blank() {
        return new Graphcomm();
    }

    /** The graph, as it was given. */
    public GraphParms Get() throws MPIException {
        GraphParms parms = new GraphParms();
        parms.index = graph().ends().clone();
        parms.edges = graph().edges().clone();
        return parms;
    }

    /** The ranks that a rank's edges lead to. */
    public int[] Neighbours(int rank) throws MPIException {
        return Calls.compute(() -> {
            Groups.checkRank(live().group(), rank);
            return graph().sources(rank);
        });
    }

    /** The rank that this process would have in such a graph, or {@code MPI.UNDEFINED}. */
    public int Map(int[] index, int[] edges) throws MPIException {
        return Calls.compute(() -> Rank() < graph(index, edges).size() ? Rank() : Calls.UNDEFINED);
    }

    private GraphTopology graph() {
        return (GraphTopology) Objects.requireNonNull(live().topology());
    }
}
