package io.verbena.platform.memory;

import io.verbena.platform.jit.Cold;
import io.verbena.platform.jit.Hot;
import java.lang.foreign.MemorySegment;
import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Finds what lies before a slice. Java has no pointers, so a program whose datatype has negative displacements passes
 * the tail of a larger buffer, and expects the type to reach back into the rest. Any thread may call.
 */
public final class Slices {
    private static final Map<Long, Whole> BY_END = new ConcurrentHashMap<>();
    private static final ReferenceQueue<ByteBuffer> COLLECTED = new ReferenceQueue<>();

    /** Spares a loop that slices one buffer the search. */
    private static volatile @Nullable Whole lastFound;

    private Slices() {}

    /** Notes a new direct buffer. Noting its slices instead would slow down every loop that makes them. */
    @Cold
    public static void register(ByteBuffer whole) {
        for (Reference<?> gone = COLLECTED.poll(); gone != null; gone = COLLECTED.poll()) {
            BY_END.remove(((Whole) gone).end, gone);
        }
        long end = endOf(whole);
        BY_END.put(end, new Whole(whole, end));
    }

    /** The array or registered buffer that an NIO buffer is the tail of; else the argument itself. */
    public static @Nullable Object wholeOf(@Nullable Object buffer) {
        if (buffer instanceof ArrayTails.OfBooleans flags) {
            return flags.array;
        }
        if (!(buffer instanceof Buffer tail) || Primitives.isSwapped(tail, Primitives.heldBy(tail))) {
            return buffer;
        }
        if (tail.hasArray()) {
            Object array = tail.array();
            return tail.arrayOffset() + tail.capacity() == java.lang.reflect.Array.getLength(array) ? array : tail;
        }
        Whole entry = tail.isDirect() && tail.capacity() > 0 ? BY_END.get(endOf(tail)) : null;
        ByteBuffer whole = entry == null ? null : entry.get();
        return whole == null ? tail : whole;
    }

    /** Whether a registered buffer that is still alive ends at this address. */
    @Hot
    static boolean isEndOfRegistered(long address) {
        Whole entry = lastFound;
        if (entry == null || entry.end != address || entry.refersTo(null)) {
            entry = BY_END.get(address);
            lastFound = entry;
        }
        return entry != null && !entry.refersTo(null);
    }

    private static long endOf(Buffer direct) {
        MemorySegment bytes = MemorySegment.ofBuffer(direct.duplicate().clear());
        return bytes.address() + bytes.byteSize();
    }

    private static final class Whole extends WeakReference<ByteBuffer> {
        private final long end;

        Whole(ByteBuffer buffer, long end) {
            super(buffer, COLLECTED);
            this.end = end;
        }
    }
}
