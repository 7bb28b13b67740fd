package io.verbena.mca;

import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** One constant of an enum, by its name or its number. */
final class EnumType<E extends Enum<E>> extends ValueType<E> {
    private final Class<E> constants;
    private final boolean bits;

    /** With {@code bits}, constants that do not number themselves are numbered 1, 2, 4 and so on. */
    EnumType(Class<E> constants, boolean bits) {
        super("choice", "int");
        this.constants = constants;
        this.bits = bits;
    }

    E[] constants() {
        return constants.getEnumConstants();
    }

    @SuppressWarnings("EnumOrdinal") // The order of declaration is the documented numbering.
    int number(E constant) {
        if (constant instanceof Enumerator numbered) {
            return numbered.number();
        }
        return bits ? 1 << constant.ordinal() : constant.ordinal();
    }

    @Override
    @Nullable
    E parse(String text) {
        for (E constant : constants()) {
            if (format(constant).replace('-', '_').equalsIgnoreCase(text.replace('-', '_'))) {
                return constant;
            }
        }
        Long number = NumberType.number(text);
        for (E constant : constants()) {
            if (number != null && number == number(constant)) {
                return constant;
            }
        }
        return null;
    }

    @Override
    String format(E value) {
        return value instanceof Enumerator named ? named.label() : value.name().toLowerCase(Locale.ROOT);
    }

    @Override
    String allowed() {
        return "one of " + choices();
    }

    String choices() {
        StringJoiner choices = new StringJoiner(", ");
        for (E constant : constants()) {
            choices.add(format(constant) + " (" + number(constant) + ")");
        }
        return choices.toString();
    }

    @Override
    String zero() {
        return format(constants()[0]);
    }

    @Override
    Map<String, Integer> enumerators() {
        Map<String, Integer> enumerators = new LinkedHashMap<>();
        for (E constant : constants()) {
            enumerators.put(format(constant), number(constant));
        }
        return enumerators;
    }
}
