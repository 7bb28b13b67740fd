package io.verbena.runtime.datatype;

/** Is told where the pieces of a packed stream lie, in stream order. */
public interface RunVisitor {
    /** The next {@code length} bytes of the stream lie together at {@code offset}. */
    void run(long offset, long length);

    /** The next {@code count} runs have one length, and lie {@code stride} bytes apart. */
    default void runs(long offset, long length, long stride, long count) {
        for (long i = 0; i < count; i++) {
            run(offset + i * stride, length);
        }
    }
}
