package io.verbena;

import io.verbena.runtime.value.Seals;
import java.nio.ByteBuffer;
import java.util.stream.IntStream;
import mpi.Group;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Message;
import mpi.Status;
import org.jspecify.annotations.Nullable;

/**
 * A pool's own communicator, and the messages on it.
 *
 * <pre>
 * rank 0                               worker
 *   TASK       seal, task        --&gt;
 *   INTERRUPT  number of a turn  --&gt;   also looked for while a task runs long
 *                                &lt;--   REPLY  seal, result or PoolFailure
 *   DISMISS                      --&gt;
 * </pre>
 */
final class PoolChannel {
    static final int HEADER = Seals.BYTES;

    static final int TASK = 1;
    static final int REPLY = 2;
    static final int INTERRUPT = 3;
    static final int DISMISS = 4;

    private static final int KEPT_BYTES = 64 << 10;

    final Intracomm comm;

    /** For each rank of this communicator, its rank in the application's. */
    final int[] ranks;

    private final Binding binding;
    private final Seals seals;
    private final Message probed = new Message();
    private final byte[] kept = new byte[KEPT_BYTES];

    private PoolChannel(Intracomm comm, int[] ranks) {
        this.comm = comm;
        this.ranks = ranks;
        binding = Binding.of(comm);
        seals = binding.call(binding.messages::seals);
    }

    /** Collective. */
    static PoolChannel open(Communicator parent, boolean faultTolerant) {
        try {
            // Unlike dup, shrink succeeds on every survivor whenever ranks are lost, and leaves out those lost before.
            Intracomm comm =
                    faultTolerant ? parent.toComm().shrink() : parent.toComm().dup();
            comm.setErrhandler(MPI.ERRORS_RETURN);
            comm.setName("pool");
            int[] ranks;
            try (Group own = comm.getGroup();
                    Group parents = parent.toComm().getGroup()) {
                ranks = Group.translateRanks(
                        own, IntStream.range(0, comm.getSize()).toArray(), parents);
            }
            if (ranks[0] != 0) {
                comm.free();
                throw leaderLost(null);
            }
            return new PoolChannel(comm, ranks);
        } catch (MPIException e) {
            throw CommunicationException.of(e);
        }
    }

    static CommunicationException leaderLost(@Nullable MPIException cause) {
        return new CommunicationException(
                "rank 0, which hands out the pool's tasks, has been lost", MPI.ERR_PROC_FAILED, cause);
    }

    static boolean isLoss(MPIException e) {
        return e.getErrorClass() == MPI.ERR_PROC_FAILED || e.getErrorClass() == MPI.ERR_PROC_FAILED_PENDING;
    }

    void send(byte[] bytes, int end, int to, int tag) throws MPIException {
        seals.seal(bytes);
        comm.send(bytes, end, MPI.BYTE, to, tag);
    }

    void send(long number, int to, int tag) throws MPIException {
        comm.send(ByteBuffer.allocate(Long.BYTES).putLong(number).array(), Long.BYTES, MPI.BYTE, to, tag);
    }

    static long numberIn(byte[] bytes) {
        return ByteBuffer.wrap(bytes).getLong();
    }

    /** Waits for a message, which is valid until the next call. One thread calls. */
    PoolMessage receive(int from) throws MPIException, InterruptedException {
        Status status;
        try {
            status = probed.mProbe(from, MPI.ANY_TAG, comm);
        } catch (MPIException e) {
            if (!isLoss(e) && Thread.interrupted()) {
                throw new InterruptedException();
            }
            throw e;
        }
        int worker = status.getSource() - 1;
        int tag = status.getTag();
        int end = status.getCount(MPI.BYTE);
        byte[] bytes;
        try {
            bytes = end <= kept.length ? kept : new byte[end];
        } catch (OutOfMemoryError e) {
            discard();
            return new PoolMessage(worker, tag, kept, 0, "the heap has no room for its " + end + " bytes. Raise -Xmx.");
        }
        probed.mRecv(bytes, end, MPI.BYTE);
        boolean trusted = tag > REPLY || (end >= HEADER && binding.call(() -> seals.isSealed(bytes)));
        return new PoolMessage(worker, tag, bytes, end, trusted ? null : "no rank of the job has sent it");
    }

    private void discard() throws MPIException {
        try {
            probed.mRecv(kept, 0, MPI.BYTE);
        } catch (MPIException e) {
            if (e.getErrorClass() != MPI.ERR_TRUNCATE) {
                throw e;
            }
        }
    }

    void close() {
        try {
            comm.free();
        } catch (MPIException e) {
            throw CommunicationException.of(e);
        }
    }
}
