package io.verbena.btl.openib.memory;

import io.verbena.btl.openib.verbs.Device;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A piece of the transport's own registered memory. */
public final class RegisteredBuffer {
    public final long address;
    public final int localKey;
    public final int remoteKey;

    private final @Nullable RegisteredBufferPool pool;

    RegisteredBuffer(long address, Device.Region region, @Nullable RegisteredBufferPool pool) {
        this.address = address;
        this.pool = pool;
        localKey = region.localKey();
        remoteKey = region.remoteKey();
    }

    /** Returns it to the pool that it was taken from. */
    public void release() {
        Objects.requireNonNull(pool).give(this);
    }
}
