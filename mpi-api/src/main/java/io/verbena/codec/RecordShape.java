package io.verbena.codec;

import io.verbena.platform.jit.Hot;
import java.io.IOException;
import java.io.Serializable;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A record travels as its components, the primitive ones without tags, and is made by its canonical constructor. */
@Hot(onFirstUse = true)
final class RecordShape extends ClassShape {
    private final Class<?> type;
    private final RecordComponent[] components;
    private final int[] tags;
    private final BiConsumer<Object, @Nullable Object[]> taker;
    private final Function<@Nullable Object[], Object> maker;
    private final byte[] description;
    private final boolean leaf;
    private final int leastSize;

    @SuppressWarnings("unchecked")
    private RecordShape(Class<?> type) throws ReflectiveOperationException {
        this.type = type;
        components = type.getRecordComponents();
        tags = new int[components.length];
        StringBuilder layout = new StringBuilder();
        boolean simple = true;
        int size = 0;
        for (int i = 0; i < components.length; i++) {
            Class<?> component = components[i].getType();
            tags[i] = ValueTag.ofPrimitive(component);
            simple &= component.isPrimitive() || component == String.class || component.isEnum();
            size += tags[i] == ValueTag.NONE ? 1 : ValueTag.width(tags[i]);
            layout.append(component.getName())
                    .append(' ')
                    .append(components[i].getName())
                    .append(',');
        }
        Object access = RecordAccess.create(type, components);
        taker = (BiConsumer<Object, @Nullable Object[]>) access;
        maker = (Function<@Nullable Object[], Object>) access;
        description = describe(type.getName(), layout.toString());
        leaf = simple;
        leastSize = size;
    }

    /** Returns null for a record that is out of reach, or that has its own say in how it is serialised. */
    static @Nullable ClassShape create(Class<?> type) {
        if (!isOpen(type) || type.isHidden()) {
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
            throw new IllegalStateException("the fields of " + type + " are out of reach", e);
        }
    }

    @Override
    @Hot
    byte[] description(Object instance) {
        return description;
    }

    @Override
    @Hot
    boolean isLeaf() {
        return leaf;
    }

    /** The fewest bytes that an instance takes. */
    int leastSize() {
        return leastSize;
    }

    /** Makes room for the components of one instance at a time, as {@link RecordAccess} lays them out. */
    @Hot
    @Nullable
    Object[] newSlots() {
        @Nullable Object[] slots = new Object[tags.length + 1];
        slots[tags.length] = new long[tags.length];
        return slots;
    }

    @Override
    @Hot
    void write(Object value, ValueWriter out) throws IOException, ReflectiveOperationException {
        int number = leaf ? 0 : out.open(value);
        write(value, out, newSlots());
        if (!leaf) {
            out.close(value, number);
        }
    }

    /** Writes the components only. */
    @Hot
    void write(Object value, ValueWriter out, @Nullable Object[] slots)
            throws IOException, ReflectiveOperationException {
        taker.accept(value, slots);
        long[] bits = (long[]) Objects.requireNonNull(slots[tags.length]);
        for (int i = 0; i < tags.length; i++) {
            if (tags[i] != ValueTag.NONE) {
                out.sink.writeBits(bits[i], ValueTag.width(tags[i]));
                continue;
            }
            try {
                out.write(slots[i]);
            } catch (CodecException e) {
                throw e.at("." + components[i].getName());
            }
        }
    }

    @Override
    @Hot
    Object read(ValueReader in) throws IOException, ReflectiveOperationException {
        int number = leaf ? 0 : in.open();
        Object value = read(in, newSlots());
        return leaf ? value : in.close(value, number);
    }

    /** Reads the components only. */
    @Hot
    Object read(ValueReader in, @Nullable Object[] slots) throws IOException, ReflectiveOperationException {
        long[] bits = (long[]) Objects.requireNonNull(slots[tags.length]);
        for (int i = 0; i < tags.length; i++) {
            if (tags[i] == ValueTag.NONE) {
                slots[i] = in.read();
            } else {
                bits[i] = in.source.readBits(ValueTag.width(tags[i]));
            }
        }
        return make(slots);
    }

    @Nullable
    Object[] slotsOf(Object value) {
        @Nullable Object[] slots = newSlots();
        taker.accept(value, slots);
        return slots;
    }

    @Hot
    Object make(@Nullable Object[] slots) {
        try {
            return maker.apply(slots);
        } catch (RuntimeException e) {
            throw new CodecException(
                    "a " + type.getName() + " cannot be made from its components, because of " + e,
                    "Its constructor must accept those of every instance that is sent.",
                    e);
        }
    }
}
