package io.verbena.btl.openib.transport;

import io.verbena.btl.openib.config.QueueSpec;
import io.verbena.btl.openib.memory.RegisteredBuffer;
import io.verbena.btl.openib.memory.RegisteredBufferPool;
import io.verbena.btl.openib.verbs.ReceiveQueue;
import io.verbena.platform.jit.Hot;
import java.util.Arrays;

/** The buffers of one receive queue. Used ones are posted again in lots. The lower half of a receive's id is its buffer's index. */
final class ReceiveBuffers {
    private final ReceiveQueue queue;
    private final QueueSpec spec;
    private final RegisteredBufferPool pool;
    private final long firstId;
    private RegisteredBuffer[] blocks = {};
    private int[] used = {};
    private int usedCount;
    private int lot;

    ReceiveBuffers(ReceiveQueue queue, QueueSpec spec, RegisteredBufferPool pool, long firstId) {
        this.firstId = firstId;
        this.queue = queue;
        this.spec = spec;
        this.pool = pool;
    }

    int count() {
        return blocks.length;
    }

    /** Posts more buffers, as many of those wanted as can be had. A queue always gets its first. */
    void growTo(int wanted) {
        int had = blocks.length;
        blocks = Arrays.copyOf(blocks, had + pool.reserve(wanted - had, had == 0 ? 1 : 0));
        used = Arrays.copyOf(used, blocks.length);
        for (int id = had; id < blocks.length; id++) {
            blocks[id] = pool.take();
            post(id);
        }
        queue.commitReceives();
        // The low mark keeps its proportion while the queue has fewer buffers than its entry says.
        lot = (int) Math.max(1, (long) blocks.length * (spec.buffers() - spec.low()) / spec.buffers());
    }

    /** Call once the queue has been destroyed. */
    void release() {
        for (RegisteredBuffer block : blocks) {
            block.release();
        }
    }

    long address(int id) {
        return blocks[id].address;
    }

    /** Takes a buffer back, and returns how many that caused to be posted. */
    @Hot
    int recycle(int id) {
        used[usedCount++] = id;
        return usedCount < lot ? 0 : postUsed();
    }

    private int postUsed() {
        int count = usedCount;
        while (usedCount > 0) {
            post(used[--usedCount]);
        }
        queue.commitReceives();
        return count;
    }

    private void post(int id) {
        queue.addReceive(firstId + id, blocks[id].address, OpenibFrame.HEADER + spec.size(), blocks[id].localKey);
    }
}
