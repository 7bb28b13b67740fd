package io.verbena.runtime.osc;

import io.verbena.platform.memory.Memory;
import io.verbena.runtime.error.ErrorClass;
import io.verbena.runtime.error.MpiError;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The memory that this process offers in one window: one region, or in a dynamic window any number. */
final class ExposedMemory {
    /** Attached regions start on multiples of this, and never touch, so that an overrun is caught. */
    private static final long SPACING = 64;

    private static final Object NATIVE = new Object();

    final WindowLock lock;
    private final TreeMap<Long, Region> regions = new TreeMap<>();

    /** The same by where they lie: under their array or {@link #NATIVE}, and then their address. */
    private final IdentityHashMap<Object, TreeMap<Long, Region>> byStorage = new IdentityHashMap<>();

    private final @Nullable Region only;
    /** Never goes back, so that a stale address cannot reach other memory. */
    private long nextAddress;

    ExposedMemory(Region only) {
        this.only = only;
        this.lock = only.lock();
    }

    /** Starts a dynamic window, with no memory. */
    ExposedMemory() {
        this.only = null;
        this.lock = new WindowLock();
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

    void attach(Memory memory, long size, int kind) {
        long address = memory.segment().address();
        TreeMap<Long, Region> neighbours = byStorage.computeIfAbsent(storageOf(memory), _ -> new TreeMap<>());
        Map.Entry<Long, Region> below = neighbours.floorEntry(address + Math.max(1, size) - 1);
        if (below != null && reaches(below, address)) {
            throw new MpiError(ErrorClass.RMA_ATTACH, "the buffer overlaps one that is attached already");
        }
        Region region = new Region(memory, -nextAddress, nextAddress, size, lock, kind);
        regions.put(nextAddress, region);
        neighbours.put(address, region);
        nextAddress += (size / SPACING + 2) * SPACING;
    }

    void detach(Memory memory) {
        Region region = regionAt(memory);
        TreeMap<Long, Region> neighbours = Objects.requireNonNull(byStorage.get(storageOf(memory)));
        if (neighbours.remove(memory.segment().address()) == null) {
            throw new MpiError(ErrorClass.BASE, "the buffer starts inside an attached one; detach that one");
        }
        if (neighbours.isEmpty()) {
            byStorage.remove(storageOf(memory));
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
        long address = memory.segment().address();
        TreeMap<Long, Region> neighbours = byStorage.get(storageOf(memory));
        Map.Entry<Long, Region> below = neighbours == null ? null : neighbours.floorEntry(address);
        if (below == null || !reaches(below, address)) {
            throw new MpiError(ErrorClass.BASE, "the buffer is not attached to this window");
        }
        return below.getValue();
    }

    private static boolean reaches(Map.Entry<Long, Region> attached, long address) {
        return address < attached.getKey() + Math.max(1, attached.getValue().size());
    }

    private static Object storageOf(Memory memory) {
        return memory.segment().heapBase().orElse(NATIVE);
    }
}
