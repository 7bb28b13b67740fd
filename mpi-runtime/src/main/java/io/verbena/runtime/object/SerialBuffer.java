package io.verbena.runtime.object;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;

/** A buffer whose elements travel as a stream of any length. */
public interface SerialBuffer {
    /**
     * How many elements it sends, or has room for.
     *
     * @throws io.verbena.runtime.error.MpiError if the arguments that describe it are wrong
     */
    int count();

    /** Writes all its elements. */
    void write(OutputStream out) throws IOException;

    /** Reads what {@link #write} has written of {@code count} elements, which is at most {@link #count()}. */
    void read(InputStream in, int count) throws IOException, ClassNotFoundException;
}
