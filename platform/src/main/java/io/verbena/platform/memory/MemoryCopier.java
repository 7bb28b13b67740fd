package io.verbena.platform.memory;

/**
 * Moves the bytes of a {@link Memory} that loads and stores would get wrong, such as a GPU's. The range has been checked,
 * and the other memory has no copier.
 */
public interface MemoryCopier {
    void read(long at, Memory to, long toOffset, long length);

    void write(long at, Memory from, long fromOffset, long length);

    /** Whether the memory's addresses are those of a CUDA device. */
    default boolean isOfGpu() {
        return false;
    }
}
