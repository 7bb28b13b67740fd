package io.verbena.runtime.comm;

import io.verbena.spi.job.Peer;
import io.verbena.spi.job.PeerTable;
import io.verbena.runtime.coll.schedule.Team;

/** A communicator as its collectives see it. */
final class CommTeam implements Team {
    private final Communicator comm;
    private final PeerTable peers;

    CommTeam(Communicator comm) {
        this.comm = comm;
        peers = comm.session().context().peers();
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
        return peers.get(comm.local().group().peerId(rank));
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
}
