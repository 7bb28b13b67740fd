package io.verbena.spi.rcache;

import io.verbena.mca.PerfVariables;
import io.verbena.mca.Settings;
import io.verbena.platform.memory.Memory;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Accounts for all that this process has registered, since memlock is one limit over every device. When room is short,
 * it deregisters the cached ranges that have been unused for longest.
 */
public final class RegistrationBudget {
    final boolean caching;
    long hits;
    long misses;

    private final long memlock;
    private final long cacheLimit;
    private final long reserved;
    private long userBytes;
    private long ownBytes;
    private long evictions;
    private long refusals;
    private @Nullable UserRegistration oldest;
    private @Nullable UserRegistration newest;

    /** Keeps {@code reserved} bytes of {@code memlock} from users' buffers, for the transport's own. */
    public RegistrationBudget(Settings settings, long memlock, long reserved) {
        this.memlock = memlock;
        this.reserved = reserved;
        caching = RcacheParams.caches(settings);
        long cap = settings.get(RcacheParams.CACHE_LIMIT);
        cacheLimit = cap == 0 ? Long.MAX_VALUE : cap;
    }

    /** Publishes the counters, under the name of a component such as {@code btl_openib}. */
    public void publish(PerfVariables variables, String component) {
        String prefix = component + "_rcache_";
        variables.add(prefix + "hits", "Buffers that were found registered already.", () -> hits);
        variables.add(prefix + "misses", "Buffers that had to be registered.", () -> misses);
        variables.add(prefix + "evictions", "Cached registrations that were dropped to make room.", () -> evictions);
        variables.add(prefix + "refusals", "Buffers that could not be registered, and were copied.", () -> refusals);
        variables.add(prefix + "bytes", "Bytes of users' buffers that are registered now.", () -> userBytes);
    }

    public String statistics() {
        return "registration cache: " + hits + " hits, " + misses + " misses, " + evictions + " evictions, " + refusals
                + " refusals";
    }

    /** The bytes of the transport's own buffers. */
    public long ownBytes() {
        return ownBytes;
    }

    /**
     * Registers a transport's own buffers, for good.
     *
     * @param attempt returns null if it fails, and is then repeated with less in the cache
     * @return null if even an empty cache leaves no room
     */
    public <R> @Nullable R registerOwn(long length, Supplier<@Nullable R> attempt) {
        R region = registerEvicting(length, attempt);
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
        Registrar.Pinned region = registerEvicting(length, () -> cache.registrar.pin(start, length, writable));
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
        return memlock / 8 * 7 - Math.max(ownBytes, reserved);
    }

    /** Each failure evicts twice as much as the last, so that a range that can never be pinned takes few calls. */
    private <R> @Nullable R registerEvicting(long length, Supplier<@Nullable R> attempt) {
        R region = attempt.get();
        for (long toFree = length; region == null && oldest != null; toFree *= 2) {
            for (long goal = userBytes - toFree; oldest != null && userBytes > goal; ) {
                evict(oldest);
            }
            region = attempt.get();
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
