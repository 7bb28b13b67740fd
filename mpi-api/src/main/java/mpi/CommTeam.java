package mpi;

import io.verbena.runtime.coll.Neighbors;
import io.verbena.runtime.coll.Team;
import io.verbena.runtime.comm.Communicator;
import io.verbena.runtime.topo.Grid;
import io.verbena.runtime.topo.VirtualTopology;
import io.verbena.spi.job.Peer;
import org.jspecify.annotations.Nullable;

/** Shows a communicator and its topology to the collectives. */
final class CommTeam implements Team {
    private final Communicator comm;
    private final @Nullable Neighbors neighbors;

    CommTeam(Communicator comm, @Nullable VirtualTopology topology) {
        this.comm = comm;
        neighbors = topology == null
                ? null
                : new Neighbors(
                        topology.sources(comm.rank()), topology.destinations(comm.rank()), topology instanceof Grid);
    }

    @Override
    public int rank() {
        return comm.rank();
    }

    @Override
    public int size() {
        return comm.size();
    }

    @Override
    public Peer peer(int rank) {
        return comm.session().context().peers().get(comm.local().group().peerId(rank));
    }

    @Override
    public int context(int rank) {
        return comm.local().contextOf(rank) + Communicator.COLLECTIVE;
    }

    @Override
    public int remoteSize() {
        return comm.isInter() ? comm.remote().group().size() : 0;
    }

    @Override
    public Peer remotePeer(int rank) {
        return comm.peer(rank);
    }

    @Override
    public int remoteContext(int rank) {
        return comm.remote().contextOf(rank) + Communicator.COLLECTIVE;
    }

    @Override
    public @Nullable Neighbors neighbors() {
        return neighbors;
    }
}
