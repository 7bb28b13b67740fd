package io.verbena.codec;

import io.verbena.platform.jit.Hot;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.ObjectInputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads what a {@link ValueWriter} wrote. */
@Hot(onFirstUse = true)
final class ValueReader {
    private static final ByteSource NOTHING = new ByteSource(new byte[0], 0, 0);

    ByteSource source = NOTHING;
    private ByteSource longArrays = NOTHING;
    private final @Nullable StreamCodec plugged;
    private final KnownShapes known;
    private final List<ClassShape> shapes = new ArrayList<>();
    private final List<@Nullable Object> objects = new ArrayList<>();
    private @Nullable InputStream streamBytes;
    private @Nullable ObjectInputStream stream;

    ValueReader(@Nullable StreamCodec plugged, @Nullable ClassLoader loader) {
        this.plugged = plugged;
        this.known = new KnownShapes(loader);
    }

    @Hot
    @Nullable
    Object readMessage(byte[] bytes, int start, int end) throws IOException, ReflectiveOperationException {
        try {
            source = new ByteSource(bytes, start, end);
            if (source.readByte() != 0) {
                findTail(bytes, start, end);
            }
            Object value = read();
            if (source.remaining() != 0) {
                throw CodecException.malformed();
            }
            return value;
        } finally {
            source = NOTHING;
            longArrays = NOTHING;
            streamBytes = null;
            stream = null;
            shapes.clear();
            objects.clear();
        }
    }

    private void findTail(byte[] bytes, int start, int end) {
        int length = end - start - 8;
        if (bytes[start] != 1 || length < 1) {
            throw CodecException.malformed();
        }
        ByteSource trailer = new ByteSource(bytes, end - 8, end);
        int arraysStart = trailer.readInt();
        int streamStart = trailer.readInt();
        if (arraysStart < 1 || streamStart < arraysStart || streamStart > length) {
            throw CodecException.malformed();
        }
        source = new ByteSource(bytes, start + 1, start + arraysStart);
        longArrays = new ByteSource(bytes, start + arraysStart, start + streamStart);
        streamBytes = new ByteArrayInputStream(bytes, start + streamStart, length - streamStart);
    }

    @Hot
    @Nullable
    Object read() throws IOException, ReflectiveOperationException {
        int tag = source.readByte();
        return switch (tag) {
            case ValueTag.NULL -> null;
            case ValueTag.LATIN1_STRING, ValueTag.UTF16_STRING -> readString(tag == ValueTag.UTF16_STRING);
            case ValueTag.SHAPED -> readShape().read(this);
            case ValueTag.REFERENCE -> readReference();
            case ValueTag.SERIALIZED -> readSerialized();
            case ValueTag.PLUGGED -> readPlugged();
            default -> {
                if (tag >= ValueTag.CONTAINER) {
                    yield ContainerCodec.read(tag - ValueTag.CONTAINER, this);
                }
                yield tag < ValueTag.PRIMITIVE_ARRAY ? readBoxed(tag) : readPrimitives(tag);
            }
        };
    }

    @Hot
    private Object readBoxed(int tag) {
        return switch (tag) {
            case ValueTag.BOOLEAN -> source.readByte() != 0;
            case ValueTag.BYTE -> source.readByte();
            case ValueTag.SHORT -> source.readShort();
            case ValueTag.CHAR -> (char) source.readShort();
            case ValueTag.INT -> source.readInt();
            case ValueTag.FLOAT -> Float.intBitsToFloat(source.readInt());
            case ValueTag.LONG -> source.readLong();
            case ValueTag.DOUBLE -> Double.longBitsToDouble(source.readLong());
            default -> throw CodecException.malformed();
        };
    }

    @Hot
    private String readString(boolean wide) {
        int length = source.readCount();
        int low = source.take(length);
        String text;
        if (wide) {
            int high = source.take(length);
            char[] chars = new char[length];
            for (int i = 0; i < length; i++) {
                chars[i] = (char) ((source.array[low + i] & 255) | source.array[high + i] << 8);
            }
            text = new String(chars);
        } else {
            text = new String(source.array, low, length, StandardCharsets.ISO_8859_1);
        }
        return length < ValueWriter.SHARED_STRING ? text : share(text);
    }

    private Object readPrimitives(int tag) {
        if (tag > ValueTag.SEGMENT) {
            throw CodecException.malformed();
        }
        int element = tag == ValueTag.SEGMENT ? ValueTag.BYTE : tag - ValueTag.PRIMITIVE_ARRAY;
        int length = source.readCount();
        ByteSource from = (long) length * ValueTag.width(element) < PrimitiveArrays.LONG_ARRAY ? source : longArrays;
        return share(
                tag == ValueTag.SEGMENT
                        ? PrimitiveArrays.segment(from.array, from.take(length), length)
                        : PrimitiveArrays.read(element, length, from));
    }

    private Object readReference() {
        int number = source.readCount();
        Object object = number < objects.size() ? objects.get(number) : null;
        if (object == null) {
            throw CodecException.malformed();
        }
        return object;
    }

    private @Nullable Object readSerialized() throws IOException, ClassNotFoundException {
        if (stream == null) {
            if (streamBytes == null) {
                throw CodecException.malformed();
            }
            stream = SerialOutput.open(streamBytes, known.loader());
        }
        return stream.readObject();
    }

    private Object readPlugged() throws IOException, ClassNotFoundException {
        if (plugged == null) {
            throw new CodecException(
                    "the message was written by a Serializer, and this rank has none",
                    "Plug in the same Serializer on every rank.",
                    null);
        }
        int length = source.readInt();
        return share(plugged.read(new ByteArrayInputStream(source.array, source.take(length), length)));
    }

    /** Fills an array with what {@link ValueWriter#writeElements} wrote. */
    @Hot
    void readElements(@Nullable Object[] elements) throws IOException, ReflectiveOperationException {
        if (elements.length == 0 || source.peek() != ValueTag.PACKED) {
            for (int i = 0; i < elements.length; i++) {
                elements[i] = read();
            }
            return;
        }
        source.take(1);
        RecordShape packed = (RecordShape) readShape();
        @Nullable Object[] slots = packed.newSlots();
        for (int i = 0; i < elements.length; i++) {
            elements[i] = packed.read(this, slots);
        }
    }

    @Hot
    private ClassShape readShape() throws ReflectiveOperationException {
        int number = source.readCount();
        if (number > shapes.size()) {
            throw CodecException.malformed();
        }
        if (number == shapes.size()) {
            int length = source.readCount();
            shapes.add(known.find(source.array, source.take(length), length));
        }
        return shapes.get(number);
    }

    /** Gives the next number to an object. */
    <T> T share(T object) {
        objects.add(object);
        return object;
    }

    /** Keeps the next number for an object that {@link #close} will bring. */
    int open() {
        objects.add(null);
        return objects.size() - 1;
    }

    Object close(Object object, int number) {
        objects.set(number, object);
        return object;
    }
}
