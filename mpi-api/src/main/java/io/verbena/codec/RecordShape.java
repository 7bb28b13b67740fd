package io.verbena.codec;

import java.io.IOException;
import java.io.Serializable;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import org.jspecify.annotations.Nullable;

/** A record travels as its components, the primitive ones without tags, and is made by its canonical constructor. */
final class RecordShape extends ClassShape {
    private final Field[] fields;
    private final int[] tags;
    private final Constructor<?> constructor;
    private final byte[] description;
    private final boolean leaf;
    private final int leastSize;

    private RecordShape(Class<?> type) throws ReflectiveOperationException {
        RecordComponent[] components = type.getRecordComponents();
        fields = new Field[components.length];
        tags = new int[components.length];
        Class<?>[] types = new Class<?>[components.length];
        StringBuilder layout = new StringBuilder();
        boolean simple = true;
        int size = 0;
        for (int i = 0; i < components.length; i++) {
            fields[i] = type.getDeclaredField(components[i].getName());
            fields[i].setAccessible(true);
            types[i] = components[i].getType();
            tags[i] = ValueTag.ofPrimitive(types[i]);
            simple &= types[i].isPrimitive() || types[i] == String.class || types[i].isEnum();
            size += tags[i] == ValueTag.NONE ? 1 : ValueTag.width(tags[i]);
            layout.append(types[i].getName())
                    .append(' ')
                    .append(fields[i].getName())
                    .append(',');
        }
        constructor = type.getDeclaredConstructor(types);
        constructor.setAccessible(true);
        description = describe(type.getName(), layout.toString());
        leaf = simple;
        leastSize = size;
    }

    /** Returns null for a record that is out of reach, or that has its own say in how it is serialised. */
    static @Nullable ClassShape create(Class<?> type) {
        if (!isOpen(type)) {
            return null;
        }
        if (Serializable.class.isAssignableFrom(type)) {
            for (Method method : type.getDeclaredMethods()) {
                if (method.getName().equals("writeReplace") || method.getName().equals("readResolve")) {
                    return null;
                }
            }
        }
        try {
            return new RecordShape(type);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(type + " lacks a field or the canonical constructor", e);
        }
    }

    @Override
    byte[] description(Object instance) {
        return description;
    }

    @Override
    boolean isLeaf() {
        return leaf;
    }

    /** The fewest bytes that an instance takes. */
    int leastSize() {
        return leastSize;
    }

    @Override
    void write(Object value, ValueWriter out) throws IOException, ReflectiveOperationException {
        int number = leaf ? 0 : out.open(value);
        ByteSink sink = out.sink;
        for (int i = 0; i < fields.length; i++) {
            Field field = fields[i];
            switch (tags[i]) {
                case ValueTag.BOOLEAN -> sink.write(field.getBoolean(value) ? 1 : 0);
                case ValueTag.BYTE -> sink.write(field.getByte(value));
                case ValueTag.SHORT -> sink.writeShort(field.getShort(value));
                case ValueTag.CHAR -> sink.writeShort(field.getChar(value));
                case ValueTag.INT -> sink.writeInt(field.getInt(value));
                case ValueTag.FLOAT -> sink.writeInt(Float.floatToRawIntBits(field.getFloat(value)));
                case ValueTag.LONG -> sink.writeLong(field.getLong(value));
                case ValueTag.DOUBLE -> sink.writeLong(Double.doubleToRawLongBits(field.getDouble(value)));
                default -> {
                    try {
                        out.write(field.get(value));
                    } catch (CodecException e) {
                        throw e.at("." + field.getName());
                    }
                }
            }
        }
        if (!leaf) {
            out.close(value, number);
        }
    }

    @Override
    Object read(ValueReader in) throws IOException, ReflectiveOperationException {
        int number = leaf ? 0 : in.open();
        @Nullable Object[] components = new Object[tags.length];
        for (int i = 0; i < tags.length; i++) {
            components[i] = tags[i] == ValueTag.NONE ? in.read() : in.readBoxed(tags[i]);
        }
        Object value = make(components);
        return leaf ? value : in.close(value, number);
    }

    @Nullable
    Object[] components(Object value) throws IllegalAccessException {
        @Nullable Object[] components = new Object[fields.length];
        for (int i = 0; i < fields.length; i++) {
            components[i] = fields[i].get(value);
        }
        return components;
    }

    Object make(@Nullable Object[] components) throws ReflectiveOperationException {
        try {
            return constructor.newInstance(components);
        } catch (InvocationTargetException e) {
            if (e.getCause() instanceof VirtualMachineError error) {
                throw error;
            }
            throw new CodecException(
                    "the constructor of " + constructor.getName() + " threw " + e.getCause(),
                    "It must accept the components of every instance that is sent.",
                    e.getCause());
        }
    }
}
