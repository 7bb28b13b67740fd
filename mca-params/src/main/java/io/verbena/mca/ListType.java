package io.verbena.mca;

import java.util.ArrayList;
import java.util.List;

/** A comma list. Space round an item and empty items are dropped. */
final class ListType extends ValueType<List<String>> {
    static final ListType INSTANCE = new ListType();

    private ListType() {
        super("list", "string");
    }

    @Override
    List<String> parse(String text) {
        List<String> items = new ArrayList<>();
        for (String item : text.split(",", -1)) {
            if (!item.isBlank()) {
                items.add(StringType.INSTANCE.parse(item.strip()));
            }
        }
        return List.copyOf(items);
    }

    @Override
    String format(List<String> value) {
        return String.join(",", value);
    }

    @Override
    String allowed() {
        return "a comma list";
    }

    @Override
    String zero() {
        return "";
    }
}
