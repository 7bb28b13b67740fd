package io.verbena.spi.memory;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * One whole buffer, with what is known of its lifetime. Immutable. Holding a {@code Memory} keeps the buffer from
 * being collected, so whatever outlives an operation must hold {@link #owner()} weakly instead.
 */
public final class Memory {
    /** The buffer of an operation that moves no data. */
    public static final Memory EMPTY = of(MemorySegment.ofArray(new byte[0]));

    private final MemorySegment original;
    private final MemorySegment segment;
    private final Object owner;
    private final Lifetime lifetime;
    private final long size;
    private final boolean readOnly;
    private final boolean safeForLibc;

    /** Only a cache. Volatile, so that another thread never finds it half constructed. */
    private volatile @Nullable ArrayTails tails;

    private Memory(MemorySegment original, Object owner, Lifetime lifetime, boolean mayBeFile) {
        this.original = original;
        this.segment = lifetime == Lifetime.CONFINED ? original.reinterpret(Arena.global(), null) : original;
        this.owner = owner;
        this.lifetime = lifetime;
        this.size = original.byteSize();
        this.readOnly = original.isReadOnly();
        this.safeForLibc =
                lifetime == Lifetime.LIBRARY || (lifetime != Lifetime.CLOSEABLE && !mayBeFile && !original.isMapped());
    }

    /** Describes a segment, heap or native. A confined one must be alive and belong to the calling thread. */
    public static Memory of(MemorySegment segment) {
        return of(segment, false);
    }

    private static Memory of(MemorySegment segment, boolean mayBeFile) {
        if (!segment.isNative()) {
            return new Memory(segment, segment, Lifetime.HEAP, false);
        }
        return new Memory(segment, segment.scope(), Scopes.lifetimeOf(segment), mayBeFile);
    }

    /** Describes a buffer from index 0 to its capacity, whatever its position and limit. */
    public static Memory of(Buffer buffer) {
        Buffer whole = buffer.duplicate().clear();
        MemorySegment segment = MemorySegment.ofBuffer(whole);
        // A typed view does not tell whether its bytes are a mapped file's.
        boolean mayBeFile = buffer.isDirect() && !(buffer instanceof ByteBuffer) && !Slices.isOfRegistered(buffer);
        return buffer.isDirect() && Scopes.belongsToBuffer(segment, whole)
                ? new Memory(segment, buffer, Lifetime.COLLECTED, mayBeFile)
                : of(segment, mayBeFile);
    }

    /** Describes native memory that the library allocated and will not free under an operation. */
    public static Memory ofLibrary(MemorySegment segment) {
        return new Memory(segment, segment.scope(), Lifetime.LIBRARY, false);
    }

    /** The bytes, accessible from any thread. */
    public MemorySegment segment() {
        return segment;
    }

    public long size() {
        return size;
    }

    public boolean isReadOnly() {
        return readOnly;
    }

    public Lifetime lifetime() {
        return lifetime;
    }

    /** The scope that the memory was allocated in. Views of one allocation have equal scopes. */
    public MemorySegment.Scope scope() {
        return original.scope();
    }

    /** An object that stays reachable only while the memory is in use: the direct buffer, or else the arena's scope. */
    public Object owner() {
        return owner;
    }

    /** Whether native code or a device may use the memory's address for as long as an operation holds this object. */
    public boolean hasStableAddress() {
        return lifetime != Lifetime.HEAP && lifetime != Lifetime.CLOSEABLE;
    }

    /**
     * A native call would keep a shared arena from being closed, and would crash on a mapped file that has been cut
     * short, where the JVM throws.
     */
    boolean isSafeForLibc() {
        return safeForLibc;
    }

    /** An array's bytes from an offset on. An offset that recurs makes no garbage. */
    MemorySegment arrayFrom(long offset) {
        ArrayTails known = tails;
        if (known == null) {
            known = new ArrayTails(segment);
            tails = known;
        }
        return known.from(offset);
    }

    /** False if the memory's arena is closed, or confined to another thread. Ask at the start of every call. */
    public boolean isUsableByThisThread() {
        return (lifetime != Lifetime.CONFINED && lifetime != Lifetime.CLOSEABLE)
                || (original.scope().isAlive() && original.isAccessibleBy(Thread.currentThread()));
    }
}
