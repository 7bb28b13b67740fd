package io.verbena.platform.memory;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_SHORT_UNALIGNED;

import io.verbena.platform.jit.Cold;
import io.verbena.platform.jit.Hot;
import io.verbena.platform.jit.Inline;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;
import java.nio.Buffer;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import jdk.internal.access.JavaNioAccess;
import jdk.internal.access.SharedSecrets;
import jdk.internal.foreign.AbstractMemorySegmentImpl;
import jdk.internal.misc.Unsafe;
import org.jspecify.annotations.Nullable;

/**
 * Memory by address, with no checks. Only for memory that a component has mapped itself and outlives its use, or for a
 * range that has been checked against a {@link Memory} with a {@linkplain Memory#hasStableAddress() stable address}.
 *
 * <p>An access through a segment runs a chain of method handles, which is slow until it is compiled and dear to compile.
 * So where the launcher has exported the JDK's own accessor, this uses that. Otherwise it goes through {@link #ALL}.
 */
@Hot
public final class RawMemory {
    /** The whole address space as one segment, whose offsets are addresses. */
    public static final MemorySegment ALL = MemorySegment.NULL.reinterpret(Long.MAX_VALUE);

    /** Whether the JDK's internals are there to be used. The methods that take a base need them. */
    static final boolean INTERNAL = probe();

    @SuppressWarnings("NullAway") // Used only where INTERNAL holds.
    private static final Unsafe UNSAFE = INTERNAL ? Unsafe.getUnsafe() : null;

    @SuppressWarnings("NullAway")
    private static final JavaNioAccess NIO = INTERNAL ? SharedSecrets.getJavaNioAccess() : null;

    private static final long BUFFER_ADDRESS = INTERNAL ? UNSAFE.objectFieldOffset(Buffer.class, "address") : 0;
    private static final long BUFFER_CAPACITY = INTERNAL ? UNSAFE.objectFieldOffset(Buffer.class, "capacity") : 0;
    private static final long BEYOND_ANY_ARRAY = 1L << 35;
    private static final long GOLDEN_RATIO = 0x9E3779B97F4A7C15L;

    private RawMemory() {}

    /** Tries the members that a later JDK is most likely to have changed. */
    private static boolean probe() {
        try {
            JavaNioAccess nio = SharedSecrets.getJavaNioAccess();
            Buffer buffer = java.nio.IntBuffer.allocate(1);
            MemorySegment segment = MemorySegment.ofBuffer(buffer);
            return nio.scaleShifts(buffer) == 2
                    && nio.bufferSegment(buffer) == null
                    && buffer.array().equals(nio.getBufferBase(buffer))
                    && buffer.array().equals(baseOf(segment))
                    && nio.getBufferAddress(buffer) == offsetOf(segment)
                    && Unsafe.getUnsafe().arrayBaseOffset(int[].class) == offsetOf(segment);
        } catch (LinkageError notExportedOrChanged) {
            return false;
        }
    }

    @Inline
    public static long getLong(long address) {
        return INTERNAL ? UNSAFE.getLong(null, address) : ALL.get(JAVA_LONG_UNALIGNED, address);
    }

    @Inline
    public static void putLong(long address, long value) {
        if (INTERNAL) {
            UNSAFE.putLong(null, address, value);
        } else {
            ALL.set(JAVA_LONG_UNALIGNED, address, value);
        }
    }

    public static int getInt(long address) {
        return INTERNAL ? UNSAFE.getInt(null, address) : ALL.get(JAVA_INT_UNALIGNED, address);
    }

    @Inline
    public static void putInt(long address, int value) {
        if (INTERNAL) {
            UNSAFE.putInt(null, address, value);
        } else {
            ALL.set(JAVA_INT_UNALIGNED, address, value);
        }
    }

    public static short getShort(long address) {
        return INTERNAL ? UNSAFE.getShort(null, address) : ALL.get(JAVA_SHORT_UNALIGNED, address);
    }

    public static void putShort(long address, short value) {
        if (INTERNAL) {
            UNSAFE.putShort(null, address, value);
        } else {
            ALL.set(JAVA_SHORT_UNALIGNED, address, value);
        }
    }

    public static byte getByte(long address) {
        return INTERNAL ? UNSAFE.getByte(null, address) : ALL.get(JAVA_BYTE, address);
    }

    public static double getDouble(long address) {
        return INTERNAL ? UNSAFE.getDouble(null, address) : ALL.get(JAVA_DOUBLE_UNALIGNED, address);
    }

    public static void putDouble(long address, double value) {
        if (INTERNAL) {
            UNSAFE.putDouble(null, address, value);
        } else {
            ALL.set(JAVA_DOUBLE_UNALIGNED, address, value);
        }
    }

    public static float getFloat(long address) {
        return INTERNAL ? UNSAFE.getFloat(null, address) : ALL.get(JAVA_FLOAT_UNALIGNED, address);
    }

    public static void putFloat(long address, float value) {
        if (INTERNAL) {
            UNSAFE.putFloat(null, address, value);
        } else {
            ALL.set(JAVA_FLOAT_UNALIGNED, address, value);
        }
    }

    /** Reads an aligned word. No later access moves before this one. */
    @Inline
    public static long getLongAcquire(long address) {
        return INTERNAL ? UNSAFE.getLongVolatile(null, address) : (long) Ordered.WORD.getAcquire(ALL, address);
    }

    /** Writes an aligned word, after all earlier accesses. */
    @Inline
    public static void putLongRelease(long address, long value) {
        // The JDK's own release store is a volatile one until C2 has compiled it, and so waits for the other core.
        VarHandle.releaseFence();
        putLong(address, value);
    }

    /** Adds to an aligned word atomically, and returns what it held. */
    public static long getAndAddLong(long address, long addend) {
        return INTERNAL
                ? UNSAFE.getAndAddLong(null, address, addend)
                : (long) Ordered.WORD.getAndAdd(ALL, address, addend);
    }

    private static final class Ordered {
        static final VarHandle WORD = JAVA_LONG.varHandle();
    }

    // A base is an array, or null for native memory, where the offset is the address.

    @Inline
    static long getLong(@Nullable Object base, long offset) {
        return UNSAFE.getLong(base, offset);
    }

    @Inline
    static void putLong(@Nullable Object base, long offset, long value) {
        UNSAFE.putLong(base, offset, value);
    }

    static int getInt(@Nullable Object base, long offset) {
        return UNSAFE.getInt(base, offset);
    }

    static void putInt(@Nullable Object base, long offset, int value) {
        UNSAFE.putInt(base, offset, value);
    }

    static short getShort(@Nullable Object base, long offset) {
        return UNSAFE.getShort(base, offset);
    }

    static void putShort(@Nullable Object base, long offset, short value) {
        UNSAFE.putShort(base, offset, value);
    }

    static byte getByte(@Nullable Object base, long offset) {
        return UNSAFE.getByte(base, offset);
    }

    static void putByte(@Nullable Object base, long offset, byte value) {
        UNSAFE.putByte(base, offset, value);
    }

    static void copy(@Nullable Object from, long source, @Nullable Object to, long target, long length) {
        UNSAFE.copyMemory(from, source, to, target, length);
    }

    static @Nullable Object baseOf(MemorySegment segment) {
        return ((AbstractMemorySegmentImpl) segment).unsafeGetBase();
    }

    static long offsetOf(MemorySegment segment) {
        return ((AbstractMemorySegmentImpl) segment).unsafeGetOffset();
    }

    static @Nullable Object baseOf(Buffer buffer) {
        return NIO.getBufferBase(buffer);
    }

    /** The offset of the element with index 0. */
    static long offsetOf(Buffer buffer) {
        return NIO.getBufferAddress(buffer);
    }

    static long sizeOf(Buffer buffer) {
        return (long) buffer.capacity() << NIO.scaleShifts(buffer);
    }

    /** A hash that buffers share if they have the same base, offset and capacity. */
    @Inline
    static int hashOfRange(Buffer buffer) {
        long offset = UNSAFE.getLong(buffer, BUFFER_ADDRESS);
        long range = offset + ((long) UNSAFE.getInt(buffer, BUFFER_CAPACITY) << 29);
        int base = offset < BEYOND_ANY_ARRAY ? System.identityHashCode(baseOf(buffer)) : 0;
        return (int) ((range * GOLDEN_RATIO) >>> 40) + base;
    }

    /** Whether a buffer was made from a segment, and so lives as long as that segment's arena. */
    static boolean isOfSegment(Buffer buffer) {
        return NIO.bufferSegment(buffer) != null;
    }

    /** What a direct typed buffer is a view of, or null if that is hidden from us. */
    @Cold
    static @Nullable Object viewedBy(Buffer view) {
        int field = INTERNAL ? viewedField(view) : -1;
        return field < 0 ? null : getReference(view, field);
    }

    /** The offset of the field that {@link #viewedBy} reads in buffers of this one's class, or -1. */
    @Cold
    static int viewedField(Buffer view) {
        Long known = Views.FIELDS.get(view.getClass());
        return (int) (known != null ? known : Views.learn(view.getClass()));
    }

    static @Nullable Object getReference(Object holder, long field) {
        return UNSAFE.getReference(holder, field);
    }

    private static final class Views {
        static final Map<Class<?>, Long> FIELDS = new ConcurrentHashMap<>();

        static long learn(Class<?> view) {
            long offset = -1;
            for (Class<?> type = view; type != null && offset < 0; type = type.getSuperclass()) {
                for (java.lang.reflect.Field field : type.getDeclaredFields()) {
                    if (field.getName().equals("att") || field.getName().equals("bb")) {
                        offset = UNSAFE.objectFieldOffset(field);
                    }
                }
            }
            FIELDS.put(view, offset);
            return offset;
        }
    }

    /** The offset of an array's first element. */
    static long offsetOfElements(Object array) {
        return UNSAFE.arrayBaseOffset(array.getClass());
    }

    /** Reads a field that holds a reference and is hidden from us; a static one if {@code holder} is null. */
    static Object reference(Class<?> type, String name, @Nullable Object holder) throws NoSuchFieldException {
        java.lang.reflect.Field field = type.getDeclaredField(name);
        UNSAFE.ensureClassInitialized(type);
        return holder == null
                ? UNSAFE.getReference(UNSAFE.staticFieldBase(field), UNSAFE.staticFieldOffset(field))
                : UNSAFE.getReference(holder, UNSAFE.objectFieldOffset(field));
    }
}
