package io.verbena.btl.openib.memory;

import io.verbena.btl.openib.config.DataParams;
import io.verbena.btl.openib.verbs.Device;
import io.verbena.mca.Settings;
import io.verbena.mca.VerbenaException;
import io.verbena.platform.jit.Hot;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Registered blocks of one size. The one returned last is taken first, while it is still in the CPU's cache. */
public final class RegisteredBufferPool {
    /** After the kernel has refused to pin more, it is not asked again for this long. */
    private static final long REFUSAL_NANOS = 1_000_000_000;

    /**
     * How a pool grows.
     *
     * @param most {@link Integer#MAX_VALUE} for no limit
     */
    public record Growth(int first, int step, int most) {
        public static Growth of(Settings settings) {
            int most = settings.get(DataParams.FREE_LIST_MAX);
            return new Growth(
                    settings.get(DataParams.FREE_LIST_NUM),
                    settings.get(DataParams.FREE_LIST_INC),
                    most > 0 ? most : Integer.MAX_VALUE);
        }
    }

    private final RegisteredAllocator source;
    private final long blockSize;
    private final Device.Access access;
    private final Growth growth;
    private RegisteredBuffer[] free = {};
    private int freeCount;
    private long notBefore = System.nanoTime();

    public RegisteredBufferPool(RegisteredAllocator source, long blockSize, Device.Access access, Growth growth) {
        this.source = source;
        this.blockSize = blockSize;
        this.access = access;
        this.growth = growth;
    }

    /**
     * The block that {@link #take()} will return, or null if all are in use and no more can be made.
     *
     * @throws VerbenaException if not even one can be made
     */
    @Hot
    public @Nullable RegisteredBuffer peek() {
        if (freeCount == 0) {
            reserve(free.length == 0 ? growth.first : growth.step, free.length == 0 ? 1 : 0);
        }
        return freeCount == 0 ? null : free[freeCount - 1];
    }

    /** Call only when a block is free. */
    public RegisteredBuffer take() {
        return free[--freeCount];
    }

    public boolean isEmpty() {
        return freeCount == 0;
    }

    /**
     * Grows until {@code wanted} blocks are free, or it can grow no more.
     *
     * @param needed how many must be free, even if that takes the pool past its cap
     * @return how many of the wanted are free
     * @throws VerbenaException if the needed cannot be registered
     */
    public int reserve(int wanted, int needed) {
        int least = needed - freeCount;
        int count = Math.max(least, Math.min(wanted - freeCount, growth.most - free.length));
        if (count > 0 && (least > 0 || System.nanoTime() - notBefore >= 0)) {
            grow(count, Math.max(1, least));
        }
        if (freeCount < needed) {
            throw source.shortage(RegisteredAllocator.stride(blockSize) * wanted);
        }
        return Math.min(wanted, freeCount);
    }

    private void grow(int count, int least) {
        List<RegisteredBuffer> blocks = source.allocate(blockSize, count, access, this);
        if (blocks.isEmpty()) {
            notBefore = System.nanoTime() + REFUSAL_NANOS;
            // Only what is needed, so that other pools still find something.
            blocks = count > least ? source.allocate(blockSize, least, access, this) : blocks;
        }
        free = Arrays.copyOf(free, free.length + blocks.size());
        for (RegisteredBuffer block : blocks) {
            give(block);
        }
    }

    void give(RegisteredBuffer block) {
        free[freeCount++] = block;
    }
}
