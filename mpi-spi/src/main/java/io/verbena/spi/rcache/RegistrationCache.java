package io.verbena.spi.rcache;

import io.verbena.platform.memory.Lifetime;
import io.verbena.platform.memory.Memory;
import io.verbena.spi.btl.Registration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Registers users' buffers with one {@link Registrar}, and keeps them registered for the next message.
 *
 * <p>An entry is served only for the allocation that it was made from, which the JVM can tell, so nothing has to watch
 * {@code free}. Memory whose lifetime the JVM does not know is registered for each use.
 */
public final class RegistrationCache {
    /** Entries examined for freed memory at each miss, and at each {@link #dropSomeStale()}. */
    private static final int STALE_CHECKS = 16;

    final Registrar registrar;
    final long deviceLimit;
    long bytes;

    private final RegistrationBudget budget;

    /** By address, and never overlapping. */
    private final List<UserRegistration> entries = new ArrayList<>();

    private final ArrayDeque<Use> idleUses = new ArrayDeque<>();
    private int staleCursor;

    public RegistrationCache(RegistrationBudget budget, Registrar registrar, long deviceLimit) {
        this.budget = budget;
        this.registrar = registrar;
        this.deviceLimit = deviceLimit;
    }

    /** One use of a registered range. */
    public final class Use implements Registration {
        private UserRegistration range;
        private long address;
        private long length;

        /** Keeps the buffer allocated while the device may touch it. */
        private @Nullable Memory memory;

        private Use(UserRegistration range) {
            this.range = range;
        }

        public long localKey() {
            return range.region.localKey();
        }

        public long length() {
            return length;
        }

        @Override
        public long key() {
            return range.region.remoteKey();
        }

        @Override
        public long address() {
            return address;
        }

        @Override
        public void release() {
            if (memory == null) {
                throw new IllegalStateException("a registration was released twice");
            }
            if (--range.uses == 0) {
                if (range.cached) {
                    budget.addIdle(range);
                } else {
                    budget.deregister(range);
                }
            }
            memory = null;
            idleUses.push(this);
        }
    }

    /** Returns null if the range cannot be registered now. */
    public @Nullable Use register(Memory memory, long offset, long length, boolean writable) {
        Objects.checkFromIndexSize(offset, length, memory.size());
        if (length == 0 || !memory.hasStableAddress() || (writable && memory.isReadOnly())) {
            return null;
        }
        long start = memory.segment().address() + offset;
        UserRegistration range = find(memory, start, start + length, writable);
        if (range != null) {
            budget.hits++;
            if (range.uses == 0) {
                budget.removeIdle(range);
            }
        } else {
            budget.misses++;
            range = add(memory, start, start + length, writable);
            if (range == null) {
                budget.countRefusal();
                return null;
            }
        }
        range.uses++;
        Use use = idleUses.isEmpty() ? new Use(range) : idleUses.pop();
        use.range = range;
        use.address = start;
        use.length = length;
        use.memory = memory;
        return use;
    }

    private @Nullable UserRegistration find(Memory memory, long start, long end, boolean writable) {
        int index = firstEndingAfter(start);
        if (index == entries.size()) {
            return null;
        }
        UserRegistration range = entries.get(index);
        return range.start <= start && end <= range.end && (range.writable || !writable) && range.isPartOf(memory)
                ? range
                : null;
    }

    /** Replaces the entries that a range overlaps, growing it over those of the same allocation. */
    private @Nullable UserRegistration add(Memory memory, long start, long end, boolean writable) {
        dropSomeStale();
        if (!budget.caching || memory.lifetime() == Lifetime.UNKNOWN || !budget.fitsCache(end - start)) {
            return pin(memory, start, end, writable);
        }
        long wideStart = start;
        long wideEnd = end;
        for (int index = firstEndingAfter(start); index < entries.size() && entries.get(index).start < end; ) {
            UserRegistration overlapped = entries.get(index);
            if (overlapped.isPartOf(memory)) {
                wideStart = Math.min(wideStart, overlapped.start);
                wideEnd = Math.max(wideEnd, overlapped.end);
            }
            drop(overlapped);
        }
        boolean widen = wideEnd - wideStart > end - start && budget.fitsCache(wideEnd - wideStart);
        UserRegistration range = widen ? pin(memory, wideStart, wideEnd, writable) : null;
        range = range != null ? range : pin(memory, start, end, writable);
        if (range != null) {
            range.cached = true;
            entries.add(firstEndingAfter(range.start), range);
        }
        return range;
    }

    /** Asks for writing whenever it might be allowed, so that a buffer that is sent and then received into is pinned once. */
    private @Nullable UserRegistration pin(Memory memory, long start, long end, boolean writable) {
        UserRegistration range = memory.isReadOnly() ? null : budget.register(this, memory, start, end, true);
        return range != null || writable ? range : budget.register(this, memory, start, end, false);
    }

    /** Looks at a few entries, and gives back the pages of those whose memory has been freed. */
    public void dropSomeStale() {
        for (int left = Math.min(STALE_CHECKS, entries.size()); left > 0; left--) {
            staleCursor = (staleCursor + 1) % entries.size();
            if (entries.get(staleCursor).isStale()) {
                drop(entries.get(staleCursor--));
            }
        }
    }

    /** Deregisters every cached range, each as soon as nothing uses it. */
    public void dropAll() {
        while (!entries.isEmpty()) {
            drop(entries.getLast());
        }
    }

    /** Takes an entry out of the cache, and deregisters it unless it is in use. */
    void drop(UserRegistration range) {
        entries.remove(firstEndingAfter(range.start));
        range.cached = false;
        if (range.uses == 0) {
            budget.removeIdle(range);
            budget.deregister(range);
        }
    }

    private int firstEndingAfter(long address) {
        int low = 0;
        int high = entries.size();
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (entries.get(middle).end > address) {
                high = middle;
            } else {
                low = middle + 1;
            }
        }
        return low;
    }
}
