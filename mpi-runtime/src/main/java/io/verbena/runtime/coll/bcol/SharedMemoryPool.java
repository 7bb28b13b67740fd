package io.verbena.runtime.coll.bcol;

import io.verbena.mca.Settings;
import io.verbena.spi.job.ProcessContext;

/** The sizes of shared regions, and how much of its share of the host's memory this process has used. */
final class SharedMemoryPool implements BcolComponent.Factory {
    private static final long LEAST_SLOT = 64 << 10;

    /** Slots shrink so that about this many subgroups fit a rank's share. */
    private static final int SUBGROUPS = 8;

    final ProcessContext context;
    final Settings settings;
    final int slots;
    final int slotBytes;
    final long small;

    private final long share;

    /** Unlike the slots of this host, the same on all hosts. */
    private final long leastSlot;

    private long used;

    SharedMemoryPool(ProcessContext context) {
        this.context = context;
        settings = context.settings();
        slots = settings.get(SharedMemoryComponent.SLOTS);
        share = settings.get(SharedMemoryComponent.HOST_LIMIT) / context.hosts().localSize();
        long most = settings.get(SharedMemoryComponent.SLOT_SIZE) & -SlotRing.LINE;
        leastSlot = Math.min(most, LEAST_SLOT);
        slotBytes = (int) (Math.clamp(share / SUBGROUPS / slots, leastSlot, most) & -SlotRing.LINE);
        small = Math.min(slotBytes, settings.get(SharedMemoryComponent.SMALL));
    }

    /** A slot with a whole call for each member serves every algorithm, and lets many persistent calls fit the share. */
    @Override
    public Steps create(int size, int own, long largestCall) {
        long needed = Math.clamp(largestCall, 1, slotBytes) * (long) size;
        return new SharedMemorySteps(this, size, own, (int)
                Math.min(slotBytes, Math.ceilDiv(needed, SlotRing.LINE) * SlotRing.LINE));
    }

    @Override
    public long largestElement(int size) {
        return leastSlot / size;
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
