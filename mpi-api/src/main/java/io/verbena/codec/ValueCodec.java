package io.verbena.codec;

import io.verbena.platform.jit.Hot;
import java.lang.reflect.InvocationTargetException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Encodes and decodes values. An encoding stands alone, and is little-endian:
 *
 * <pre>
 * | 0 | tagged values |
 * | 1 | tagged values | long arrays | Java's serialisation | start of the arrays | start of the serialisation |
 * </pre>
 *
 * The elements of long arrays come late so that the size is known before they are copied. All objects that have no
 * encoding of ours share one stream, which describes each class once and keeps what they share.
 *
 * <p>A codec serves one thread at a time, and stays usable after a {@link CodecException}.
 */
@Hot(onFirstUse = true)
public final class ValueCodec {
    private final @Nullable StreamCodec plugged;
    private final @Nullable ClassLoader creatorsLoader = Thread.currentThread().getContextClassLoader();
    private final ByteSink sink = new ByteSink();
    private @Nullable ValueWriter writer;
    private @Nullable ValueReader reader;

    /** Makes a codec that gives other objects to {@code plugged}, or else to Java's serialisation. */
    public ValueCodec(@Nullable StreamCodec plugged) {
        this.plugged = plugged;
    }

    /**
     * Encodes a value into {@link #bytes()} from {@code offset} on, and returns where it ends. The caller fills in the
     * bytes before the offset afterwards.
     */
    @Hot
    public int write(@Nullable Object value, int offset) {
        if (writer == null) {
            writer = new ValueWriter(sink, plugged);
        }
        try {
            writer.writeMessage(value, offset);
            return sink.position();
        } catch (CodecException e) {
            release();
            throw value == null ? e : e.in(value.getClass());
        } catch (Exception | StackOverflowError | OutOfMemoryError | LinkageError | AssertionError e) {
            release();
            throw explain((value == null ? "null" : "a " + value.getClass().getTypeName()) + " cannot be sent", e);
        }
    }

    /** The array that holds the last encoding, until the next call of {@link #write} or {@link #release}. */
    @Hot
    public byte[] bytes() {
        return sink.array();
    }

    /** Drops the array if it has grown large. */
    @Hot
    public void release() {
        sink.release();
    }

    /** Decodes a range of an array. The result shares nothing with the array. */
    @Hot
    public @Nullable Object read(byte[] bytes, int start, int length) {
        Objects.checkFromIndexSize(start, length, bytes.length);
        if (reader == null) {
            reader = new ValueReader(plugged, creatorsLoader);
        }
        try {
            return reader.readMessage(bytes, start, start + length);
        } catch (CodecException e) {
            throw e;
        } catch (ClassNotFoundException e) {
            throw CodecException.missingClass(String.valueOf(e.getMessage()), e);
        } catch (Exception | StackOverflowError | OutOfMemoryError | LinkageError | AssertionError e) {
            throw explain("a message of " + length + " bytes cannot be decoded", e);
        }
    }

    private static CodecException explain(String what, Throwable thrown) {
        Throwable cause =
                thrown instanceof InvocationTargetException && thrown.getCause() != null ? thrown.getCause() : thrown;
        if (cause instanceof StackOverflowError) {
            return new CodecException(
                    what + ", because it is nested too deeply for the thread's stack",
                    "Put long chains in a list or an array, or raise -Xss.",
                    null);
        }
        if (cause instanceof OutOfMemoryError) {
            return new CodecException(
                    what + ", because the heap has no room for it", "Send it in parts, or raise -Xmx.", cause);
        }
        return new CodecException(
                what + ", because of " + cause,
                "Check the code that threw this, and that no thread changes a value while it is sent.",
                cause);
    }
}
