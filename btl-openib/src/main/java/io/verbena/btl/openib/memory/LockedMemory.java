package io.verbena.btl.openib.memory;

import io.verbena.btl.openib.config.MemoryParams;
import io.verbena.btl.openib.verbs.Device;
import io.verbena.mca.PerfVariables;
import io.verbena.mca.Settings;
import io.verbena.mca.VerbenaException;
import io.verbena.platform.memory.Memory;
import org.jspecify.annotations.Nullable;

/**
 * Accounts for all that this process has registered, since memlock is one limit over every device. When room is short,
 * it deregisters the cached ranges that have been unused for longest.
 */
public final class LockedMemory {
    final boolean caching;
    long hits;
    long misses;

    private final MemoryLimits limits;
    private final long cacheLimit;
    private final long reserved;
    private long userBytes;
    private long ownBytes;
    private long evictions;
    private long refusals;
    private @Nullable UserRegistration oldest;
    private @Nullable UserRegistration newest;

    /** Keeps {@code reserved} bytes of the limit from users' buffers, for the transport's own. */
    public LockedMemory(Settings settings, MemoryLimits limits, long reserved) {
        this.limits = limits;
        this.reserved = reserved;
        caching = MemoryParams.leavesPinned(settings) || settings.get(MemoryParams.LEAVE_PINNED_PIPELINE);
        long cap = settings.get(MemoryParams.CACHE_LIMIT);
        cacheLimit = cap == 0 ? Long.MAX_VALUE : cap;
    }

    public void publish(PerfVariables variables) {
        variables.add("btl_openib_rcache_hits", "Buffers that were found registered already.", () -> hits);
        variables.add("btl_openib_rcache_misses", "Buffers that had to be registered.", () -> misses);
        variables.add(
                "btl_openib_rcache_evictions", "Cached registrations that were dropped to make room.", () -> evictions);
        variables.add(
                "btl_openib_rcache_refusals", "Buffers that could not be registered, and were copied.", () -> refusals);
        variables.add("btl_openib_rcache_bytes", "Bytes of users' buffers that are registered now.", () -> userBytes);
        variables.add("btl_openib_buffer_bytes", "Bytes of the transport's own registered buffers.", () -> ownBytes);
    }

    public String statistics() {
        return "registration cache: " + hits + " hits, " + misses + " misses, " + evictions + " evictions, " + refusals
                + " refusals";
    }

    /** The error for buffers of our own that could not be registered. */
    public VerbenaException shortage(long bytes) {
        return limits.shortage(ownBytes + bytes);
    }

    /** Registers buffers of our own, for good. Returns null if even an empty cache leaves no room. */
    Device.@Nullable Region registerOwn(Device device, long address, long length, Device.Access access) {
        Device.Region region = registerEvicting(device, address, length, access);
        ownBytes += region == null ? 0 : length;
        return region;
    }

    /** Whether a range could stay cached, were it alone. */
    boolean fitsCache(long length) {
        return length <= Math.min(cacheLimit, userBudget());
    }

    /** Registers a user's range, which {@link #deregister} ends. Returns null if it must be copied instead. */
    @Nullable
    UserRegistration register(RegistrationCache cache, Memory memory, long start, long end, boolean writable) {
        long length = end - start;
        if (length > Math.min(userBudget(), cache.deviceLimit)) {
            return null;
        }
        long goal = fitsCache(length) ? Math.min(cacheLimit, userBudget()) : userBudget();
        while (oldest != null && (userBytes + length > goal || cache.bytes + length > cache.deviceLimit)) {
            evict(oldest);
        }
        if (userBytes + length > userBudget() || cache.bytes + length > cache.deviceLimit) {
            return null;
        }
        Device.Region region =
                registerEvicting(cache.device, start, length, writable ? Device.Access.ALL : Device.Access.REMOTE_READ);
        if (region == null) {
            return null;
        }
        userBytes += length;
        cache.bytes += length;
        return new UserRegistration(cache, region, start, end, writable, memory);
    }

    void countRefusal() {
        refusals++;
    }

    /** An eighth of the limit is kept for the buffers of peers that have not connected yet. */
    private long userBudget() {
        return limits.memlock() / 8 * 7 - Math.max(ownBytes, reserved);
    }

    /** Each failure evicts twice as much as the last, so that a range that can never be pinned takes few calls. */
    private Device.@Nullable Region registerEvicting(Device device, long address, long length, Device.Access access) {
        Device.Region region = device.register(address, length, access);
        for (long toFree = length; region == null && oldest != null; toFree *= 2) {
            for (long goal = userBytes - toFree; oldest != null && userBytes > goal; ) {
                evict(oldest);
            }
            region = device.register(address, length, access);
        }
        return region;
    }

    void deregister(UserRegistration range) {
        range.region.close();
        userBytes -= range.size();
        range.cache.bytes -= range.size();
    }

    private void evict(UserRegistration range) {
        evictions++;
        range.cache.drop(range);
    }

    /** Notes that a cached range's last use has ended. */
    void addIdle(UserRegistration range) {
        range.older = newest;
        if (newest == null) {
            oldest = range;
        } else {
            newest.newer = range;
        }
        newest = range;
        while (oldest != null && userBytes > cacheLimit) {
            evict(oldest);
        }
    }

    void removeIdle(UserRegistration range) {
        if (range.older == null) {
            oldest = range.newer;
        } else {
            range.older.newer = range.newer;
        }
        if (range.newer == null) {
            newest = range.older;
        } else {
            range.newer.older = range.older;
        }
        range.older = null;
        range.newer = null;
    }
}
