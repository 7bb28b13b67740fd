package io.verbena.spi.btl;

/**
 * Copies straight between this process's native memory and one peer's, on the calling thread. Both ranges must have been
 * lent for the purpose, until the copy has been reported. Call with the progress token held.
 */
public interface SingleCopy {
    /** Messages of at least this size are better copied so than sent in fragments, as far as is known without timing. */
    long minSize();

    /** From this size on either way may be the quicker one, which is for the PML to time. By default there is no such size. */
    default long minTrialSize() {
        return Long.MAX_VALUE;
    }

    /** Returns false if it could not be done, or only in part. */
    boolean read(long theirAddress, long ourAddress, long length);

    /** Like {@link #read}, from our memory to theirs. */
    boolean write(long theirAddress, long ourAddress, long length);
}
