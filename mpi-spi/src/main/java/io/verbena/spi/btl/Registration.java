package io.verbena.spi.btl;

/** A range of memory that a module may transfer to and from. */
public interface Registration {
    /** What a peer passes as the remote key. Valid through the module that registered it. */
    long key();

    /** What a peer passes as the remote address of the range's first byte; it adds offsets to that. */
    long address();

    /** Ends this use, once no transfer touches the range. The module may keep it registered for the next. */
    void release();
}
