package io.verbena.spi.rcache;

import io.verbena.platform.memory.Memory;
import java.lang.foreign.MemorySegment;
import java.lang.ref.WeakReference;
import java.nio.Buffer;
import org.jspecify.annotations.Nullable;

/** One registered range of a user's memory. */
final class UserRegistration {
    final RegistrationCache cache;
    final Registrar.Pinned region;
    final long start;
    final long end;
    final boolean writable;

    /** Whether lookups can find it. If not, it is deregistered when its last use ends. */
    boolean cached;

    int uses;

    /** Its neighbours among the ranges that nothing uses. */
    @Nullable
    UserRegistration older;

    @Nullable
    UserRegistration newer;

    /** Weak, so that a cached buffer is freed as soon as it would be without the cache. */
    private final WeakReference<Object> owner;

    UserRegistration(
            RegistrationCache cache, Registrar.Pinned region, long start, long end, boolean writable, Memory memory) {
        this.cache = cache;
        this.region = region;
        this.start = start;
        this.end = end;
        this.writable = writable;
        owner = new WeakReference<>(memory.owner());
    }

    long size() {
        return end - start;
    }

    /** Whether the memory may have been freed since it was registered. */
    boolean isStale() {
        Object alive = owner.get();
        return alive == null || (alive instanceof MemorySegment.Scope scope && !scope.isAlive());
    }

    /**
     * Whether it was registered from the same allocation as this memory, which its caller keeps alive. An equal address
     * proves nothing: other pages may have been mapped there.
     */
    @SuppressWarnings("ReferenceEquality") // Buffers with equal contents are different memory.
    boolean isPartOf(Memory memory) {
        Object alive = owner.get();
        return alive == memory.owner()
                || memory.scope()
                        .equals(
                                alive instanceof Buffer view
                                        ? MemorySegment.ofBuffer(view).scope()
                                        : alive);
    }
}
