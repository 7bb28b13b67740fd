package io.verbena.runtime.object;

import io.verbena.runtime.buffer.BufferChecks;
import io.verbena.runtime.datatype.RunVisitor;
import io.verbena.runtime.datatype.TypeMap;
import io.verbena.runtime.error.ErrorClass;
import io.verbena.runtime.error.MpiError;
import java.io.IOException;
import java.io.InputStream;
import java.io.NotSerializableException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.OutputStream;
import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The elements of an array of objects that a datatype selects. In its type map, each byte stands for one element. */
public final class ObjectArray implements SerialBuffer {
    private final @Nullable Object buffer;
    private final long offset;
    private final long count;
    private final TypeMap type;

    /** The arguments are checked only when it is used, so that a collective can tell the other ranks what is wrong. */
    public ObjectArray(@Nullable Object buffer, long offset, long count, TypeMap type) {
        this.buffer = buffer;
        this.offset = offset;
        this.count = count;
        this.type = type;
    }

    @Override
    public int count() {
        BufferChecks.checkCount(count);
        if (count == 0 || type.size() == 0) {
            return 0;
        }
        if (!(buffer instanceof Object[] array)) {
            throw new MpiError(
                    ErrorClass.BUFFER,
                    "MPI.OBJECT needs an array of objects, but the buffer is "
                            + (buffer == null
                                    ? "null"
                                    : "a " + buffer.getClass().getTypeName() + "; pass new Object[] {it}"));
        }
        if (!BufferChecks.fits(array.length, offset, count, type) || count * type.size() > Integer.MAX_VALUE) {
            throw new MpiError(
                    ErrorClass.BUFFER,
                    "a count of " + count + " with this datatype covers elements "
                            + BufferChecks.lowest(offset, count, type) + " to "
                            + (BufferChecks.highest(offset, count, type) - 1) + ", but the array has " + array.length);
        }
        return (int) (count * type.size());
    }

    @Override
    public void write(OutputStream sink) throws IOException {
        ObjectOutputStream out = new ObjectOutputStream(sink);
        for (int index : indices(count())) {
            Object element = array()[index];
            try {
                out.writeObject(element);
            } catch (IOException | RuntimeException | StackOverflowError e) {
                throw new MpiError(
                        ErrorClass.BUFFER,
                        "element " + index + ", a " + element.getClass().getTypeName() + ", cannot be serialised: "
                                + (e instanceof NotSerializableException
                                        ? "class " + e.getMessage()
                                                + " does not implement Serializable; let it, or make the field transient"
                                        : e instanceof StackOverflowError
                                                ? "its references nest too deeply; raise -Xss"
                                                : e.toString()),
                        e);
            }
        }
        out.flush();
    }

    @Override
    public void read(InputStream source, int received) throws IOException, ClassNotFoundException {
        if (received > 0) {
            ObjectInputStream in =
                    new ApplicationObjectInput(source, array().getClass().getClassLoader());
            for (int index : indices(received)) {
                array()[index] = in.readObject();
            }
        }
    }

    /** Its elements, in a new array of the same class. */
    public Object[] gather() {
        int[] indices = indices(count());
        Object[] flat = indices.length == 0 ? new Object[0] : Arrays.copyOf(array(), indices.length);
        for (int i = 0; i < flat.length; i++) {
            flat[i] = array()[indices[i]];
        }
        return flat;
    }

    /** The reverse of {@link #gather}. */
    public void scatter(Object[] flat) {
        int[] indices = indices(flat.length);
        for (int i = 0; i < flat.length; i++) {
            array()[indices[i]] = flat[i];
        }
    }

    /** An empty one like it, over a new array of the same class that is just large enough. */
    ObjectArray blank() {
        long lowest = Math.min(0, BufferChecks.lowest(0, count, type));
        int length = Math.toIntExact(Math.max(BufferChecks.highest(0, count, type), count * type.extent()) - lowest);
        return new ObjectArray(Array.newInstance(array().getClass().getComponentType(), length), -lowest, count, type);
    }

    Object[] array() {
        return (Object[]) Objects.requireNonNull(buffer);
    }

    int offset() {
        return (int) offset;
    }

    private int[] indices(int elements) {
        Indices indices = new Indices(elements);
        type.forEachRun(offset, 0, elements, indices);
        return indices.all;
    }

    private static final class Indices implements RunVisitor {
        private final int[] all;
        private int next;

        Indices(int elements) {
            all = new int[elements];
        }

        @Override
        public void run(long first, long length) {
            for (int i = 0; i < length; i++) {
                all[next++] = (int) first + i;
            }
        }
    }
}
