package io.verbena.codec;

import io.verbena.platform.jit.Hot;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Walks a value and writes its parts. {@link ValueReader} numbers the objects that it reads in the same order. */
@Hot(onFirstUse = true)
final class ValueWriter {
    /** A shorter string is cheaper to repeat than to look up. */
    static final int SHARED_STRING = 64;

    final ByteSink sink;
    private final @Nullable StreamCodec plugged;
    private final List<ClassShape> shapes = new ArrayList<>();
    private final List<Object> longArrays = new ArrayList<>();
    private final List<Object> serialized = new ArrayList<>();

    /** The number of each object so far, or its complement until the receiver would be able to make the object. */
    private IdentityHashMap<Object, Integer> numbers = new IdentityHashMap<>(4);

    /** In a second walk, which only finds the path to a failure: the object that failed, and how. */
    private @Nullable Object culprit;

    private @Nullable CodecException failure;

    ValueWriter(ByteSink sink, @Nullable StreamCodec plugged) {
        this.sink = sink;
        this.plugged = plugged;
    }

    @Hot
    void writeMessage(@Nullable Object value, int offset) throws IOException, ReflectiveOperationException {
        try {
            begin(offset);
            write(value);
            if (!(longArrays.isEmpty() && serialized.isEmpty()) && !writeTail(Objects.requireNonNull(value), offset)) {
                // One stream for everything keeps an object whole that both kinds of encoding reach.
                forget();
                begin(offset);
                sink.write(ValueTag.SERIALIZED);
                serialized.add(value);
                writeTail(value, offset);
            }
        } finally {
            forget();
            culprit = null;
            failure = null;
        }
    }

    @Hot
    private void begin(int offset) {
        sink.restart(offset);
        sink.write(0);
    }

    @Hot
    private void forget() {
        shapes.clear();
        longArrays.clear();
        serialized.clear();
        if (numbers.size() > 16) {
            numbers = new IdentityHashMap<>(4);
        } else if (!numbers.isEmpty()) {
            numbers.clear();
        }
    }

    /** Returns false if Java's serialisation has met an object that is among the tagged values too. */
    private boolean writeTail(Object value, int offset) throws IOException, ReflectiveOperationException {
        int arraysStart = sink.position() - offset;
        long size = 0;
        for (Object array : longArrays) {
            size += PrimitiveArrays.byteSize(array);
        }
        sink.reserve(size);
        for (Object array : longArrays) {
            PrimitiveArrays.write(array, sink);
        }
        int streamStart = sink.position() - offset;
        if (!serialized.isEmpty() && !serialize(value, offset)) {
            return false;
        }
        sink.writeInt(arraysStart);
        sink.writeInt(streamStart);
        sink.array()[offset] = 1;
        return true;
    }

    private boolean serialize(Object value, int offset) throws IOException, ReflectiveOperationException {
        SerialOutput out = new SerialOutput(sink, numbers.keySet());
        for (Object object : serialized) {
            try {
                if (!out.append(object)) {
                    return false;
                }
            } catch (CodecException e) {
                culprit = object;
                failure = e;
                forget();
                begin(offset);
                write(value);
                throw e;
            }
        }
        out.checkCycles(serialized);
        return true;
    }

    @Hot
    void write(@Nullable Object value) throws IOException, ReflectiveOperationException {
        if (value == null) {
            sink.write(ValueTag.NULL);
        } else if (value instanceof String text) {
            writeString(text);
        } else if (!writeBoxed(value)) {
            writeObject(value);
        }
    }

    @Hot
    private boolean writeBoxed(Object value) {
        if (value instanceof Integer number) {
            sink.write(ValueTag.INT);
            sink.writeInt(number);
        } else if (value instanceof Double number) {
            sink.write(ValueTag.DOUBLE);
            sink.writeLong(Double.doubleToRawLongBits(number));
        } else if (value instanceof Long number) {
            sink.write(ValueTag.LONG);
            sink.writeLong(number);
        } else if (value instanceof Boolean flag) {
            sink.write(ValueTag.BOOLEAN);
            sink.write(flag ? 1 : 0);
        } else if (value instanceof Float number) {
            sink.write(ValueTag.FLOAT);
            sink.writeInt(Float.floatToRawIntBits(number));
        } else if (value instanceof Character character) {
            sink.write(ValueTag.CHAR);
            sink.writeShort(character);
        } else if (value instanceof Short number) {
            sink.write(ValueTag.SHORT);
            sink.writeShort(number);
        } else if (value instanceof Byte number) {
            sink.write(ValueTag.BYTE);
            sink.write(number);
        } else {
            return false;
        }
        return true;
    }

    @Hot
    private void writeString(String text) {
        int length = text.length();
        if (length >= SHARED_STRING) {
            if (writeReference(text)) {
                return;
            }
            share(text);
        }
        int tagAt = sink.claim(1);
        sink.writeCount(length);
        int at = sink.claim(length);
        byte[] to = sink.array();
        int bits = 0;
        for (int i = 0; i < length; i++) {
            char c = text.charAt(i);
            bits |= c;
            to[at + i] = (byte) c;
        }
        to[tagAt] = (byte) (bits < 256 ? ValueTag.LATIN1_STRING : ValueTag.UTF16_STRING);
        if (bits >= 256) {
            // The high bytes follow the low ones. No charset would keep an unpaired surrogate.
            at = sink.claim(length);
            to = sink.array();
            for (int i = 0; i < length; i++) {
                to[at + i] = (byte) (text.charAt(i) >> 8);
            }
        }
    }

    @SuppressWarnings("ReferenceEquality") // The culprit is one object.
    @Hot
    private void writeObject(Object value) throws IOException, ReflectiveOperationException {
        ClassShape shape = ClassShape.of(value.getClass());
        if ((shape == null || !shape.isLeaf()) && writeReference(value)) {
            return;
        }
        if (shape != null) {
            sink.write(ValueTag.SHAPED);
            writeShape(shape, value);
            shape.write(value, this);
        } else if (value.getClass().isArray() || value instanceof MemorySegment) {
            writePrimitives(value);
        } else if (ContainerCodec.write(value, this)) {
            return;
        } else if (plugged != null) {
            share(value);
            sink.write(ValueTag.PLUGGED);
            int lengthAt = sink.claim(4);
            plugged.write(value, sink);
            sink.putInt(lengthAt, sink.position() - lengthAt - 4);
        } else if (value == culprit) {
            throw Objects.requireNonNull(failure);
        } else {
            sink.write(ValueTag.SERIALIZED);
            serialized.add(value);
        }
    }

    private void writePrimitives(Object value) {
        share(value);
        long size = PrimitiveArrays.byteSize(value);
        if (value instanceof MemorySegment) {
            sink.write(ValueTag.SEGMENT);
            sink.writeCount((int) Math.min(size, Integer.MAX_VALUE));
        } else {
            sink.write(ValueTag.PRIMITIVE_ARRAY
                    + ValueTag.ofPrimitive(value.getClass().getComponentType()));
            sink.writeCount(Array.getLength(value));
        }
        if (size < PrimitiveArrays.LONG_ARRAY) {
            PrimitiveArrays.write(value, sink);
        } else {
            longArrays.add(value);
        }
    }

    /** Writes the elements of an array or a collection, whose length the caller has written. */
    @Hot
    void writeElements(@Nullable Object[] elements) throws IOException, ReflectiveOperationException {
        RecordShape packed = packedShape(elements);
        if (packed != null) {
            sink.write(ValueTag.PACKED);
            writeShape(packed, packed);
            sink.reserve((long) elements.length * packed.leastSize());
            @Nullable Object[] slots = packed.newSlots();
            for (Object element : elements) {
                packed.write(Objects.requireNonNull(element), this, slots);
            }
            return;
        }
        for (int i = 0; i < elements.length; i++) {
            try {
                write(elements[i]);
            } catch (CodecException e) {
                throw e.at("[" + i + "]");
            }
        }
    }

    @Hot
    private static @Nullable RecordShape packedShape(@Nullable Object[] elements) {
        if (elements.length < 2
                || !(elements[0] instanceof Record first)
                || !(ClassShape.of(first.getClass()) instanceof RecordShape shape)
                || !shape.isLeaf()
                || shape.leastSize() == 0) {
            return null;
        }
        for (Object element : elements) {
            if (element == null || element.getClass() != first.getClass()) {
                return null;
            }
        }
        return shape;
    }

    /** Writes the shape's number within the message, and at its first use its description. */
    @Hot
    private void writeShape(ClassShape shape, Object value) throws ReflectiveOperationException {
        int number = shapes.indexOf(shape);
        sink.writeCount(number < 0 ? shapes.size() : number);
        if (number < 0) {
            shapes.add(shape);
            byte[] description = shape.description(value);
            sink.writeCount(description.length);
            sink.write(description, 0, description.length);
        }
    }

    @Hot
    private boolean writeReference(Object value) {
        Integer number = numbers.isEmpty() ? null : numbers.get(value);
        if (number == null) {
            return false;
        }
        if (number < 0) {
            throw CodecException.cycle(value.getClass());
        }
        sink.write(ValueTag.REFERENCE);
        sink.writeCount(number);
        return true;
    }

    /** Numbers an object that the receiver makes before its parts, which may therefore refer to it. */
    void share(Object value) {
        numbers.put(value, numbers.size());
    }

    /** Numbers an object that the receiver makes from its parts. Nothing may refer to it before {@link #close}. */
    int open(Object value) {
        int number = numbers.size();
        numbers.put(value, ~number);
        return number;
    }

    void close(Object value, int number) {
        numbers.put(value, number);
    }
}
