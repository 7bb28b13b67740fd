package io.verbena.pml.ucx;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.verbena.platform.jit.Hot;
import io.verbena.platform.memory.RawMemory;
import io.verbena.spi.pml.Envelope;
import java.lang.foreign.Arena;

/** A reusable {@code ucp_tag_recv_info_t}: the tag and the length of a message. */
@Hot
final class UcpTagRecvInfo implements Envelope {
    private final long address = Arena.global().allocate(JAVA_LONG, 2).address();

    /** A message that UCX has taken out of matching. */
    record Claimed(long handle, int context, int source, int tag, long bytes) implements Envelope {}

    long address() {
        return address;
    }

    long ucxTag() {
        return RawMemory.getLong(address);
    }

    @Override
    public int source() {
        return UcxTag.source(ucxTag());
    }

    @Override
    public int tag() {
        return UcxTag.tag(ucxTag());
    }

    @Override
    public long bytes() {
        return RawMemory.getLong(address + Long.BYTES);
    }
}
