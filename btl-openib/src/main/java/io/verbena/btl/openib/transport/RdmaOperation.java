package io.verbena.btl.openib.transport;

import io.verbena.btl.openib.memory.RegisteredBuffer;
import io.verbena.btl.openib.verbs.WorkQueue;
import io.verbena.platform.memory.RawMemory;
import io.verbena.spi.btl.Rdma;
import java.util.ArrayDeque;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A put, get or atomic operation, from its start to its completion. It is posted in pieces that the device can take. */
final class RdmaOperation {
    enum Kind {
        PUT,
        GET,
        FETCH_AND_ADD,
        COMPARE_AND_SWAP
    }

    private final ArrayDeque<RdmaOperation> idle;
    private Kind kind = Kind.PUT;
    private long local;
    private int localKey;
    private long remote;
    private int remoteKey;
    private long unposted;
    private long operand;
    private long replacement;
    private @Nullable RegisteredBuffer result;
    private Rdma.@Nullable Completion done;

    /** It puts itself among the idle ones when it ends. */
    RdmaOperation(ArrayDeque<RdmaOperation> idle) {
        this.idle = idle;
    }

    RdmaOperation aim(Kind what, long key, long address, Rdma.Completion completion) {
        kind = what;
        remoteKey = (int) key;
        remote = address;
        done = completion;
        return this;
    }

    RdmaOperation ofRange(long address, int key, long length) {
        local = address;
        localKey = key;
        unposted = length;
        return this;
    }

    RdmaOperation ofWord(RegisteredBuffer into, long addendOrExpected, long value) {
        result = into;
        operand = addendOrExpected;
        replacement = value;
        return ofRange(into.address, into.localKey, Long.BYTES);
    }

    long unposted() {
        return unposted;
    }

    /** Posts the next piece, signalled. */
    void post(WorkQueue queuePair, long id, int length) {
        long from = local;
        long to = remote;
        local += length;
        remote += length;
        unposted -= length;
        switch (kind) {
            case PUT -> queuePair.write(id, from, length, localKey, to, remoteKey, WorkQueue.SIGNALED);
            case GET -> queuePair.read(id, from, length, localKey, to, remoteKey);
            case FETCH_AND_ADD -> queuePair.fetchAndAdd(id, from, localKey, to, remoteKey, operand);
            case COMPARE_AND_SWAP -> queuePair.compareAndSwap(id, from, localKey, to, remoteKey, operand, replacement);
        }
    }

    void end(boolean succeeded) {
        long previous = 0;
        if (result != null) {
            previous = RawMemory.getLong(result.address);
            result.release();
            result = null;
        }
        Rdma.Completion completion = Objects.requireNonNull(done);
        done = null;
        idle.push(this);
        completion.onTransferDone(succeeded, previous);
    }
}
