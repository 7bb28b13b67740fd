package io.verbena.mca;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Booleans: any integer, or one of Open MPI's words in any letter case. */
final class BooleanType extends ValueType<Boolean> {
    static final BooleanType INSTANCE = new BooleanType();

    private BooleanType() {
        super("boolean", "bool");
    }

    @Override
    @Nullable
    Boolean parse(String text) {
        return switch (text.toLowerCase(Locale.ROOT)) {
            case "true", "t", "yes", "y", "enabled" -> Boolean.TRUE;
            case "false", "f", "no", "n", "disabled" -> Boolean.FALSE;
            default -> {
                Long number = NumberType.number(text);
                yield number == null ? null : Boolean.valueOf(number != 0);
            }
        };
    }

    @Override
    String allowed() {
        return "a boolean (1, true, yes, enabled; 0, false, no, disabled)";
    }

    @Override
    String zero() {
        return "false";
    }
}
