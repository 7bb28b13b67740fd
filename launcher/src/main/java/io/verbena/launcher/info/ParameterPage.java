package io.verbena.launcher.info;

import io.verbena.mca.Param;
import io.verbena.mca.catalog.Catalog;
import io.verbena.mca.catalog.ParamGroup;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** Writes docs/parameters.md from the declarations. Nothing on it depends on the host or on settings. */
final class ParameterPage {
    private static final String INTRODUCTION = """
            # Parameters

            <!-- Generated. After changing a declaration, run: bin/ompi_info --markdown > docs/parameters.md -->

            Every MCA parameter, by framework and component. [mca.md](mca.md) tells how to set one, and
            `ompi_info --all` shows the values in force. Levels 1-3 are for users, 4-6 for tuners and 7-9 for
            developers.
            """;

    private ParameterPage() {}

    static String render(Catalog catalog) {
        StringBuilder page = new StringBuilder(INTRODUCTION);
        String framework = "";
        for (ParamGroup group : catalog.groups()) {
            if (!group.framework().equals(framework)) {
                framework = group.framework();
                page.append("\n## ").append(framework).append('\n');
                catalog.framework(framework).ifPresent(declared -> page.append("\n" + declared.help() + "\n"));
            }
            if (group.parameters().isEmpty()) {
                continue;
            }
            if (!group.name().equals(ParamGroup.BASE)) {
                page.append("\n### " + framework + " " + group.name() + "\n");
            }
            page.append("\n| Name | Values | Default | Level | Meaning |\n|---|---|---|---|---|\n");
            group.parameters().forEach(param -> page.append(row(param)));
        }
        return page.toString();
    }

    private static String row(Param<?> param) {
        return "| " + code(param.name()) + " | " + values(param) + " | " + code(param.defaultText()) + " | "
                + param.level() + " | " + escape(param.help()) + notes(param) + " |\n";
    }

    private static String values(Param<?> param) {
        List<String> parts = new ArrayList<>(List.of(param.kind()));
        if (!param.range().isEmpty()) {
            parts.add(param.range());
        }
        if (!param.enumerators().isEmpty()) {
            parts.add(param.enumerators().entrySet().stream()
                    .map(named -> code(named.getKey()) + " (" + named.getValue() + ")")
                    .collect(Collectors.joining(", ")));
        }
        return String.join(", ", parts);
    }

    private static String notes(Param<?> param) {
        StringBuilder notes = new StringBuilder();
        for (String synonym : param.synonyms()) {
            notes.append(param.isDeprecated(synonym) ? " Deprecated name: " : " Also: ");
            notes.append(code(synonym)).append('.');
        }
        notes.append(param.isDeprecated(param.name()) ? " Deprecated." : "");
        notes.append(param.isReadOnly() ? " MPI_T cannot write it." : "");
        notes.append(param.isLive() ? " MPI_T can write it after Init." : "");
        return notes.toString();
    }

    private static String code(String text) {
        return text.isEmpty() ? "" : "`" + text.replace("|", "\\|") + "`";
    }

    private static String escape(String text) {
        return text.replace("|", "\\|").replace("*", "\\*").replace("<", "&lt;").replace('\n', ' ');
    }
}
