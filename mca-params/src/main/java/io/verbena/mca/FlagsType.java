package io.verbena.mca;

import java.util.Collections;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Any of the constants of an enum: a comma list of names, or the sum of their bits. */
final class FlagsType<E extends Enum<E>> extends ValueType<Set<E>> {
    private final EnumType<E> flag;

    FlagsType(Class<E> constants) {
        super("flags", "unsigned_int");
        flag = new EnumType<>(constants, true);
    }

    @Override
    @Nullable
    Set<E> parse(String text) {
        long bits = 0;
        for (String item : ListType.INSTANCE.parse(text)) {
            E named = flag.parse(item);
            Long number = named == null ? NumberType.number(item) : Long.valueOf(flag.number(named));
            if (number == null) {
                return null;
            }
            bits |= number;
        }
        Set<E> flags = new TreeSet<>();
        long unclaimed = bits;
        for (E constant : flag.constants()) {
            long bit = flag.number(constant);
            if ((bits & bit) == bit) {
                flags.add(constant);
                unclaimed &= ~bit;
            }
        }
        return unclaimed == 0 ? Collections.unmodifiableSet(flags) : null;
    }

    @Override
    String format(Set<E> value) {
        StringJoiner names = new StringJoiner(",");
        for (E constant : value) {
            names.add(flag.format(constant));
        }
        return names.toString();
    }

    @Override
    String allowed() {
        return "a comma list or the sum of any of " + flag.choices();
    }

    @Override
    String zero() {
        return "";
    }

    @Override
    Map<String, Integer> enumerators() {
        return flag.enumerators();
    }
}
