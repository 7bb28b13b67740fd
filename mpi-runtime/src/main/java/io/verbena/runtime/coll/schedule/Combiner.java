package io.verbena.runtime.coll.schedule;

import io.verbena.spi.memory.Memory;

/** A reduction operation, bound to a datatype, that works on packed streams. */
public interface Combiner {
    /** The bytes of one packed element. Streams are cut only between elements. */
    long elementBytes();

    boolean isCommutative();

    /** Sets {@code inOut} to {@code in op inOut}, where {@code in} comes from the lower ranks. */
    void combine(Memory in, long inOffset, Memory inOut, long inOutOffset, long bytes);
}
