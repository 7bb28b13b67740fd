package io.verbena;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;

/**
 * Takes the place of Java's serialisation for the objects that Verbena does not encode itself. Scalars, strings, enums,
 * arrays, records, lambdas and the common collections never come here, but the other objects that they hold do, one
 * at a time.
 *
 * <p>Every rank must use the same kind of serializer. Several threads may call one at the same time.
 */
public interface Serializer {
    /** Writes an object and all that it holds. The bytes must be readable without those of any other call. */
    void write(Object value, OutputStream out) throws IOException;

    /** Reads an object from a stream that holds exactly what one call of {@link #write} wrote. */
    Object read(InputStream in) throws IOException, ClassNotFoundException;
}
