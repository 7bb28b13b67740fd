package io.verbena.codec;

import io.verbena.runtime.object.ApplicationObjectInput;
import java.io.IOException;
import java.io.InputStream;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.OutputStream;
import java.io.Serializable;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Java's serialisation, extended to the objects that the codec sends although they are not {@link Serializable}. */
final class SerialOutput extends ObjectOutputStream {
    private final Set<Object> tagged;
    private boolean spoilt;
    private boolean holdsRecords;

    /** Takes the objects, by identity, that the message holds outside this stream. */
    SerialOutput(OutputStream out, Set<Object> tagged) throws IOException {
        super(out);
        this.tagged = tagged;
        enableReplaceObject(true);
    }

    /** Opens what such a stream wrote. It is here so that other messages load none of its classes. */
    static ObjectInputStream open(InputStream in, @Nullable ClassLoader loader) throws IOException {
        return new ApplicationObjectInput(in, loader);
    }

    /** Writes an object. Returns false, and spoils the stream, if it leads to one that the message holds elsewhere. */
    boolean append(Object object) throws IOException {
        try {
            writeObject(object);
            flush();
        } catch (Refusal e) {
            Class<?> type = e.object.getClass();
            CodecException failure = type.isRecord() ? CodecException.closed(type) : CodecException.unsendable(type);
            throw failure.at(FieldPaths.find(object, e.object));
        }
        return !spoilt;
    }

    /** Throws if the objects that have been appended would arrive otherwise than they are. */
    void checkCycles(List<Object> appended) throws IllegalAccessException {
        if (holdsRecords) {
            new RecordCycles().check(appended);
        }
    }

    @Override
    protected @Nullable Object replaceObject(@Nullable Object object) throws IOException {
        if (object == null || object instanceof String) {
            return object;
        }
        spoilt |= tagged.contains(object);
        if (spoilt) {
            return null;
        }
        holdsRecords |= object instanceof Record
                && !(ClassShape.of(object.getClass()) instanceof RecordShape shape && shape.isLeaf());
        Object replacement = object instanceof Serializable ? object : StandIn.of(object);
        if (replacement == null) {
            throw new Refusal(object);
        }
        return replacement;
    }

    /** Carries an object that cannot be written out of the stream's calls. */
    @SuppressWarnings("serial")
    private static final class Refusal extends RuntimeException {
        final transient Object object;

        Refusal(Object object) {
            super("a " + object.getClass().getTypeName() + " is not Serializable");
            this.object = object;
        }
    }
}
