package io.verbena.codec;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;

/** A user's serializer, as the codec sees it. Each call handles one object and all that it holds. */
public interface StreamCodec {
    void write(Object value, OutputStream out) throws IOException;

    Object read(InputStream in) throws IOException, ClassNotFoundException;
}
