package io.verbena;

import io.verbena.codec.StreamCodec;
import io.verbena.codec.ValueCodec;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import org.jspecify.annotations.Nullable;

/** Joins the public {@link Serializer} to the codec, whose package is not exported. */
final class Codecs {
    private Codecs() {}

    static ValueCodec create(@Nullable Serializer plugged) {
        return new ValueCodec(plugged == null ? null : new Plugged(plugged));
    }

    private record Plugged(Serializer serializer) implements StreamCodec {
        @Override
        public void write(Object value, OutputStream out) throws IOException {
            serializer.write(value, out);
        }

        @Override
        public Object read(InputStream in) throws IOException, ClassNotFoundException {
            return serializer.read(in);
        }
    }
}
