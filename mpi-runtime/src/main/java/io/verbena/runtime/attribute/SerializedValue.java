package io.verbena.runtime.attribute;

import io.verbena.runtime.error.ErrorClass;
import io.verbena.runtime.error.MpiError;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;

/** An attribute's value as it was when it was set. The bytes never leave this process. */
final class SerializedValue {
    private final byte[] bytes;

    SerializedValue(Object value) {
        ByteArrayOutputStream sink = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(sink)) {
            out.writeObject(value);
        } catch (IOException e) {
            throw new MpiError(
                    ErrorClass.ARG,
                    "the attribute cannot be serialized (" + e + "); a key made with callbacks holds any object",
                    e);
        }
        bytes = sink.toByteArray();
    }

    Object read() {
        try (ObjectInputStream in = new ObjectInputStream(new ByteArrayInputStream(bytes))) {
            return in.readObject();
        } catch (IOException | ClassNotFoundException e) {
            throw new MpiError(ErrorClass.OTHER, "the attribute cannot be deserialized: " + e, e);
        }
    }
}
