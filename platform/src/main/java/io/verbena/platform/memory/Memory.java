package io.verbena.platform.memory;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_SHORT_UNALIGNED;

import io.verbena.platform.jit.Cold;
import io.verbena.platform.jit.Hot;
import io.verbena.platform.jit.Inline;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.ref.Reference;
import java.nio.Buffer;
import org.jspecify.annotations.Nullable;

/**
 * One whole buffer, with what is known of its lifetime. Immutable. Holding a {@code Memory} keeps the buffer from
 * being collected, so whatever outlives an operation must hold {@link #owner()} weakly instead.
 *
 * <p>Every access is checked against the bounds. Memory that nobody can free meanwhile is then reached by
 * {@link RawMemory}, and the rest through its segment, which throws if the arena has been closed.
 */
@SuppressWarnings("ReachabilityFenceUsage") // No raw access follows an exception, and finally would cost C1.
public final class Memory {
    /** The buffer of an operation that moves no data. */
    public static final Memory EMPTY = of(MemorySegment.ofArray(new byte[0]));

    /** The whole address space, under the rules of {@link RawMemory}. Offsets in it are addresses. */
    public static final Memory ALL = ofLibrary(RawMemory.ALL);

    /** With {@link #offset}, where {@link RawMemory} finds the first byte. */
    final @Nullable Object base;

    final long offset;
    final long size;

    /** The bytes that raw accesses may read, and write: all, or -1. */
    final long readable;

    final long writable;

    /** The same, for a call that makes no check of the arena. */
    final long plainlyReadable;

    final long plainlyWritable;

    /** A native call would crash on a mapped file that has been cut short, where the JVM throws. */
    final boolean safeForLibc;

    /** The {@link Primitives} that the container's class rules out. */
    final int refused;

    final @Nullable MemoryCopier copier;

    /** An array, an NIO buffer or a segment. */
    private final Object source;

    private final Lifetime lifetime;
    private final Backing backing;
    private final boolean readOnly;
    private final long start;

    /** Made when first wanted, since that is most of the cost of meeting a new buffer. A race makes two equal ones. */
    private @Nullable MemorySegment segment;

    private Memory(
            Object source,
            Lifetime lifetime,
            @Nullable Object base,
            long offset,
            long start,
            long size,
            boolean readOnly,
            Backing backing,
            int held,
            @Nullable MemoryCopier copier) {
        this.source = source;
        this.lifetime = lifetime;
        this.backing = backing;
        this.base = base;
        this.offset = offset;
        this.start = start;
        this.size = size;
        this.readOnly = readOnly;
        this.copier = copier;
        refused = Primitives.ALL & ~held;
        boolean steady = lifetime != Lifetime.CLOSEABLE && backing != Backing.FILE && copier == null;
        readable = RawMemory.INTERNAL && steady ? size : -1;
        writable = readOnly ? -1 : readable;
        plainlyReadable = steady && backing == Backing.MEMORY && lifetime != Lifetime.CONFINED ? size : -1;
        plainlyWritable = readOnly ? -1 : plainlyReadable;
        safeForLibc = steady && backing != Backing.PERHAPS_FILE;
    }

    private static Memory of(Object source, MemorySegment segment, Lifetime lifetime, Backing backing, int held) {
        Memory memory = new Memory(
                source,
                lifetime,
                RawMemory.INTERNAL
                        ? RawMemory.baseOf(segment)
                        : segment.heapBase().orElse(null),
                RawMemory.INTERNAL ? RawMemory.offsetOf(segment) : segment.address(),
                segment.address(),
                segment.byteSize(),
                segment.isReadOnly(),
                backing,
                held,
                null);
        if (lifetime == Lifetime.CONFINED) {
            memory.segment = segment.reinterpret(Arena.global(), null);
        }
        return memory;
    }

    /** Describes a segment, heap or native. A confined one must be alive and belong to the calling thread. */
    public static Memory of(MemorySegment segment) {
        return of(
                segment,
                segment,
                lifetimeOf(segment),
                segment.isMapped() ? Backing.FILE : Backing.MEMORY,
                Primitives.ALL);
    }

    /** The same for a segment of the user's, which may have been made from any address. */
    static Memory ofUsers(MemorySegment segment) {
        Lifetime lifetime = lifetimeOf(segment);
        return of(segment, segment, lifetime, Backing.of(segment, lifetime), Primitives.ALL);
    }

    private static Lifetime lifetimeOf(MemorySegment segment) {
        return segment.isNative() ? Scopes.lifetimeOf(segment) : Lifetime.HEAP;
    }

    /** Describes a buffer from index 0 to its capacity, whatever its position and limit. */
    @Inline
    public static Memory of(Buffer buffer) {
        int held = Primitives.heldBy(buffer);
        Memory stored = storageOf(buffer, held);
        return Primitives.isSwapped(buffer, held) ? stored.swapped(held) : stored;
    }

    @Cold
    private Memory swapped(int held) {
        return withCopier(new SwappedBytes(this, Primitives.widthOf(held)));
    }

    @Inline
    private static Memory storageOf(Buffer buffer, int held) {
        if (RawMemory.INTERNAL && !RawMemory.isOfSegment(buffer)) {
            Object array = RawMemory.baseOf(buffer);
            long offset = RawMemory.offsetOf(buffer);
            long size = RawMemory.sizeOf(buffer);
            boolean readOnly = buffer.isReadOnly();
            if (array != null) {
                long start = offset - RawMemory.offsetOfElements(array);
                return new Memory(
                        buffer, Lifetime.HEAP, array, offset, start, size, readOnly, Backing.MEMORY, held, null);
            }
            if (buffer.isDirect()) {
                Backing backing = Backing.of(buffer, offset + size);
                return new Memory(
                        buffer, Lifetime.COLLECTED, null, offset, offset, size, readOnly, backing, held, null);
            }
        }
        return throughSegment(buffer, held);
    }

    @Cold
    private static Memory throughSegment(Buffer buffer, int held) {
        Buffer whole = buffer.duplicate().clear();
        MemorySegment segment = MemorySegment.ofBuffer(whole);
        if (buffer.isDirect() && Scopes.belongsToBuffer(segment, whole)) {
            return of(
                    buffer,
                    segment,
                    Lifetime.COLLECTED,
                    Backing.of(buffer, segment.address() + segment.byteSize()),
                    held);
        }
        Lifetime lifetime = lifetimeOf(segment);
        Backing backing = Backing.of(segment, lifetime);
        // The segment of a typed view does not say that it is mapped.
        boolean ask = backing != Backing.FILE && buffer.isDirect();
        Backing viewed = ask ? Backing.of(buffer, segment.address() + segment.byteSize()) : backing;
        return of(segment, segment, lifetime, viewed == Backing.MEMORY ? backing : viewed, held);
    }

    /** Describes an array of any primitive type but {@code boolean}; null for any other object. */
    @Inline
    public static @Nullable Memory ofArray(Object array) {
        long size = Primitives.sizeOf(array);
        if (size < 0) {
            return null;
        }
        long offset = RawMemory.INTERNAL ? RawMemory.offsetOfElements(array) : 0;
        return new Memory(
                array, Lifetime.HEAP, array, offset, 0, size, false, Backing.MEMORY, Primitives.heldBy(array), null);
    }

    /** Describes native memory that the library allocated, and will neither free under an operation nor cut short. */
    public static Memory ofLibrary(MemorySegment segment) {
        return of(segment, segment, Lifetime.LIBRARY, Backing.MEMORY, Primitives.ALL);
    }

    /** The same buffer, with every access made by a {@link MemoryCopier}. It has no {@link #array()} and no stable address. */
    public Memory withCopier(MemoryCopier copier) {
        return new Memory(source, lifetime, base, offset, start, size, readOnly, backing, ~refused, copier);
    }

    /** Whether only {@link Copies}, {@link BlockCopies}, {@link #get} and {@link #put} see the right bytes. */
    public boolean hasCopier() {
        return copier != null;
    }

    /** Whether {@link #start()} is an address on a CUDA device. */
    public boolean isOnGpu() {
        return copier != null && copier.isOfGpu();
    }

    /** The bytes as they are stored, accessible from any thread. */
    public MemorySegment segment() {
        MemorySegment made = segment;
        if (made == null) {
            made = source instanceof Buffer buffer
                    ? MemorySegment.ofBuffer(buffer.duplicate().clear())
                    : source instanceof MemorySegment given ? given : Primitives.segmentOf(source);
            segment = made;
        }
        return made;
    }

    public long size() {
        return size;
    }

    /** The address of the first byte; on the heap, its distance from the start of the array. */
    public long start() {
        return start;
    }

    /** The array that holds the bytes, if there is one and the JDK tells. */
    public @Nullable Object array() {
        return copier == null ? base : null;
    }

    public boolean isReadOnly() {
        return readOnly;
    }

    public Lifetime lifetime() {
        return lifetime;
    }

    /** The scope that the memory was allocated in. Views of one allocation have equal scopes. */
    public MemorySegment.Scope scope() {
        return (source instanceof MemorySegment given ? given : segment()).scope();
    }

    /** An object that stays reachable only while the memory is in use: the array or buffer, or else the arena's scope. */
    public Object owner() {
        return source instanceof MemorySegment given ? given.scope() : source;
    }

    /** Whether native code or a device may use the memory's address for as long as an operation holds this object. */
    @Inline
    public boolean hasStableAddress() {
        return lifetime != Lifetime.HEAP && lifetime != Lifetime.CLOSEABLE && backing != Backing.FILE && copier == null;
    }

    /** Whether the user can take the memory away in mid-operation, by closing its arena or cutting its file short. */
    public boolean mayVanish() {
        return lifetime == Lifetime.CLOSEABLE || backing == Backing.FILE;
    }

    /** Whether the addresses are a mapped file's, or may be. */
    public boolean mayBeFile() {
        return backing == Backing.FILE || backing == Backing.PERHAPS_FILE;
    }

    /** Whether every call must ask {@link #isReachable}. */
    public boolean isUnproven() {
        return backing != Backing.MEMORY;
    }

    /** Whether the processor can load from a range, and if need be store to it. The range is not checked. */
    public boolean isReachable(long at, long length, boolean writing) {
        return backing == Backing.MEMORY
                || (Pages.areReadable(start + at, length)
                        && !(writing && backing == Backing.ADDRESS && length > 0 && Pages.isReadOnly(start + at)));
    }

    /** The JVM reports a failed access to a mapped file only some time later, so this looks first. */
    void guard(long at, long length) {
        if (backing == Backing.FILE
                && length > 0
                && at >= 0
                && length <= size - at
                && !Pages.isReadable(start + at + length - 1)) {
            throw new IllegalStateException("the mapped file has been cut short");
        }
    }

    /** Whether loads and stores of these {@link Primitives} need no check but those of bounds and arena. */
    public boolean isOrdinaryFor(int primitives) {
        return (primitives & refused) == 0 && backing == Backing.MEMORY && copier == null;
    }

    /** Whether the two have their {@linkplain #start() starts} on one scale, and so may share bytes. */
    @SuppressWarnings("ReferenceEquality") // Arrays with equal contents are different memory.
    @Hot
    public boolean isBeside(Memory other) {
        if (RawMemory.INTERNAL || (lifetime != Lifetime.HEAP && other.lifetime != Lifetime.HEAP)) {
            return base == other.base;
        }
        return segment().asOverlappingSlice(other.segment()).isPresent();
    }

    /** Whether the first {@code length} bytes of this and the first {@code otherLength} of another have any in common. */
    @Inline
    public boolean overlaps(long length, Memory other, long otherLength) {
        return other.start - start < length && start - other.start < otherLength && isBeside(other);
    }

    /** False if the memory's arena is closed, or confined to another thread. Ask at the start of every call. */
    public boolean isUsableByThisThread() {
        return (lifetime != Lifetime.CLOSEABLE && lifetime != Lifetime.CONFINED)
                || (scope().isAlive() && ((MemorySegment) source).isAccessibleBy(Thread.currentThread()));
    }

    @Cold
    boolean isConfinedHere(long bytes, boolean writing) {
        return lifetime == Lifetime.CONFINED
                && bytes <= size
                && isOrdinaryFor(0)
                && !(writing && readOnly)
                && isUsableByThisThread();
    }

    /** Reads an integer of 1, 2, 4 or 8 bytes, with its sign, at any alignment. */
    @Hot
    public long get(long at, int bytes) {
        if (at < 0 || at > readable - bytes) {
            return getChecked(at, bytes);
        }
        long value = bytes == Long.BYTES
                ? RawMemory.getLong(base, offset + at)
                : bytes == Integer.BYTES ? RawMemory.getInt(base, offset + at) : getNarrow(at, bytes);
        Reference.reachabilityFence(this);
        return value;
    }

    @Cold
    private long getNarrow(long at, int bytes) {
        checkNarrow(bytes);
        return bytes == Short.BYTES ? RawMemory.getShort(base, offset + at) : RawMemory.getByte(base, offset + at);
    }

    @Cold
    private long getChecked(long at, int bytes) {
        if (copier != null) {
            Memory value = of(MemorySegment.ofArray(new long[1]));
            Copies.copy(this, at, value, 0, bytes);
            return value.get(0, bytes);
        }
        guard(at, bytes);
        return switch (bytes) {
            case Long.BYTES -> segment().get(JAVA_LONG_UNALIGNED, at);
            case Integer.BYTES -> segment().get(JAVA_INT_UNALIGNED, at);
            case Short.BYTES -> segment().get(JAVA_SHORT_UNALIGNED, at);
            default -> segment().get(JAVA_BYTE, at);
        };
    }

    /** Writes the low 1, 2, 4 or 8 bytes of an integer, at any alignment. */
    @Hot
    public void put(long at, int bytes, long value) {
        if (at < 0 || at > writable - bytes) {
            putChecked(at, bytes, value);
        } else if (bytes == Long.BYTES) {
            RawMemory.putLong(base, offset + at, value);
        } else if (bytes == Integer.BYTES) {
            RawMemory.putInt(base, offset + at, (int) value);
        } else {
            putNarrow(at, bytes, value);
        }
        Reference.reachabilityFence(this);
    }

    @Cold
    private void putNarrow(long at, int bytes, long value) {
        checkNarrow(bytes);
        if (bytes == Short.BYTES) {
            RawMemory.putShort(base, offset + at, (short) value);
        } else {
            RawMemory.putByte(base, offset + at, (byte) value);
        }
    }

    @Cold
    private void putChecked(long at, int bytes, long value) {
        if (copier != null) {
            Memory staged = of(MemorySegment.ofArray(new long[1]));
            staged.put(0, bytes, value);
            Copies.copy(staged, 0, this, at, bytes);
            return;
        }
        guard(at, bytes);
        switch (bytes) {
            case Long.BYTES -> segment().set(JAVA_LONG_UNALIGNED, at, value);
            case Integer.BYTES -> segment().set(JAVA_INT_UNALIGNED, at, (int) value);
            case Short.BYTES -> segment().set(JAVA_SHORT_UNALIGNED, at, (short) value);
            default -> segment().set(JAVA_BYTE, at, (byte) value);
        }
    }

    private static void checkNarrow(int bytes) {
        if (bytes != Short.BYTES && bytes != Byte.BYTES) {
            throw new IllegalArgumentException("no integer has " + bytes + " bytes");
        }
    }
}
