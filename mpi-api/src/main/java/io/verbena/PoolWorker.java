package io.verbena;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import mpi.MPI;
import mpi.MPIException;
import mpi.Request;
import org.jspecify.annotations.Nullable;

/** A rank that runs a pool's tasks, on the thread that called {@link Pool#run}. A second thread listens for interrupts. */
final class PoolWorker {
    private static final long LOOK_MILLIS = 50;

    private final PoolChannel channel;
    private final PoolRunner runner;
    private final CountDownLatch dismissed = new CountDownLatch(1);

    PoolWorker(PoolChannel channel, @Nullable Serializer serializer) {
        this.channel = channel;
        runner = new PoolRunner(serializer);
    }

    void serve() {
        Thread listener = Thread.ofPlatform().name("verbena-pool").daemon().start(this::listen);
        try {
            boolean interrupted = false;
            for (boolean serving = true; serving; ) {
                try {
                    serving = serveOne();
                } catch (InterruptedException e) {
                    // Rank 0 counts on this worker until it says otherwise.
                    interrupted = true;
                }
            }
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        } catch (MPIException e) {
            throw PoolChannel.isLoss(e) ? PoolChannel.leaderLost(e) : CommunicationException.of(e);
        } finally {
            dismissed.countDown();
            PoolDispatcher.join(listener);
            channel.close();
        }
    }

    private boolean serveOne() throws MPIException, InterruptedException {
        PoolMessage message = channel.receive(0);
        if (message.tag() == PoolChannel.INTERRUPT) {
            runner.interrupt(PoolChannel.numberIn(message.bytes()));
        } else if (message.tag() == PoolChannel.TASK) {
            int end = runner.run(message);
            channel.send(runner.reply(), end, 0, PoolChannel.REPLY);
            runner.release();
        }
        return message.tag() != PoolChannel.DISMISS;
    }

    private void listen() {
        try {
            long seen = 0;
            while (!dismissed.await(LOOK_MILLIS, TimeUnit.MILLISECONDS)) {
                long turn = runner.currentTurn();
                if (turn != 0 && turn == seen) {
                    look(turn);
                }
                seen = turn;
            }
        } catch (InterruptedException e) {
            // Nobody has this thread to interrupt.
        }
    }

    /**
     * Takes an interrupt that has arrived. A receive that is withdrawn at once does that without a wait or a test, either of
     * which would make a task that sleeps look like a stuck rank.
     */
    private void look(long turn) {
        byte[] number = new byte[Long.BYTES];
        try {
            Request receive = channel.comm.iRecv(number, number.length, MPI.BYTE, 0, PoolChannel.INTERRUPT);
            receive.cancel();
            if (!receive.waitStatus().isCancelled()) {
                runner.interrupt(PoolChannel.numberIn(number));
            }
        } catch (MPIException e) {
            // Rank 0 is out of reach, so nobody wants the result. The attempt to send it will say why.
            runner.interrupt(turn);
        }
    }
}
