package mpi;

import io.verbena.runtime.comm.Groups;
import io.verbena.runtime.error.ErrorClass;
import io.verbena.runtime.error.MpiError;
import io.verbena.runtime.topo.DistGraphTopology;
import io.verbena.runtime.topo.GraphTopology;

/** A communicator whose processes form a graph: one that all know whole, or a distributed one. */
public final class GraphComm extends Intracomm {
    GraphComm() {}

    @Override
    public GraphComm clone() {
        return (GraphComm) super.clone();
    }

    @Override
    public GraphComm dup() throws MPIException {
        return (GraphComm) super.dup();
    }

    @Override
    public GraphComm dupWithInfo(Info info) throws MPIException {
        return (GraphComm) super.dupWithInfo(info);
    }

    @Override
    public GraphComm iDup() throws MPIException {
        return (GraphComm) super.iDup();
    }

    @Override
    public GraphComm iDupWithInfo(Info info) throws MPIException {
        return (GraphComm) super.iDupWithInfo(info);
    }

    @Override
    GraphComm blank() {
        return new GraphComm();
    }

    /** Returns the whole graph, which must come from {@link #createGraph}. */
    public GraphParms getDims() throws MPIException {
        return call(_ -> new GraphParms(whole()));
    }

    /** Returns the neighbours of any rank, in a graph that comes from {@link #createGraph}. */
    public int[] getNeighbors(int rank) throws MPIException {
        return call(_ -> {
            Groups.checkRank(live().group(), rank);
            return whole().sources(rank);
        });
    }

    /** Returns this process's edges in a distributed graph. */
    public DistGraphNeighbors getDistGraphNeighbors() throws MPIException {
        return call(_ -> {
            if (live().topology() instanceof DistGraphTopology own) {
                return new DistGraphNeighbors(own);
            }
            throw new MpiError(ErrorClass.TOPOLOGY, "the graph is not a distributed one; use getNeighbors");
        });
    }

    /** Returns a rank for this process in such a graph, or {@code MPI.UNDEFINED}. It keeps the order of the ranks. */
    public int map(int[] index, int[] edges) throws MPIException {
        return call(_ -> live().rank() < graph(index, edges).size() ? live().rank() : MPI.UNDEFINED);
    }

    private GraphTopology whole() {
        if (live().topology() instanceof GraphTopology graph) {
            return graph;
        }
        throw new MpiError(ErrorClass.TOPOLOGY, "the graph is a distributed one; use getDistGraphNeighbors");
    }
}
