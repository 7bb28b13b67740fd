package io.verbena.runtime.io;

import io.verbena.runtime.datatype.TypeMap;
import org.jspecify.annotations.Nullable;

/**
 * The arguments of a read or a write.
 *
 * @param offset in elementary types of the view; only for {@link Pointer#NONE}
 */
public record FileCall(
        boolean write,
        Pointer pointer,
        Manner manner,
        long offset,
        @Nullable Object buffer,
        long count,
        TypeMap type) {
    /** Which file pointer says where the data lies, and moves past it. */
    public enum Pointer {
        NONE,
        INDIVIDUAL,
        SHARED
    }

    /** Who takes part, and when the call returns. */
    public enum Manner {
        ALONE,
        TOGETHER,
        BACKGROUND
    }
}
