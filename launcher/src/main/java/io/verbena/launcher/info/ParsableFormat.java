package io.verbena.launcher.info;

import io.verbena.mca.Param;
import io.verbena.mca.Settings;
import io.verbena.mca.catalog.ParamGroup;
import java.io.PrintWriter;
import java.util.List;

/** Lines for scripts: colon-separated fields, such as {@code mca:btl:tcp:param:btl_tcp_links:value:1}. */
final class ParsableFormat implements InfoFormat {
    private final PrintWriter out;

    ParsableFormat(PrintWriter out) {
        this.out = out;
    }

    @Override
    public void fact(String label, String key, String value) {
        field(key, quoted(value));
    }

    @Override
    public void component(String framework, String name, String version) {
        for (String part : List.of("mca:2.1.0", "api:3.1.0", "component:" + version)) {
            field("mca:" + framework + ":" + name + ":version", quoted(part));
        }
    }

    @Override
    public void status(String framework, String name, ComponentStatus status) {
        field("mca:" + framework + ":" + name + ":status", status.status());
        if (!status.isAvailable()) {
            field("mca:" + framework + ":" + name + ":reason", quoted(status.reason()));
        }
    }

    @Override
    public void parameter(ParamGroup group, Param<?> param, Settings settings) {
        entry(group, param, param.name(), settings);
        for (String synonym : param.synonyms()) {
            entry(group, param, synonym, settings);
        }
    }

    @Override
    public void hint(String text) {
        // Every line of this format is a record.
    }

    private void entry(ParamGroup group, Param<?> param, String name, Settings settings) {
        String key = "mca:" + group.framework() + ":" + group.name() + ":param:" + name + ":";
        field(key + "value", quoted(settings.text(param)));
        field(key + "source", settings.source(param).toString());
        field(key + "status", settings.isWritable(param) ? "writeable" : "read-only");
        field(key + "level", Integer.toString(param.level()));
        field(key + "help", param.help());
        param.enumerators().forEach((label, number) -> field(key + "enumerator:value:" + number, label));
        field(key + "deprecated", param.isDeprecated(name) ? "yes" : "no");
        field(key + "type", param.typeName());
        if (name.equals(param.name())) {
            param.synonyms().forEach(synonym -> field(key + "synonym:name", synonym));
        } else {
            field(key + "synonym_of:name", param.name());
        }
        field(key + "disabled", "false");
    }

    private void field(String key, String value) {
        out.println(key + ":" + value.replace('\n', ' '));
    }

    private static String quoted(String value) {
        return value.contains(":") ? '"' + value + '"' : value;
    }
}
