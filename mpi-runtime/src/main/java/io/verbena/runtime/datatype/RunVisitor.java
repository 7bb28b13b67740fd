package io.verbena.runtime.datatype;

/** Is told where the pieces of a packed stream lie, in stream order. */
public interface RunVisitor {
    /** The next {@code length} bytes of the stream lie together at {@code offset}. */
    void run(long offset, long length);
}
