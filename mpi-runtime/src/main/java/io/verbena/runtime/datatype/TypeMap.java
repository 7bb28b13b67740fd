package io.verbena.runtime.datatype;

import io.verbena.platform.jit.Hot;
import io.verbena.platform.jit.Inline;
import io.verbena.platform.memory.Copies;
import io.verbena.platform.memory.Memory;
import io.verbena.runtime.error.ErrorClass;
import io.verbena.runtime.error.MpiError;
import io.verbena.spi.memory.Layout;
import java.lang.foreign.MemorySegment;
import java.nio.ByteOrder;
import java.util.EnumMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A datatype as the runtime sees it. Immutable, so an operation that holds one is not disturbed when the user frees
 * the handle. {@link TypeMaps} builds the derived ones. All measures are in bytes.
 */
public final class TypeMap implements Layout {
    /** Deeper types could overflow the stack of a thread that copies them. */
    private static final int MOST_LEVELS = 1000;

    private static final Map<Predefined, TypeMap> PREDEFINED = predefinedMaps();

    /** The type of raw bytes. */
    public static final TypeMap BYTE = of(Predefined.BYTE);
    /** The type of Java's {@code int}. */
    public static final TypeMap INT = of(Predefined.INT);
    /** The type of Java's {@code long}. */
    public static final TypeMap LONG = of(Predefined.LONG);

    final TypeShape shape;
    final Signature signature;
    final Bounds bounds;
    private final Predefined base;
    private final @Nullable Predefined uniform;
    private final long size;
    private final long extent;
    private final long trueLowerBound;
    private final long trueExtent;
    private final int primitives;
    private final boolean oneRun;
    private final boolean dense;

    /** The most elements that {@link #plainBytes} takes. */
    private final long mostPlain;

    /** The same for {@link #reach}. */
    private final long mostForward;

    TypeMap(TypeShape shape, Signature signature, Bounds bounds, Predefined base) {
        if (Math.max(shape.depth, signature.depth) > MOST_LEVELS) {
            throw new MpiError(
                    ErrorClass.TYPE,
                    "the datatype is nested more than " + MOST_LEVELS + " levels deep; list its parts in one struct");
        }
        this.shape = shape;
        this.signature = signature;
        this.bounds = bounds;
        this.base = base;
        this.uniform = signature.uniform();
        this.primitives = signature.primitives;
        this.size = shape.size;
        this.extent = Math.subtractExact(bounds.upper(), bounds.lower());
        this.trueLowerBound = bounds.trueLower();
        this.trueExtent = Math.subtractExact(bounds.trueUpper(), bounds.trueLower());
        this.oneRun = shape instanceof Run;
        this.dense = size == 0 || (oneRun && size == extent);
        this.mostPlain = trueLowerBound != 0 || size == 0 || !oneRun ? -1 : dense ? Long.MAX_VALUE / size : 1;
        long end = bounds.trueUpper();
        this.mostForward =
                trueLowerBound < 0 || extent < 0 || size == 0 ? 0 : (Long.MAX_VALUE - end) / Math.max(size, extent);
    }

    public static TypeMap of(Predefined type) {
        return Objects.requireNonNull(PREDEFINED.get(type));
    }

    private static Map<Predefined, TypeMap> predefinedMaps() {
        Map<Predefined, TypeMap> maps = new EnumMap<>(Predefined.class);
        for (Predefined type : Predefined.values()) {
            Predefined value = type.pairValue();
            int alignment = value == null ? type.base().size() : Math.max(value.size(), Integer.BYTES);
            // C aligns the index of a pair, which leaves a gap after a short.
            TypeShape shape = type == Predefined.SHORT_INT
                    ? new RunList(0, new long[] {0, 4}, new long[] {0, 2, 6}, true)
                    : new Run(0, type.size());
            long end = shape.offsetOf(type.size() - 1) + 1;
            Bounds bounds = new Bounds(0, end, false, 0, end, alignment).padded();
            maps.put(type, new TypeMap(shape, Signature.of(type, 1), bounds, type.base()));
        }
        return maps;
    }

    @Override
    public long size() {
        return size;
    }

    @Override
    public long extent() {
        return extent;
    }

    @Override
    public int primitives() {
        return primitives;
    }

    public long lowerBound() {
        return bounds.lower();
    }

    @Override
    public long trueLowerBound() {
        return trueLowerBound;
    }

    @Override
    public long trueExtent() {
        return trueExtent;
    }

    @Override
    @Hot
    public boolean isContiguous(long count) {
        return dense || count == 0 || (oneRun && count == 1);
    }

    @Override
    @Inline
    public long plainBytes(long count) {
        return count >= 0 && count <= mostPlain ? count * size : -1;
    }

    @Override
    @Hot
    public long reach(long count) {
        return count > 0 && count <= mostForward ? (count - 1) * extent + trueLowerBound + trueExtent : -1;
    }

    /** Whether any number of elements is one run from the origin. */
    public boolean isPlain() {
        return dense && trueLowerBound == 0;
    }

    /** The Java primitive, {@code BYTE} to {@code DOUBLE}, in which package {@code mpi} counts this type's measures. */
    public Predefined base() {
        return base;
    }

    /** The one predefined type that this type is made of, or null if it mixes several. */
    public @Nullable Predefined uniform() {
        return uniform;
    }

    /** Whether this is itself a pair for MINLOC and MAXLOC, and not a type that is made of such. */
    public boolean isPredefinedPair() {
        return uniform != null && uniform.pairValue() != null && equals(of(uniform));
    }

    /** The whole elements in a stream of this many bytes, or -1 if the last is cut. */
    public long countIn(long bytes) {
        if (size == 0) {
            return bytes == 0 ? 0 : -1;
        }
        return bytes % size == 0 ? bytes / size : -1;
    }

    /** The primitives in a stream of this many bytes, or -1 if the last is cut. A pair has two; a complex number, one. */
    public long elementsIn(long bytes) {
        return signature.elementsIn(bytes);
    }

    /** The bytes in a stream of this many primitives, or -1 if the type has none. */
    public long bytesIn(long elements) {
        return signature.bytesIn(elements);
    }

    @Override
    @Hot(apart = true)
    public void pack(Memory buffer, long origin, long position, Memory to, long toOffset, long length) {
        if (length > 0 && dense) {
            Copies.copy(buffer, origin + trueLowerBound + position, to, toOffset, length);
        } else if (length > 0) {
            shape.copyRepeated(extent, Mover.PACK, buffer, origin, position, to, toOffset, length);
        }
    }

    @Override
    @Hot(apart = true)
    public void unpack(Memory buffer, long origin, long position, Memory from, long fromOffset, long length) {
        if (length > 0 && dense) {
            Copies.copy(from, fromOffset, buffer, origin + trueLowerBound + position, length);
        } else if (length > 0) {
            shape.copyRepeated(extent, Mover.UNPACK, buffer, origin, position, from, fromOffset, length);
        }
    }

    /** Shows where {@code length} bytes of the stream lie, from {@code position} on. Successive runs may touch. */
    public void forEachRun(long origin, long position, long length, RunVisitor visitor) {
        if (length == 0) {
            return;
        }
        if (dense) {
            shape.visit(origin, position, length, visitor);
        } else {
            shape.visitRepeated(extent, origin, position, length, visitor);
        }
    }

    /** How far from the origin the byte at a position of the stream lies. The type must have data. */
    public long offsetOf(long position) {
        return Math.addExact(Math.multiplyExact(position / size, extent), shape.offsetOf(position % size));
    }

    /** Whether, within one element, each byte of the stream lies above the one before it. */
    public boolean ascends() {
        return shape.ascends;
    }

    /** Converts {@code count} packed elements, in place, from native byte order to external32 or back. */
    public void convertExternal32(MemorySegment stream, long offset, long count) {
        if (ByteOrder.nativeOrder() != ByteOrder.BIG_ENDIAN) {
            signature.swapBytes(stream, offset, count);
        }
    }
}
