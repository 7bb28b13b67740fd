package io.verbena.runtime.value;

import io.verbena.platform.jit.Hot;
import io.verbena.runtime.error.ErrorClass;
import io.verbena.runtime.error.MpiError;
import java.nio.charset.StandardCharsets;

/**
 * A value in the form in which it travels.
 *
 * @param data a buffer whose first {@code count} elements are the value; in one that has arrived, an array or a segment of
 *     just that length
 */
@Hot(onFirstUse = true)
public record Parcel(ValueKind kind, Object data, long count) {
    public static final Parcel NULL = new Parcel(ValueKind.NULL, new byte[0], 0);

    /** The parcel that makes its receivers throw an error of this class and text. */
    public static Parcel ofFailure(ErrorClass errorClass, String detail) {
        byte[] text = (errorClass.name() + " " + detail).getBytes(StandardCharsets.UTF_8);
        return new Parcel(ValueKind.FAILURE, text, text.length);
    }

    /** The error that a parcel of kind {@link ValueKind#FAILURE} stands for. */
    public MpiError toError() {
        String[] parts = new String((byte[]) data, StandardCharsets.UTF_8).split(" ", 2);
        return new MpiError(ErrorClass.valueOf(parts[0]), parts[1]);
    }

    /** A new one with room for a value that is on its way, or else a failure. */
    @Hot
    static Parcel allocate(ValueKind kind, long count, int rank) {
        try {
            return new Parcel(kind, kind.allocate(count), count);
        } catch (OutOfMemoryError e) {
            return noRoom(count * kind.width, rank);
        }
    }

    private static Parcel noRoom(long bytes, int rank) {
        return ofFailure(
                ErrorClass.NO_MEM, "rank " + rank + " has no room for a value of " + bytes + " bytes; raise -Xmx");
    }
}
