package io.verbena.runtime.value;

import io.verbena.platform.jit.Hot;
import io.verbena.platform.jit.Inline;
import io.verbena.platform.memory.Memory;
import java.util.Objects;

/**
 * The first message of a value. A short value is inside it; a long one follows as a body, straight from the sender's array
 * to the receiver's.
 *
 * <pre>
 * header, from its lowest bit:  kind 7 | has a body 1 | count 24, or the body's tag | collective call 32
 * then:                         the elements, or with a body their count in 8 bytes
 * </pre>
 */
@Hot(onFirstUse = true)
public final class Frame {
    public static final int HEADER = Long.BYTES;

    /** The bytes of the frame of a scalar, or of a value with a body. */
    public static final int SHORTEST = HEADER + Long.BYTES;

    /** The most bytes of a value inside its frame. Beyond that, a second message costs less than the two copies. */
    public static final int MOST_INSIDE = 4096 - HEADER;

    private static final long KIND = 0x7f;
    private static final long HAS_BODY = 0x80;
    private static final int NUMBER_SHIFT = 8;
    private static final int NUMBER = 0xff_ffff;
    private static final int CALL_SHIFT = 32;

    public final byte[] bytes = new byte[HEADER + MOST_INSIDE];
    public final Memory memory = Objects.requireNonNull(Memory.ofArray(bytes));

    /** Writes the header of a value whose elements come next. */
    @Inline
    public void begin(ValueKind kind, long count, int call) {
        memory.put(0, Long.BYTES, kind.code | count << NUMBER_SHIFT | (long) call << CALL_SHIFT);
    }

    /** Writes a whole frame of a scalar. */
    @Inline
    public void setScalar(ValueKind kind, long bits, int call) {
        begin(kind, 1, call);
        memory.put(HEADER, kind.width, bits);
    }

    /** Writes a whole frame of a value that follows. */
    @Hot
    public void announce(ValueKind kind, long count, int bodyTag, int call) {
        memory.put(0, Long.BYTES, kind.code | HAS_BODY | (long) bodyTag << NUMBER_SHIFT | (long) call << CALL_SHIFT);
        memory.put(HEADER, Long.BYTES, count);
    }

    public long header() {
        return memory.get(0, Long.BYTES);
    }

    public static ValueKind kind(long header) {
        return ValueKind.ALL[(int) (header & KIND)];
    }

    public static boolean hasBody(long header) {
        return (header & HAS_BODY) != 0;
    }

    @Inline
    public long count(long header) {
        return hasBody(header) ? memory.get(HEADER, Long.BYTES) : number(header);
    }

    /** The count of the elements inside, or else the body's tag. */
    static int number(long header) {
        return (int) (header >>> NUMBER_SHIFT) & NUMBER;
    }

    static int call(long header) {
        return (int) (header >>> CALL_SHIFT);
    }

    /** Whether so many bytes that have arrived are a frame. */
    @Inline
    static boolean isWhole(long header, long length) {
        return length >= HEADER
                && (header & KIND) < ValueKind.ALL.length
                && length == (hasBody(header) ? SHORTEST : HEADER + (long) number(header) * kind(header).width);
    }

    /** Whether a header is that of so many bytes of this kind, inside their frame. */
    @Inline
    static boolean hasInside(long header, ValueKind kind, long bytes) {
        return (header & (KIND | HAS_BODY)) == kind.code && (long) number(header) * kind.width == bytes;
    }

    public long scalar(ValueKind kind) {
        return memory.get(HEADER, kind.width);
    }
}
