package io.verbena.launcher.info;

import io.verbena.mca.Component;
import io.verbena.mca.Framework;
import io.verbena.mca.Param;
import io.verbena.mca.Setting;
import io.verbena.mca.Settings;
import io.verbena.mca.VerbenaException;
import io.verbena.mca.catalog.Catalog;
import io.verbena.mca.catalog.ParamGroup;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** Chooses what ompi_info shows. */
final class InfoReport {
    private static final String ALL = "all";

    private final InfoOptions options;
    private final Catalog catalog;
    private final Settings settings;
    private final InfoFormat format;

    /** The status of each component, so that none is probed twice. */
    private final Map<Component, ComponentStatus> statuses = new HashMap<>();

    private int aboveLevel;

    InfoReport(InfoOptions options, Catalog catalog, Settings settings, InfoFormat format) {
        this.options = options;
        this.catalog = catalog;
        this.settings = settings;
        this.format = format;
    }

    void print() {
        options.checkType();
        int level = options.highestLevel();
        Set<ParamGroup> asked = askedGroups();
        new InstallationFacts(format).print(options);
        if (options.wantsSummary()) {
            printComponents();
            printIgnored();
        }
        if (options.wantsParameters()) {
            asked.forEach(group -> printGroup(group, level));
        } else if (options.wantsSummary()) {
            printSetParameters();
        }
        if (aboveLevel > 0) {
            format.hint("Parameters above level " + level + ": " + aboveLevel + ". --level 9 shows them.");
        }
    }

    private void printComponents() {
        for (ParamGroup group : catalog.groups()) {
            Component component = group.component();
            if (component != null && isListed(group)) {
                format.component(group.framework(), group.name(), InstallationFacts.versionOf(component));
                format.status(group.framework(), group.name(), status(group, component));
                if (!catalog.isExcluded(group, settings)) {
                    component.facts(settings).forEach((label, value) -> printFact(group, label, value));
                }
            }
        }
    }

    private void printFact(ParamGroup group, String label, String value) {
        String key = label.toLowerCase(Locale.ROOT).replace(' ', '_');
        format.fact(label, "mca:" + group.framework() + ":" + group.name() + ":" + key, value);
    }

    private void printIgnored() {
        for (Setting setting : settings.winners()) {
            if (catalog.find(setting.name()).isEmpty()) {
                format.fact(
                        "Ignored setting",
                        "ignored:" + setting.name(),
                        setting.name() + " = " + setting.text() + ", from " + setting.source());
            }
        }
    }

    private void printSetParameters() {
        for (ParamGroup group : catalog.groups()) {
            for (Param<?> param : catalog.parameters(group, settings)) {
                if (settings.isSet(param) && !catalog.isExcluded(group, settings)) {
                    format.parameter(group, param, settings);
                }
            }
        }
    }

    private void printGroup(ParamGroup group, int level) {
        if (!isListed(group)) {
            return;
        }
        Component component = group.component();
        if (component != null && !options.all) {
            format.component(group.framework(), group.name(), InstallationFacts.versionOf(component));
            format.status(group.framework(), group.name(), status(group, component));
        }
        if (catalog.isExcluded(group, settings) && !options.all && !isNamed(group)) {
            return;
        }
        for (Param<?> param : catalog.parameters(group, settings)) {
            if (options.type != null && !options.type.equalsIgnoreCase(param.typeName())) {
                continue;
            }
            if (param.level() <= level) {
                format.parameter(group, param, settings);
            } else {
                aboveLevel++;
            }
        }
    }

    private boolean isListed(ParamGroup group) {
        Component component = group.component();
        return !options.selectedOnly
                || component == null
                || status(group, component).isAvailable();
    }

    private ComponentStatus status(ParamGroup group, Component component) {
        Framework<?> framework = catalog.framework(group.framework()).orElseThrow();
        return statuses.computeIfAbsent(component, probed -> ComponentStatus.of(framework, probed, catalog, settings));
    }

    private Set<ParamGroup> askedGroups() {
        Set<ParamGroup> asked =
                new LinkedHashSet<>(options.all || options.params.isEmpty() ? catalog.groups() : List.of());
        for (int i = 0; i < options.params.size(); i += 2) {
            for (String framework : words(options.params.get(i))) {
                for (String component : words(options.params.get(i + 1))) {
                    asked.addAll(matching(framework, component));
                }
            }
        }
        return asked;
    }

    private List<ParamGroup> matching(String framework, String component) {
        List<ParamGroup> candidates = catalog.groups().stream()
                .filter(group -> framework.equals(ALL) || group.framework().equals(framework))
                .toList();
        if (candidates.isEmpty()) {
            List<String> known = catalog.groups().stream()
                    .map(ParamGroup::framework)
                    .distinct()
                    .toList();
            throw notFound("framework", framework, known);
        }
        List<ParamGroup> found = candidates.stream()
                .filter(group -> component.equals(ALL) || group.isCalled(component))
                .toList();
        if (found.isEmpty()) {
            List<String> known =
                    candidates.stream().map(ParamGroup::name).distinct().toList();
            throw notFound(framework.equals(ALL) ? "component" : framework + " component", component, known);
        }
        return found;
    }

    private boolean isNamed(ParamGroup group) {
        for (int i = 0; i < options.params.size(); i += 2) {
            List<String> frameworks = words(options.params.get(i));
            if ((frameworks.contains(ALL) || frameworks.contains(group.framework()))
                    && words(options.params.get(i + 1)).stream().anyMatch(group::isCalled)) {
                return true;
            }
        }
        return false;
    }

    private static List<String> words(String list) {
        return List.of(list.toLowerCase(Locale.ROOT).split(",", -1));
    }

    private static VerbenaException notFound(String kind, String name, List<String> known) {
        return new VerbenaException(
                "There is no " + kind + " \"" + name + "\".", "Give all, or any of " + String.join(", ", known) + ".");
    }
}
