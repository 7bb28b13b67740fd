package io.verbena.btl.openib.binding;

import static io.verbena.btl.openib.binding.VerbsStructs.allocate;
import static io.verbena.btl.openib.binding.VerbsStructs.i32;
import static io.verbena.btl.openib.binding.VerbsStructs.i64;

import io.verbena.btl.openib.verbs.CompletionQueue;
import io.verbena.btl.openib.verbs.VerbsException;
import io.verbena.platform.jit.Hot;
import io.verbena.platform.memory.NativeCall;
import java.lang.foreign.Arena;

/** A {@code struct ibv_cq}, and the array that it is polled into. */
final class NativeCompletionQueue implements CompletionQueue {
    final long pointer;
    private final long pollCq;
    private final long batch;

    NativeCompletionQueue(long context, long pointer, Arena arena) {
        this.pointer = pointer;
        pollCq = i64(context + VerbsAbi.IbvContext.OPS__POLL_CQ);
        batch = allocate(arena, (long) BATCH * VerbsAbi.IbvWc.SIZE);
    }

    @Override
    @Hot
    public int poll() {
        int count = (int) NativeCall.leaf(pollCq, pointer, BATCH, batch);
        if (count < 0) {
            throw new VerbsException("ibv_poll_cq failed", "Look in dmesg for the driver's reason.");
        }
        return count;
    }

    @Override
    public long id(int index) {
        return i64(entry(index) + VerbsAbi.IbvWc.WR_ID);
    }

    @Override
    public int status(int index) {
        return i32(entry(index) + VerbsAbi.IbvWc.STATUS);
    }

    @Override
    public int queuePair(int index) {
        return i32(entry(index) + VerbsAbi.IbvWc.QP_NUM);
    }

    @Override
    public int length(int index) {
        return i32(entry(index) + VerbsAbi.IbvWc.BYTE_LEN);
    }

    private long entry(int index) {
        return batch + (long) index * VerbsAbi.IbvWc.SIZE;
    }
}
