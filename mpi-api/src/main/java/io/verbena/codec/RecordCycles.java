package io.verbena.codec;

import java.io.ObjectStreamClass;
import java.io.ObjectStreamField;
import java.io.Serializable;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.Collection;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Refuses a record that Java's serialisation meets again while it writes that record's components. The reader would quietly
 * get null there. The stream has no hook for a second meeting, so this walks the objects again in the stream's order, as far as
 * fields, arrays and collections show it.
 */
final class RecordCycles {
    private static final ClassValue<List<Field>> FIELDS = new ClassValue<>() {
        @Override
        protected List<Field> computeValue(Class<?> type) {
            List<Field> fields = new ArrayList<>(type.getSuperclass() == null ? List.of() : get(type.getSuperclass()));
            ObjectStreamClass serial = ClassShape.isOpen(type) ? ObjectStreamClass.lookup(type) : null;
            for (ObjectStreamField written : serial == null ? ObjectStreamClass.NO_FIELDS : serial.getFields()) {
                for (Field field : type.getDeclaredFields()) {
                    if (!written.isPrimitive()
                            && field.getName().equals(written.getName())
                            && field.trySetAccessible()) {
                        fields.add(field);
                    }
                }
            }
            return fields;
        }
    };

    /** For each object so far, whether it is a record whose components are being walked. */
    private final IdentityHashMap<Object, Boolean> unfinished = new IdentityHashMap<>();

    void check(@Nullable Object object) throws IllegalAccessException {
        if (object == null || object instanceof String || object instanceof Number || object instanceof Enum) {
            return;
        }
        Boolean known = unfinished.putIfAbsent(object, object instanceof Record);
        if (known != null) {
            if (known) {
                throw CodecException.cycle(object.getClass());
            }
            return;
        }
        for (Field field : FIELDS.get(object.getClass())) {
            check(field.get(object));
        }
        for (Object part : partsOf(object)) {
            check(part);
        }
        if (object instanceof Record) {
            unfinished.put(object, false);
        }
    }

    private static @Nullable Object[] partsOf(Object object) {
        if (object instanceof Object[] array) {
            return array;
        }
        if (!(object instanceof Serializable) && ClassShape.of(object.getClass()) instanceof RecordShape shape) {
            return shape.slotsOf(object);
        }
        boolean holds = object instanceof Collection || object instanceof Map || object instanceof Optional;
        return holds && object.getClass().getClassLoader() == null ? ContainerCodec.elements(object) : new Object[0];
    }
}
