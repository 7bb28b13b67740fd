package io.verbena.runtime.comm;

import io.verbena.platform.jit.Hot;
import io.verbena.runtime.coll.schedule.CollGroup;
import io.verbena.runtime.error.MpiError;
import io.verbena.spi.job.Peer;
import io.verbena.spi.progress.Operation;
import org.jspecify.annotations.Nullable;

/** Shows one stream of a communicator to the collectives. Only calls on {@link CommCore#COLLECTIVE} are counted. */
record CommCollGroup(CommCore comm, int stream) implements CollGroup {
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
        return comm.localPeer(rank);
    }

    @Override
    public int context(int rank) {
        return comm.local().contextOf(rank) + stream;
    }

    @Override
    @Hot
    public void announce(Operation call) {
        if (stream == CommCore.COLLECTIVE) {
            comm.announce(call);
        }
    }

    @Override
    public boolean isChecked() {
        return stream == CommCore.COLLECTIVE && comm.instance().isChecked();
    }

    @Override
    public void agree(String call, boolean blocking) {
        comm.agree(call, blocking);
    }

    @Override
    public @Nullable MpiError failure() {
        return comm.failure();
    }

    @Override
    public boolean returnsErrors() {
        return comm.errorPolicy() == ErrorPolicy.RETURN;
    }

    @Override
    public long largestCall() {
        return comm.largestCall();
    }

    @Override
    public boolean isFirstSide() {
        return !comm.isInter() || comm.isFirstSide();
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
        return comm.remote().contextOf(rank) + stream;
    }
}
