package io.verbena.spi.memory;

import io.verbena.platform.memory.Memory;
import io.verbena.platform.memory.Primitives;

/**
 * Where the bytes of a datatype lie. Element {@code i} of a buffer starts {@code i * extent()} bytes after the origin.
 * The data of successive elements, without the gaps, is the <em>packed stream</em>, which is what travels.
 *
 * <p>A layout is immutable and keeps no cursor: any piece of the stream can be copied, in any order, and a piece may
 * begin or end inside a primitive. Copying allocates nothing. Callers have checked the bounds.
 */
@SuppressWarnings("exports") // The methods with raw memory are for our own components.
public interface Layout {
    /** Bytes of data in one element. */
    long size();

    /** Bytes from one element to the next; may be zero or negative. */
    long extent();

    /** Offset from an element's start to its lowest byte of data. */
    long trueLowerBound();

    /** Bytes from an element's lowest byte of data to just past its highest. */
    long trueExtent();

    /** The {@link Primitives} in the type map. */
    int primitives();

    /** Whether the stream of {@code count} elements is one run in memory, starting at {@link #trueLowerBound()}. */
    boolean isContiguous(long count);

    /** The offset just past {@code count} elements; -1 if they reach below the origin, or the count is absurd or not positive. */
    long reach(long count);

    /** The bytes of {@code count} elements if they are one run from the origin, and -1 if not or if the count is absurd. */
    long plainBytes(long count);

    /** Copies {@code length} bytes of the stream, from {@code position} on, out of the buffer. */
    void pack(Memory buffer, long origin, long position, Memory to, long toOffset, long length);

    /** Copies {@code length} bytes of the stream, from {@code position} on, into the buffer. */
    void unpack(Memory buffer, long origin, long position, Memory from, long fromOffset, long length);
}
