package io.verbena.runtime.partitioned;

import io.verbena.platform.memory.Memory;
import io.verbena.runtime.comm.CommCore;
import io.verbena.runtime.error.ErrorClass;
import io.verbena.runtime.error.MpiError;
import io.verbena.runtime.p2p.Outcomes;
import io.verbena.spi.memory.Payload;
import io.verbena.spi.pml.Envelope;
import io.verbena.spi.pml.Pml;
import io.verbena.spi.progress.Operation;
import io.verbena.spi.progress.Outcome;
import io.verbena.spi.progress.Purpose;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The receiving end. Call with the progress token held. */
public final class PartitionedReceive extends PartitionedTransfer {
    private final PartitionedTransfers transfers;
    private final @Nullable Memory confined;
    private final int context;

    /** For each partition, the bytes that have yet to come in this run. */
    private final long[] missing;

    /** The partitions that have been brought from the buffer's copy. */
    private final BitSet delivered = new BitSet();

    private final ArrayDeque<Piece> idle = new ArrayDeque<>();
    private long unclaimed;
    private int inFlight;
    private boolean sound = true;

    PartitionedReceive(PartitionedTransfers transfers, CommCore comm, PartitionedBuffer buffer, int from, int tag) {
        super(transfers.driver, comm, buffer, from, tag);
        this.transfers = transfers;
        confined = buffer.confined();
        try {
            missing = new long[buffer.partitions];
        } catch (OutOfMemoryError e) {
            throw new MpiError(
                    ErrorClass.NO_MEM,
                    "there is no memory to follow " + buffer.partitions + " partitions; use fewer",
                    e);
        }
        context = comm.reserveContext();
        if (from != CommCore.PROC_NULL && outlook() == Outcome.OK) {
            hearing = pml.receive(context, from, SHAPE_TAG, payloadOf(note));
            comm.send(CommCore.INVITATIONS, from, tag, payloadOf(context, buffer.bytes()), false)
                    .release();
        }
    }

    @Override
    void onNote() {
        checkSizes(note[0] * note[1], buffer.bytes());
    }

    @Override
    protected void begin() {
        buffer.check();
        boolean real = peer != CommCore.PROC_NULL;
        unclaimed = real ? buffer.bytes() : 0;
        Arrays.fill(missing, real ? buffer.partitionBytes : 0);
        delivered.set(0, buffer.partitions, !real);
        result = Outcome.OK;
        setStatus(peer, real ? tag : Pml.ANY, unclaimed);
        setEpilogue(this);
        waitsFor(Purpose.Kind.PARTITIONED_RECEIVE);
    }

    /** Tells whether a partition is in the buffer, and throws if the run has failed without it. */
    public boolean hasArrived(int partition) {
        buffer.checkPartition(partition);
        if (isActive() && !isDone() && !isWhole(partition)) {
            engine.noteWait(this);
            engine.pollPolitely();
        }
        if (!isActive()) {
            return true;
        }
        if (isWhole(partition)) {
            deliver(partition);
            return true;
        }
        if (isDone()) {
            throw mismatch != null ? mismatch : Objects.requireNonNull(Outcomes.failureOf(this, comm.peerFailures()));
        }
        return false;
    }

    private boolean isWhole(int partition) {
        return missing[partition] == 0 && hearing == null && mismatch == null;
    }

    private void deliver(int partition) {
        if (!delivered.get(partition)) {
            buffer.deliver(partition);
            delivered.set(partition);
        }
    }

    @Override
    protected boolean advance() {
        boolean moved = false;
        boolean paired = mayMove();
        Outcome outlook = outlook();
        // What has arrived from a rank can be received after the rank is lost.
        while (paired && unclaimed > 0 && outlook != Outcome.REVOKED && claim()) {
            moved = true;
        }
        if (outlook != Outcome.OK && (unclaimed > 0 || !paired || outlook == Outcome.REVOKED)) {
            fail(outlook);
        } else if (paired ? unclaimed > 0 : hearing != null) {
            return moved;
        }
        if (inFlight > 0 && comm.hasLost(peer)) {
            pml.failReceives(context, peer, Outcome.PROC_FAILED);
        }
        if (inFlight > 0) {
            return moved;
        }
        sound &= result == Outcome.OK && mismatch == null;
        end(result);
        return true;
    }

    private boolean claim() {
        Envelope message = pml.claim(context, peer, Pml.ANY);
        if (message == null) {
            return false;
        }
        Piece piece = idle.isEmpty() ? new Piece() : idle.removeLast();
        piece.length = message.bytes();
        // The numbers come off the wire, and must not reach the rest of the user's memory.
        piece.offset = Objects.checkFromIndexSize(message.tag() * note[1], piece.length, buffer.bytes());
        unclaimed -= piece.length;
        inFlight++;
        Operation receive = pml.receiveClaimed(message, buffer.range(piece.offset, piece.length));
        receive.whenDone(piece);
        receive.release();
        return true;
    }

    /** Throws away what comes after a revocation, so that a sender that cannot cancel gets to its end. */
    int discardIfRevoked() {
        int count = 0;
        if (outlook() == Outcome.REVOKED) {
            for (Envelope next; (next = pml.claim(context, peer, Pml.ANY)) != null; count++) {
                pml.receiveClaimed(next, new Payload()).release();
            }
        }
        return count;
    }

    @Override
    public void run(Operation done) {
        super.run(done);
        if (buffer.isCopied() && outcome() == Outcome.OK) {
            for (int partition = 0; partition < buffer.partitions; partition++) {
                deliver(partition);
            }
        }
    }

    @Override
    public boolean isConfined() {
        return confined != null;
    }

    @Override
    public boolean isForAnotherThread() {
        return confined != null && confined.scope().isAlive() && !confined.isUsableByThisThread();
    }

    @Override
    protected void dispose() {
        if (hearing != null) {
            hearing.cancel();
            hearing.release();
        }
        buffer.close();
        // After a failure more may come, which must not meet a later user of the context.
        if (sound && outlook() == Outcome.OK) {
            comm.releaseContext(context);
        }
        if (outlook() != Outcome.REVOKED) {
            transfers.forget(this);
        }
    }

    /** One message, of one or more of the sender's partitions. */
    private final class Piece implements Operation.Listener {
        private long offset;
        private long length;

        @Override
        public void onDone(Operation receive) {
            inFlight--;
            idle.addLast(this);
            fail(receive.outcome());
            long each = buffer.partitionBytes;
            long end = offset + length;
            for (long at = offset; receive.outcome() == Outcome.OK && at < end; at = (at / each + 1) * each) {
                missing[(int) (at / each)] -= Math.min(end - at, each - at % each);
            }
        }
    }
}
