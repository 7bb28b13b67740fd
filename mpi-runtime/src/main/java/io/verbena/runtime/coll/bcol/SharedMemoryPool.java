package io.verbena.runtime.coll.bcol;

import io.verbena.mca.Settings;
import io.verbena.spi.job.ProcessContext;

/** The sizes of shared regions, and how much of its share of the host's memory this process has used. */
final class SharedMemoryPool implements BcolComponent.Factory {
    final ProcessContext context;
    final Settings settings;
    final int slots;
    final int slotBytes;
    final long small;

    private final long share;
    private long used;

    SharedMemoryPool(ProcessContext context) {
        this.context = context;
        settings = context.settings();
        slots = settings.get(SharedMemoryComponent.SLOTS);
        slotBytes = (int) (settings.get(SharedMemoryComponent.SLOT_SIZE) & -Ring.LINE);
        small = Math.min(slotBytes, settings.get(SharedMemoryComponent.SMALL));
        share = settings.get(SharedMemoryComponent.HOST_LIMIT) / context.hosts().localSize();
    }

    @Override
    public Steps create(int size, int own) {
        return new SharedMemorySteps(this, size, own);
    }

    @Override
    public long largestElement(int size) {
        return slotBytes / size;
    }

    boolean take(long bytes) {
        if (used > 0 && used + bytes > share) {
            return false;
        }
        used += bytes;
        return true;
    }

    void giveBack(long bytes) {
        used -= bytes;
    }
}
