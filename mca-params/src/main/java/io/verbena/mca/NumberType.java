package io.verbena.mca;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Integers and sizes: decimal, {@code 0x} hexadecimal or {@code 0} octal, with an optional k, m or g. */
final class NumberType<T extends Number> extends ValueType<T> {
    static final NumberType<Integer> INTEGER =
            new NumberType<>(Integer.class, "" + Integer.MIN_VALUE, "" + Integer.MAX_VALUE, Map.of());
    static final NumberType<Long> SIZE = new NumberType<>(Long.class, "0", "" + Long.MAX_VALUE, Map.of());

    private final Class<T> box;
    private final String min;
    private final String max;
    private final Map<String, Integer> names;

    private NumberType(Class<T> box, String min, String max, Map<String, Integer> names) {
        super(box == Long.class ? "size" : "integer", box == Long.class ? "size_t" : "int");
        this.box = box;
        this.min = min;
        this.max = max;
        this.names = names;
    }

    /** Returns the number that the whole of the text spells, or null. */
    static @Nullable Long number(String text) {
        String digits = text.toLowerCase(Locale.ROOT);
        int end = digits.length();
        // "64kb" and "64KiB" are common in site files, since Open MPI ignores what follows the suffix.
        int unit = digits.endsWith("ib") ? 3 : digits.endsWith("b") ? 2 : 1;
        int power = end > unit ? "kmg".indexOf(digits.charAt(end - unit)) + 1 : 0;
        if (power > 0) {
            digits = digits.substring(0, end - unit).stripTrailing();
        }
        if (digits.indexOf('#') >= 0) {
            return null; // Long.decode would read it as hexadecimal.
        }
        try {
            return Math.multiplyExact(Long.decode(digits), 1L << (10 * power));
        } catch (NumberFormatException | ArithmeticException notANumber) {
            return null;
        }
    }

    private static long bound(String text) {
        Long bound = number(text);
        if (bound == null) {
            throw new IllegalArgumentException("The bound \"" + text + "\" is not a number");
        }
        return bound;
    }

    @Override
    @Nullable
    T parse(String text) {
        Integer named = names.get(text.toLowerCase(Locale.ROOT));
        Long value = named == null ? number(text) : Long.valueOf(named);
        if (value == null || value < bound(min) || value > bound(max)) {
            return null;
        }
        return box == Long.class ? box.cast(value) : box.cast(value.intValue());
    }

    @Override
    String allowed() {
        String kind = box == Long.class ? "a size (bytes, such as 32768, 32k or 0x8000)" : "an integer";
        return (kind + " " + bounds()).strip()
                + (names.isEmpty() ? "" : ", or one of " + String.join(", ", names.keySet()));
    }

    @Override
    String bounds() {
        NumberType<?> widest = box == Long.class ? SIZE : INTEGER;
        if (!max.equals(widest.max)) {
            return "from " + min + " to " + max;
        }
        return min.equals(widest.min) ? "" : "from " + min + " up";
    }

    @Override
    String zero() {
        return "0";
    }

    @Override
    Map<String, Integer> enumerators() {
        return Collections.unmodifiableMap(names);
    }

    @Override
    ValueType<T> range(String newMin, String newMax) {
        boolean wide = box == Long.class;
        return new NumberType<>(
                box,
                wide || bound(newMin) > Integer.MIN_VALUE ? newMin : INTEGER.min,
                wide || bound(newMax) < Integer.MAX_VALUE ? newMax : INTEGER.max,
                names);
    }

    @Override
    ValueType<T> named(String label, int number) {
        Map<String, Integer> more = new LinkedHashMap<>(names);
        more.put(label.toLowerCase(Locale.ROOT), number);
        return new NumberType<>(box, min, max, more);
    }
}
