package io.verbena.runtime.osc;

import io.verbena.runtime.error.ErrorClass;
import io.verbena.runtime.error.MpiError;
import io.verbena.spi.memory.Memory;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The memory that this process offers in one window: one region, or in a dynamic window any number. */
final class Exposure {
    /** Attached regions start on multiples of this, and never touch, so that an overrun is caught. */
    private static final long SPACING = 64;

    final Guard guard;
    private final TreeMap<Long, Region> regions = new TreeMap<>();
    private final @Nullable Region only;
    /** Never goes back, so that a stale address cannot reach other memory. */
    private long nextAddress;

    Exposure(Region only) {
        this.only = only;
        this.guard = only.guard();
    }

    /** Starts a dynamic window, with no memory. */
    Exposure() {
        this.only = null;
        this.guard = new Guard();
    }

    /** The region that holds all of a range, if there is one and its arena is open. */
    @Nullable
    Region find(long lowest, long highest) {
        Region region = only;
        if (region == null) {
            Map.Entry<Long, Region> below = regions.floorEntry(lowest);
            region = below == null ? null : below.getValue();
        }
        return region != null
                        && region.holds(lowest, highest)
                        && region.memory().isUsableByThisThread()
                ? region
                : null;
    }

    void attach(Memory memory, long size) {
        for (Region region : regions.values()) {
            long distance =
                    memory.segment().address() - region.memory().segment().address();
            if (sameStorage(memory, region.memory())
                    && (distance == 0 || (distance < region.size() && -distance < size))) {
                throw new MpiError(ErrorClass.RMA_ATTACH, "the buffer overlaps one that is attached already");
            }
        }
        regions.put(nextAddress, new Region(memory, -nextAddress, nextAddress, size, guard));
        nextAddress += (size / SPACING + 2) * SPACING;
    }

    void detach(Memory memory) {
        Region region = regionAt(memory);
        if (!region.memory().segment().equals(memory.segment())) {
            throw new MpiError(ErrorClass.BASE, "the buffer starts inside an attached one; detach that one");
        }
        regions.remove(region.start());
    }

    /** The displacement of a buffer that starts in attached memory. */
    long addressOf(Memory memory) {
        Region region = regionAt(memory);
        return region.start()
                + memory.segment().address()
                - region.memory().segment().address();
    }

    private Region regionAt(Memory memory) {
        for (Region region : regions.values()) {
            long distance =
                    memory.segment().address() - region.memory().segment().address();
            if (sameStorage(memory, region.memory()) && distance >= 0 && distance < Math.max(1, region.size())) {
                return region;
            }
        }
        throw new MpiError(ErrorClass.BASE, "the buffer is not attached to this window");
    }

    /** Whether the two addresses can be compared: both are native, or offsets into one array. */
    private static boolean sameStorage(Memory one, Memory other) {
        return one.segment().heapBase().equals(other.segment().heapBase());
    }
}
