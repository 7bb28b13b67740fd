package io.verbena.platform.memory;

import io.verbena.platform.jit.Hot;
import io.verbena.platform.jit.Inline;
import java.lang.foreign.MemorySegment;
import java.lang.ref.WeakReference;
import java.nio.Buffer;
import org.jspecify.annotations.Nullable;

/**
 * Turns what users pass as a buffer into a {@link Memory}, without allocating when they pass it again, or pass a new
 * slice of the same bytes, as a loop that calls {@code MPI.slice} does.
 *
 * <p>The whole table is held weakly, so each collection empties it and it keeps no buffer alive. Any thread may call:
 * an entry's memory suits every buffer that the entry has named, and a lost race costs one more miss.
 */
public final class MemoryCache {
    private static final int SLOTS = 1024;
    private static final int WAYS = 4;

    private static WeakReference<@Nullable KnownBuffer @Nullable []> table = new WeakReference<>(null);

    private static int evictions;

    private MemoryCache() {}

    /**
     * Describes a primitive array, an NIO buffer or a segment.
     *
     * @return null for anything else, and for {@code boolean[]}, which cannot be a segment
     * @throws IllegalArgumentException for a {@code CharBuffer} over a string
     * @throws IllegalStateException if a confined arena is closed
     * @throws WrongThreadException if it is confined to another thread
     */
    @SuppressWarnings("ReferenceEquality") // Buffers with equal contents are different memory.
    @Inline
    public static @Nullable Memory of(Object buffer) {
        @Nullable KnownBuffer[] entries = table.get();
        // A new object's identity hash is a call into the JVM, and would not find the last slice like it.
        int hash = RawMemory.INTERNAL && buffer instanceof Buffer view
                ? RawMemory.hashOfRange(view)
                : System.identityHashCode(buffer);
        int home = hash & (SLOTS - 1);
        KnownBuffer first = entries == null ? null : entries[home];
        return first != null && first.buffer == buffer ? first.memory : search(buffer, entries, home);
    }

    /**
     * Like {@link #of}, in the usual case: a buffer that holds so many bytes of these {@link Primitives}, may be used so, and cannot be freed
     * under the call. Anything else gives null, and no exception.
     *
     * @param blocking whether the calling thread stays in the library for as long as the memory is in use
     */
    @Hot
    public static @Nullable Memory plain(
            @Nullable Object buffer, long bytes, int primitives, boolean writing, boolean blocking) {
        if (buffer == null || bytes < 0) {
            return null;
        }
        try {
            Memory memory = of(buffer);
            return memory != null
                            && (primitives & memory.refused) == 0
                            && (bytes <= (writing ? memory.plainlyWritable : memory.plainlyReadable)
                                    || (blocking && memory.isConfinedHere(bytes, writing)))
                    ? memory
                    : null;
        } catch (IllegalArgumentException | IllegalStateException | WrongThreadException unusable) {
            return null;
        }
    }

    @Hot(apart = true)
    @SuppressWarnings("ReferenceEquality")
    private static @Nullable Memory search(Object buffer, @Nullable KnownBuffer @Nullable [] entries, int home) {
        for (int way = 0; entries != null && way < WAYS; way++) {
            KnownBuffer entry = entries[home ^ way];
            if (entry != null && (entry.buffer == buffer || entry.suits(buffer))) {
                entry.buffer = buffer;
                return entry.memory;
            }
        }
        return add(buffer, entries, home);
    }

    @Hot(apart = true)
    private static @Nullable Memory add(Object buffer, @Nullable KnownBuffer @Nullable [] entries, int home) {
        Memory memory = describe(buffer);
        if (memory == null) {
            return null;
        }
        if (entries == null) {
            entries = new KnownBuffer[SLOTS];
            table = new WeakReference<>(entries);
        }
        int way = 0;
        while (way < WAYS && entries[home ^ way] != null) {
            way++;
        }
        // Where all ways are taken they yield in turn, or two buffers could evict each other for ever.
        entries[home ^ (way < WAYS ? way : evictions++ & (WAYS - 1))] = entries[home];
        // The newest is found soonest, since an earlier view of its bytes may be of no more use.
        entries[home] = new KnownBuffer(buffer, memory);
        return memory;
    }

    @Inline
    private static @Nullable Memory describe(Object buffer) {
        if (buffer instanceof Buffer nio) {
            return Memory.of(nio);
        }
        Memory array = Memory.ofArray(buffer);
        return array == null && buffer instanceof MemorySegment segment ? Memory.ofUsers(segment) : array;
    }
}
