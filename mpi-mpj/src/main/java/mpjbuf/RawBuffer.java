package mpjbuf;

/** The room that a program sets aside for a {@link Buffer}. The bytes themselves are on the heap, and grow as needed. */
public interface RawBuffer {
    /** The bytes that were asked for. */
    int getCapacity();

    /** Ends its use. The collector frees the memory. */
    void free();
}
