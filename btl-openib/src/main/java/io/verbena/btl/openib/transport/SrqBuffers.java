package io.verbena.btl.openib.transport;

import io.verbena.btl.openib.config.QueueSpec;
import io.verbena.btl.openib.memory.RegisteredBufferPool;
import io.verbena.btl.openib.verbs.Device;

/** A shared receive queue, which starts with some of its buffers and doubles them whenever it runs low. */
final class SrqBuffers {
    final Device.SharedQueue queue;
    final ReceiveBuffers buffers;

    private final QueueSpec.Shared spec;
    private final int most;

    /** Takes a queue that holds {@code most} buffers. */
    SrqBuffers(Device.SharedQueue queue, int most, QueueSpec.Shared spec, RegisteredBufferPool pool, long firstId) {
        this.queue = queue;
        this.most = most;
        this.spec = spec;
        buffers = new ReceiveBuffers(queue, spec, pool, firstId);
        growTo(spec.initial());
    }

    void grow() {
        growTo(2 * buffers.count());
    }

    private void growTo(int wanted) {
        buffers.growTo(Math.min(wanted, most));
        int count = buffers.count();
        if (wanted <= count && count < most && spec.limit() > 0) {
            queue.armLimit((int) Math.min(count, (long) spec.limit() * count / spec.initial()));
        }
    }
}
