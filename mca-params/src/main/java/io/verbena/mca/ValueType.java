package io.verbena.mca;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/** How the values of one type of parameter are read, shown and described. */
abstract class ValueType<T> {
    private final String kind;
    private final String name;

    /** Takes the type's name in plain words, and its name in Open MPI's ompi_info. */
    ValueType(String kind, String name) {
        this.kind = kind;
        this.name = name;
    }

    String kind() {
        return kind;
    }

    String name() {
        return name;
    }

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

    String bounds() {
        return "";
    }

    ValueType<T> range(String min, String max) {
        throw new IllegalStateException("A parameter of type " + name() + " has no range");
    }

    ValueType<T> named(String label, int number) {
        throw new IllegalStateException("A parameter of type " + name() + " has no named numbers");
    }
}
