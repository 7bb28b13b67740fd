package io.verbena;

import java.util.Arrays;
import java.util.stream.IntStream;
import mpi.Group;
import mpi.MPI;
import mpi.MPIException;
import org.jspecify.annotations.Nullable;

/** The other ranks as a pool's workers. Worker {@code w} is rank {@code w + 1} of the channel. */
final class PoolRanks implements PoolWorkers {
    private final PoolChannel channel;

    /** Guarded by this. */
    private boolean dismissed;

    private int acknowledged;

    PoolRanks(PoolChannel channel) {
        this.channel = channel;
    }

    @Override
    public int count() {
        return channel.ranks.length - 1;
    }

    @Override
    public int rankOf(int worker) {
        return channel.ranks[worker + 1];
    }

    @Override
    public void send(int worker, byte[] bytes, int end) {
        try {
            channel.send(bytes, end, worker + 1, PoolChannel.TASK);
        } catch (MPIException e) {
            throwUnlessLoss(e);
        }
    }

    @Override
    public @Nullable PoolMessage receive() throws InterruptedException {
        try {
            return channel.receive(MPI.ANY_SOURCE);
        } catch (MPIException e) {
            throwUnlessLoss(e);
            return null;
        }
    }

    @Override
    public int[] takeLost() {
        try (Group failed = channel.comm.getFailed();
                Group all = channel.comm.getGroup()) {
            int[] news = IntStream.range(acknowledged, failed.getSize()).toArray();
            acknowledged = channel.comm.ackFailed(failed.getSize());
            return Arrays.stream(Group.translateRanks(failed, news, all))
                    .map(rank -> rank - 1)
                    .toArray();
        } catch (MPIException e) {
            throw CommunicationException.of(e);
        }
    }

    @Override
    public synchronized void interrupt(int worker, long turn) {
        if (!dismissed) {
            tell(worker, PoolChannel.INTERRUPT, turn);
        }
    }

    @Override
    public synchronized void dismiss() {
        dismissed = true;
        for (int worker = 0; worker < count(); worker++) {
            tell(worker, PoolChannel.DISMISS, 0);
        }
        channel.close();
    }

    private void tell(int worker, int tag, long number) {
        try {
            channel.send(number, worker + 1, tag);
        } catch (MPIException e) {
            throwUnlessLoss(e);
        }
    }

    private static void throwUnlessLoss(MPIException e) {
        if (!PoolChannel.isLoss(e)) {
            throw CommunicationException.of(e);
        }
    }
}
