package io.verbena.btl.self;

import io.verbena.platform.memory.Memory;
import io.verbena.spi.btl.Btl;
import io.verbena.spi.btl.Endpoint;
import io.verbena.spi.btl.FragmentHandler;
import io.verbena.spi.job.Peer;
import io.verbena.spi.job.ProcessContext;
import io.verbena.spi.memory.Payload;
import io.verbena.spi.progress.Poller;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** Keeps fragments in a buffer until the next poll. It is polled only once it has been used. */
final class SelfBtl implements Btl, Endpoint, Poller {
    /** Two header words and the length. */
    private static final int PREFIX = 3 * Long.BYTES;

    private static final int LEAST_CAPACITY = 16 * 1024;

    private final ProcessContext context;
    private final FragmentHandler handler;
    private final int eagerLimit;
    private final int maxSendSize;
    private @Nullable Memory queue;
    private long written;

    SelfBtl(ProcessContext context, FragmentHandler handler) {
        this.context = context;
        this.handler = handler;
        eagerLimit = context.settings().get(SelfComponent.EAGER_LIMIT).intValue();
        maxSendSize = Math.max(
                eagerLimit, context.settings().get(SelfComponent.MAX_SEND_SIZE).intValue());
    }

    @Override
    public int eagerLimit() {
        return eagerLimit;
    }

    @Override
    public int maxSendSize() {
        return maxSendSize;
    }

    @Override
    public long bandwidth() {
        return 100_000;
    }

    @Override
    public @Nullable Endpoint endpoint(Peer peer) {
        return peer.isSelf() ? this : null;
    }

    @Override
    public Btl btl() {
        return this;
    }

    @Override
    public Peer peer() {
        return context.self();
    }

    @Override
    public boolean send(long header0, long header1, Payload payload, long position, int length) {
        if (queue == null) {
            queue = Memory.of(MemorySegment.ofArray(new byte[LEAST_CAPACITY + maxSendSize]));
            context.progress().add(this);
        }
        if (written + PREFIX + length > queue.size()) {
            return false;
        }
        payload.pack(position, queue, written + PREFIX, length);
        queue.put(written, Long.BYTES, header0);
        queue.put(written + Long.BYTES, Long.BYTES, header1);
        queue.put(written + 2 * Long.BYTES, Long.BYTES, length);
        written += PREFIX + length;
        return true;
    }

    /** Also delivers what the handler sends meanwhile, which ends because the buffer fills. */
    @Override
    public int poll() {
        Memory fragments = queue;
        int delivered = 0;
        for (long read = 0; fragments != null && read < written; delivered++) {
            int length = (int) fragments.get(read + 2 * Long.BYTES, Long.BYTES);
            handler.onFragment(
                    this,
                    fragments.get(read, Long.BYTES),
                    fragments.get(read + Long.BYTES, Long.BYTES),
                    fragments,
                    read + PREFIX,
                    length);
            read += PREFIX + length;
        }
        written = 0;
        return delivered;
    }

    @Override
    public void close() {
        context.progress().remove(this);
    }
}
