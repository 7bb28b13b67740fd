package mpi;

import io.verbena.platform.jit.Hot;
import io.verbena.runtime.coll.schedule.CollGroup;
import io.verbena.runtime.comm.Communicator;
import io.verbena.spi.job.Peer;
import io.verbena.spi.progress.Operation;

/** Shows a communicator to the collectives. */
final class CommTeam implements CollGroup {
    private final Communicator comm;

    CommTeam(Communicator comm) {
        this.comm = comm;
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
        return comm.instance().context().peers().get(comm.local().group().peerId(rank));
    }

    @Override
    public int context(int rank) {
        return comm.local().contextOf(rank) + Communicator.COLLECTIVE;
    }

    @Override
    @Hot
    public void announce(Operation call) {
        comm.announce(call);
    }

    @Override
    public boolean isChecked() {
        return comm.instance().isChecked();
    }

    @Override
    public void agree(String call, boolean blocking) {
        comm.agree(call, blocking);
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
