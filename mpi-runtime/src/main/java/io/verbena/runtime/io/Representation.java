package io.verbena.runtime.io;

import io.verbena.runtime.datatype.TypeMap;
import java.lang.foreign.MemorySegment;

/** How a file stores elements. Both conversions work in place, on packed elements, so neither can change a size. */
public interface Representation {
    /** Big-endian, with each primitive as wide as it is in Java. */
    Representation EXTERNAL32 = (_, packed, type, count) -> type.convertExternal32(packed, 0, count);

    /** Converts from the form in memory to that in the file, or back. May throw {@link MpiError}. */
    void convert(boolean toFile, MemorySegment packed, TypeMap type, long count);
}
