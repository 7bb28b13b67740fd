package io.verbena.codec;

import java.io.IOException;
import java.lang.reflect.Array;

/** An array of objects travels as its length and its elements. */
final class ArrayShape extends ClassShape {
    private final Class<?> element;
    private final byte[] description;

    private ArrayShape(Class<?> type) {
        element = type.getComponentType();
        description = describe(type.getName(), "");
    }

    static ClassShape create(Class<?> type) {
        return new ArrayShape(type);
    }

    @Override
    byte[] description(Object instance) {
        return description;
    }

    @Override
    void write(Object value, ValueWriter out) throws IOException, ReflectiveOperationException {
        Object[] array = (Object[]) value;
        out.share(array);
        out.sink.writeCount(array.length);
        out.writeElements(array);
    }

    @Override
    Object read(ValueReader in) throws IOException, ReflectiveOperationException {
        Object[] array = in.share((Object[]) Array.newInstance(element, in.source.readLength()));
        in.readElements(array);
        return array;
    }
}
