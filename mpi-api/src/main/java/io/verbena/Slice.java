package io.verbena;

import io.verbena.platform.jit.Hot;
import io.verbena.platform.memory.ArrayTails;
import io.verbena.runtime.value.ValueKind;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteOrder;
import java.util.Objects;

/**
 * A range of a primitive array, or a segment seen as such an array. It copies nothing. It is sent as an array of its length,
 * and can be received into. Keep one that a loop uses again.
 */
@Hot(onFirstUse = true)
public final class Slice {
    final ValueKind kind;

    /** A buffer that starts with the first element. */
    final Object data;

    final long count;

    private Slice(ValueKind kind, Object data, long count) {
        this.kind = kind;
        this.data = data;
        this.count = count;
    }

    /**
     * The elements of a primitive array from index {@code from} up to, but not including, {@code to}.
     *
     * @throws IndexOutOfBoundsException if the array has no such range
     */
    @Hot
    public static Slice of(Object array, int from, int to) {
        ValueKind kind = NumberBuffers.arrayKindOf(array);
        if (kind == null) {
            throw new IllegalArgumentException("only a primitive array has slices, and this is "
                    + NumberBuffers.nameOf(array) + "; use List.subList or MemorySegment.asSlice");
        }
        Objects.checkFromToIndex(from, to, NumberBuffers.countOf(array));
        return new Slice(kind, Objects.requireNonNull(ArrayTails.of(array, from)), to - from);
    }

    /** A whole segment as elements of a layout, such as {@code ValueLayout.JAVA_DOUBLE}. */
    public static Slice of(MemorySegment segment, ValueLayout element) {
        if (!element.carrier().isPrimitive() || element.order() != ByteOrder.nativeOrder()) {
            throw new IllegalArgumentException(element + " is not a primitive in the native byte order");
        }
        if (segment.byteSize() % element.byteSize() != 0) {
            throw new IllegalArgumentException(
                    "a segment of " + segment.byteSize() + " bytes is no whole number of " + element.carrier() + "s");
        }
        ValueKind kind = Objects.requireNonNull(NumberBuffers.arrayKindOf(
                NumberBuffers.scalarKindOf(element.carrier()).allocate(0)));
        return new Slice(kind, segment, segment.byteSize() / element.byteSize());
    }

    /** Returns the number of elements. */
    public long length() {
        return count;
    }

    @Override
    public String toString() {
        return "a slice of " + count + " " + kind.element + "s";
    }
}
