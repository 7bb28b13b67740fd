package io.verbena.runtime.partitioned;

import io.verbena.runtime.comm.CommCore;
import io.verbena.runtime.error.ErrorClass;
import io.verbena.runtime.error.MpiError;
import io.verbena.runtime.persistent.PersistentDriver;
import io.verbena.spi.memory.Payload;
import io.verbena.spi.pml.Pml;
import io.verbena.spi.progress.Operation;
import io.verbena.spi.progress.Outcome;
import io.verbena.spi.progress.Purpose;
import java.util.ArrayDeque;
import java.util.BitSet;

/** The sending end. Call with the progress token held, which is what lets several threads mark partitions. */
public final class PartitionedSend extends PartitionedTransfer {
    private final BitSet ready = new BitSet();
    private final BitSet unsent = new BitSet();
    private final ArrayDeque<Operation> sends = new ArrayDeque<>();
    private int unready;
    private int context;
    private boolean withdrawn;

    PartitionedSend(PersistentDriver driver, CommCore comm, PartitionedBuffer buffer, int to, int tag) {
        super(driver, comm, buffer, to, tag);
        setStatus(Pml.ANY, Pml.ANY, 0);
        if (to != CommCore.PROC_NULL && outlook() == Outcome.OK) {
            hearing = comm.receive(CommCore.INVITATIONS, to, tag, payloadOf(note));
        }
    }

    @Override
    void onNote() {
        context = (int) note[0];
        checkSizes(buffer.bytes(), note[1]);
        if (outlook() == Outcome.OK) {
            send(SHAPE_TAG, payloadOf(buffer.partitions, buffer.partitionBytes));
        }
    }

    @Override
    protected void begin() {
        buffer.check();
        ready.clear();
        unsent.clear();
        unready = buffer.partitions;
        withdrawn = false;
        result = Outcome.OK;
        setEpilogue(this);
        waitsFor(Purpose.Kind.UNREADY_PARTITIONS);
    }

    /** Marks the partitions from one to another, both included, or none if it throws. */
    public void markReady(int low, int high) {
        checkActive();
        buffer.checkPartition(low);
        buffer.checkPartition(high);
        if (low > high) {
            throw new MpiError(ErrorClass.ARG, "the range runs from " + low + " down to " + high + "; swap the two");
        }
        for (int partition = low; partition <= high; partition++) {
            prepare(partition);
        }
        ready.set(low, high + 1);
        unsent.set(low, high + 1);
        push(high - low + 1);
    }

    /** Marks some partitions, or none if it throws. */
    public void markReady(int[] partitions) {
        checkActive();
        BitSet listed = new BitSet();
        for (int partition : partitions) {
            buffer.checkPartition(partition);
            if (listed.get(partition)) {
                throw new MpiError(ErrorClass.ARG, "partition " + partition + " is in the list twice");
            }
            prepare(partition);
            listed.set(partition);
        }
        ready.or(listed);
        unsent.or(listed);
        push(partitions.length);
    }

    private void checkActive() {
        if (!isActive()) {
            throw new MpiError(ErrorClass.REQUEST, "the request is inactive; start it before marking partitions ready");
        }
    }

    private void prepare(int partition) {
        if (ready.get(partition)) {
            throw new MpiError(
                    ErrorClass.ARG, "partition " + partition + " is ready already; mark each once after each start");
        }
        buffer.fill(partition);
    }

    private void push(int marked) {
        unready -= marked;
        if (isDone()) {
            // It has failed, which its completion reports.
            return;
        }
        if (unready == 0) {
            waitsFor(Purpose.Kind.PARTITIONED_SEND);
        }
        advance();
        if (hearing != null || !sends.isEmpty()) {
            // The caller is computing, and may make no other call that moves the earlier partitions.
            engine.poll();
        }
    }

    @Override
    protected boolean advance() {
        boolean moved = false;
        boolean paired = mayMove();
        boolean doomed = outlook() != Outcome.OK || (!paired && hearing == null);
        if (doomed) {
            withdraw();
        } else if (paired && !unsent.isEmpty()) {
            sendReady();
            moved = true;
        }
        while (!sends.isEmpty() && sends.getFirst().isDone()) {
            Operation sent = sends.removeFirst();
            fail(sent.outcome());
            sent.release();
            moved = true;
        }
        if (sends.isEmpty() && (doomed || (paired && unready == 0))) {
            end(result);
            return true;
        }
        return moved;
    }

    private void withdraw() {
        fail(outlook());
        if (!withdrawn && mismatch == null) {
            withdrawn = true;
            sends.forEach(Operation::cancel);
        }
    }

    private void sendReady() {
        long each = buffer.partitionBytes;
        int first = peer == CommCore.PROC_NULL || each == 0 ? -1 : unsent.nextSetBit(0);
        while (first >= 0) {
            int end = unsent.nextClearBit(first);
            send(first, buffer.range(first * each, (end - first) * each));
            first = unsent.nextSetBit(end);
        }
        unsent.clear();
    }

    private void send(int number, Payload data) {
        if (!pml.sendNow(comm.peer(peer), context, comm.rank(), number, data)) {
            sends.addLast(pml.send(comm.peer(peer), context, comm.rank(), number, data, false));
        }
    }

    @Override
    protected void dispose() {
        if (hearing != null) {
            // It stays posted, or the invitation would go to the next send with this tag.
            hearing.release();
        }
        buffer.close();
    }
}
