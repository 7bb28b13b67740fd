package io.verbena.runtime.p2p;

import io.verbena.spi.memory.Layout;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The arguments of one send or receive. Mutable, so that one object serves many calls. */
public final class Transfer {
    private @Nullable Object buffer;
    private long count;
    private @Nullable Layout layout;
    private int rank;
    private int tag;

    public Transfer set(@Nullable Object buffer, long count, Layout layout, int rank, int tag) {
        this.buffer = buffer;
        this.count = count;
        this.layout = layout;
        this.rank = rank;
        this.tag = tag;
        return this;
    }

    /** Lets the buffer be collected. */
    public void clear() {
        buffer = null;
    }

    public @Nullable Object buffer() {
        return buffer;
    }

    public long count() {
        return count;
    }

    public Layout layout() {
        return Objects.requireNonNull(layout);
    }

    /** The destination or the source. */
    public int rank() {
        return rank;
    }

    public int tag() {
        return tag;
    }
}
