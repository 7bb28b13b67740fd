package io.verbena.codec;

import io.verbena.platform.jit.Hot;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/**
 * How the instances of one class travel, for the classes that a message must name: records, enums, arrays of objects
 * and lambdas. Shapes are shared by all threads.
 */
@Hot(onFirstUse = true)
abstract class ClassShape {
    private static final ClassValue<@Nullable ClassShape> SHAPES = new ClassValue<>() {
        @Override
        protected @Nullable ClassShape computeValue(Class<?> type) {
            if (type.isRecord()) {
                return RecordShape.create(type);
            }
            if (Enum.class.isAssignableFrom(type) && type != Enum.class) {
                // A constant with a body has a class of its own.
                return type.isEnum() ? EnumShape.create(type) : get(type.getSuperclass());
            }
            if (Object[].class.isAssignableFrom(type)) {
                return ArrayShape.create(type);
            }
            return type.isHidden() ? LambdaShape.create(type) : null;
        }
    };

    @Hot
    static @Nullable ClassShape of(Class<?> type) {
        return SHAPES.get(type);
    }

    static boolean isOpen(Class<?> type) {
        return type.getModule().isOpen(type.getPackageName(), ClassShape.class.getModule());
    }

    /** Makes a description: lines of which the first names a class, and a hash of them and of the class's layout. */
    static byte[] describe(String lines, String layout) {
        return (lines + "\n" + Integer.toHexString((lines + layout).hashCode())).getBytes(StandardCharsets.UTF_8);
    }

    /** What tells the receiver the class. Only a lambda needs an instance to say it. */
    abstract byte[] description(Object instance) throws ReflectiveOperationException;

    /** Whether instances are immutable and hold no other objects of note, so that to repeat one does no harm. */
    boolean isLeaf() {
        return false;
    }

    abstract void write(Object value, ValueWriter out) throws IOException, ReflectiveOperationException;

    abstract Object read(ValueReader in) throws IOException, ReflectiveOperationException;
}
