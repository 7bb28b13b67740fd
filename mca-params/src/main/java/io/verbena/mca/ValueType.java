package io.verbena.mca;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/** How the values of one type of parameter are read, shown and described. */
abstract class ValueType<T> {
    /** Returns the name that ompi_info shows for this type. */
    abstract String name();

    /** Returns the value, or null if the text is not one. */
    abstract @Nullable T parse(String text);

    /** Completes the sentence "It must be ...". */
    abstract String allowed();

    /** Returns the text of the value that a parameter has when it declares no default. */
    abstract String zero();

    /** Returns the canonical text of a value, which {@link #parse} reads back. */
    String format(T value) {
        return value.toString();
    }

    /** Returns the named values in order, each with its number. */
    Map<String, Integer> enumerators() {
        return Map.of();
    }

    ValueType<T> range(String min, String max) {
        throw new IllegalStateException("A parameter of type " + name() + " has no range");
    }

    ValueType<T> named(String label, int number) {
        throw new IllegalStateException("A parameter of type " + name() + " has no named numbers");
    }
}
