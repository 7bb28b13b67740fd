package io.verbena.spi.memory;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_SHORT_UNALIGNED;

import io.verbena.spi.jit.Cold;
import io.verbena.spi.jit.Hot;
import io.verbena.spi.jit.Inline;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.ref.Reference;
import java.nio.Buffer;
import java.nio.ByteBuffer;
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

    /** An array, an NIO buffer or a segment. */
    private final Object source;

    private final Lifetime lifetime;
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
            boolean mayBeFile) {
        this.source = source;
        this.lifetime = lifetime;
        this.base = base;
        this.offset = offset;
        this.start = start;
        this.size = size;
        this.readOnly = readOnly;
        readable = RawMemory.INTERNAL && lifetime != Lifetime.CLOSEABLE ? size : -1;
        writable = readOnly ? -1 : readable;
        plainlyReadable = lifetime == Lifetime.CLOSEABLE || lifetime == Lifetime.CONFINED ? -1 : size;
        plainlyWritable = readOnly ? -1 : plainlyReadable;
        safeForLibc = lifetime != Lifetime.CLOSEABLE && !mayBeFile;
    }

    private static Memory of(Object source, MemorySegment segment, Lifetime lifetime, boolean mayBeFile) {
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
                mayBeFile);
        if (lifetime == Lifetime.CONFINED) {
            memory.segment = segment.reinterpret(Arena.global(), null);
        }
        return memory;
    }

    /** Describes a segment, heap or native. A confined one must be alive and belong to the calling thread. */
    public static Memory of(MemorySegment segment) {
        return of(segment, segment, lifetimeOf(segment), segment.isMapped());
    }

    private static Lifetime lifetimeOf(MemorySegment segment) {
        return segment.isNative() ? Scopes.lifetimeOf(segment) : Lifetime.HEAP;
    }

    /** Describes a buffer from index 0 to its capacity, whatever its position and limit. */
    @Inline
    public static Memory of(Buffer buffer) {
        if (RawMemory.INTERNAL && !RawMemory.isOfSegment(buffer)) {
            Object array = RawMemory.baseOf(buffer);
            long offset = RawMemory.offsetOf(buffer);
            long size = RawMemory.sizeOf(buffer);
            boolean readOnly = buffer.isReadOnly();
            if (array != null) {
                long start = offset - RawMemory.offsetOfElements(array);
                return new Memory(buffer, Lifetime.HEAP, array, offset, start, size, readOnly, false);
            }
            if (buffer.isDirect()) {
                boolean mayBeFile = mayBeFile(buffer, offset + size);
                return new Memory(buffer, Lifetime.COLLECTED, null, offset, offset, size, readOnly, mayBeFile);
            }
        }
        return throughSegment(buffer);
    }

    @Cold
    private static Memory throughSegment(Buffer buffer) {
        Buffer whole = buffer.duplicate().clear();
        MemorySegment segment = MemorySegment.ofBuffer(whole);
        boolean mayBeFile = buffer.isDirect() && mayBeFile(buffer, segment.address() + segment.byteSize());
        return buffer.isDirect() && Scopes.belongsToBuffer(segment, whole)
                ? of(buffer, segment, Lifetime.COLLECTED, mayBeFile)
                : of(segment, segment, lifetimeOf(segment), mayBeFile);
    }

    /** A typed view does not tell whether its bytes are a mapped file's. */
    private static boolean mayBeFile(Buffer direct, long end) {
        return !Slices.isEndOfRegistered(end)
                && (!(direct instanceof ByteBuffer)
                        || MemorySegment.ofBuffer(direct).isMapped());
    }

    /** Describes an array of any primitive type but {@code boolean}; null for any other object. */
    @Inline
    public static @Nullable Memory ofArray(Object array) {
        long size = PrimitiveArrays.sizeOf(array);
        if (size < 0) {
            return null;
        }
        long offset = RawMemory.INTERNAL ? RawMemory.offsetOfElements(array) : 0;
        return new Memory(array, Lifetime.HEAP, array, offset, 0, size, false, false);
    }

    /** Describes native memory that the library allocated, and will neither free under an operation nor cut short. */
    public static Memory ofLibrary(MemorySegment segment) {
        return of(segment, segment, Lifetime.LIBRARY, false);
    }

    /** The bytes, accessible from any thread. */
    public MemorySegment segment() {
        MemorySegment made = segment;
        if (made == null) {
            made = source instanceof Buffer buffer
                    ? MemorySegment.ofBuffer(buffer.duplicate().clear())
                    : source instanceof MemorySegment given ? given : PrimitiveArrays.segmentOf(source);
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
        return base;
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
    public boolean hasStableAddress() {
        return lifetime != Lifetime.HEAP && lifetime != Lifetime.CLOSEABLE;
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
        return plainlyReadable >= 0
                || (scope().isAlive() && ((MemorySegment) source).isAccessibleBy(Thread.currentThread()));
    }

    @Cold
    boolean isConfinedHere(long bytes, boolean writing) {
        return lifetime == Lifetime.CONFINED && bytes <= size && !(writing && readOnly) && isUsableByThisThread();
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
