package io.verbena.launcher.info;

import io.verbena.mca.Param;
import io.verbena.mca.Settings;
import io.verbena.mca.catalog.ParamGroup;
import java.io.PrintWriter;
import java.util.stream.Collectors;

/** Lines for people: a label right-aligned in 24 columns, then the text. */
final class PlainFormat implements InfoFormat {
    private static final int LABEL_WIDTH = 24;

    private final PrintWriter out;

    PlainFormat(PrintWriter out) {
        this.out = out;
    }

    @Override
    public void fact(String label, String key, String value) {
        out.println(" ".repeat(Math.max(0, LABEL_WIDTH - label.length())) + label + ": " + value);
    }

    @Override
    public void component(String framework, String name, String version) {
        fact("MCA " + framework, "", name + " (MCA v2.1.0, API v3.1.0, Component v" + version + ")");
    }

    @Override
    public void status(String framework, String name, ComponentStatus status) {
        if (!status.isAvailable()) {
            fact("MCA " + framework + " " + name, "", status.status() + ": " + status.reason());
        }
    }

    @Override
    public void parameter(ParamGroup group, Param<?> param, Settings settings) {
        fact(
                "MCA " + group.framework() + " " + group.name(),
                "",
                "parameter \"" + param + "\" (current value: \"" + settings.text(param) + "\", data source: "
                        + settings.source(param) + ", level: " + param.level() + " " + param.levelName() + ", type: "
                        + param.typeName() + (param.isDeprecated(param.name()) ? ", deprecated" : "")
                        + (param.synonyms().isEmpty() ? "" : ", synonyms: " + String.join(", ", param.synonyms()))
                        + ")");
        hint(param.help());
        if (!param.enumerators().isEmpty()) {
            hint(param.enumerators().entrySet().stream()
                    .map(named -> named.getValue() + ":\"" + named.getKey() + "\"")
                    .collect(Collectors.joining(", ", "Valid values: ", "")));
        } else if (!param.range().isEmpty()) {
            hint("Valid values: " + param.range());
        }
    }

    @Override
    public void hint(String text) {
        out.print(text.indent(LABEL_WIDTH + 2));
    }
}
