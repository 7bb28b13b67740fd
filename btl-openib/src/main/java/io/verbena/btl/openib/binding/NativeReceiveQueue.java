package io.verbena.btl.openib.binding;

import static io.verbena.btl.openib.binding.VerbsStructs.put32;
import static io.verbena.btl.openib.binding.VerbsStructs.put64;

import io.verbena.btl.openib.verbs.ReceiveQueue;
import io.verbena.platform.jit.Hot;

/** Posts receives in chains, which ring the device's doorbell once. A device's queues share one chain. */
class NativeReceiveQueue implements ReceiveQueue {
    private static final int CHAIN_LENGTH = 64;
    private static final int LINK = VerbsAbi.IbvRecvWr.SIZE + VerbsAbi.IbvSge.SIZE;

    /** The requests with their buffers, and the word in which a failed request is returned. */
    static final int CHAIN_BYTES = CHAIN_LENGTH * LINK + Long.BYTES;

    final long pointer;
    private final long postReceive;
    private final long chain;
    private int added;

    NativeReceiveQueue(long pointer, long postReceive, long chain) {
        this.pointer = pointer;
        this.postReceive = postReceive;
        this.chain = chain;
    }

    @Override
    @Hot
    public final void addReceive(long id, long address, int length, int localKey) {
        long request = chain + (long) added * LINK;
        long buffer = request + VerbsAbi.IbvRecvWr.SIZE;
        put64(request + VerbsAbi.IbvRecvWr.WR_ID, id);
        put64(request + VerbsAbi.IbvRecvWr.NEXT, request + LINK);
        put64(request + VerbsAbi.IbvRecvWr.SG_LIST, buffer);
        put32(request + VerbsAbi.IbvRecvWr.NUM_SGE, 1);
        put64(buffer + VerbsAbi.IbvSge.ADDR, address);
        put32(buffer + VerbsAbi.IbvSge.LENGTH, length);
        put32(buffer + VerbsAbi.IbvSge.LKEY, localKey);
        if (++added == CHAIN_LENGTH) {
            commitReceives();
        }
    }

    @Override
    @Hot
    public final void commitReceives() {
        if (added > 0) {
            put64(chain + (added - 1L) * LINK + VerbsAbi.IbvRecvWr.NEXT, 0);
            added = 0;
            RdmaCore.post("ibv_post_recv", postReceive, pointer, chain, chain + CHAIN_LENGTH * LINK);
        }
    }
}
