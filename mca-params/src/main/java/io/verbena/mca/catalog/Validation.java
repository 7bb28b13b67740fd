package io.verbena.mca.catalog;

import io.verbena.mca.Component;
import io.verbena.mca.Declarations;
import io.verbena.mca.Framework;
import io.verbena.mca.Param;
import io.verbena.mca.Selection;
import io.verbena.mca.Setting;
import io.verbena.mca.Settings;
import io.verbena.mca.Source;
import io.verbena.mca.SourceParams;
import io.verbena.mca.VerbenaException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** Checks settings against the declarations, once a job. */
public final class Validation {
    /** Past this many, unknown names are only counted: the file is probably not a parameter file. */
    private static final int MOST_UNKNOWN_NAMES = 20;

    private final Settings settings;
    private final Catalog catalog;
    private final List<String> warnings;
    private int unknownNames;

    private Validation(Settings settings, Catalog catalog) {
        this.settings = settings;
        this.catalog = catalog;
        warnings = new ArrayList<>(settings.warnings());
    }

    /**
     * Checks every value in force against the declarations that a class loader sees. If nothing is set, it loads none.
     *
     * @return the warnings to print: unknown and deprecated names, and values that lost to the override file
     * @throws VerbenaException for the first value that is not allowed
     */
    public static List<String> check(Settings settings, ClassLoader loader) {
        return settings.all().isEmpty() ? settings.warnings() : check(settings, Catalog.load(loader));
    }

    /** As {@link #check(Settings, ClassLoader)}, with the declarations at hand. */
    public static List<String> check(Settings settings, Catalog catalog) {
        Validation validation = new Validation(settings, catalog);
        validation.checkValues();
        validation.checkSelections();
        for (Declarations module : catalog.modules()) {
            module.check(settings);
        }
        validation.checkOverrides();
        return validation.warnings;
    }

    private void checkValues() {
        for (Setting setting : settings.winners()) {
            Param<?> param = catalog.find(setting.name()).orElse(null);
            if (param != null) {
                settings.get(param);
            }
            if (settings.isFromLauncher(setting)) {
                continue;
            }
            if (param == null) {
                warnOfUnknown(setting);
            } else if (param.isDeprecated(setting.name().toLowerCase(Locale.ROOT))) {
                String fix = param.isDeprecated(param.name()) ? "Stop setting it." : "Write " + param + " instead.";
                warn("The MCA parameter " + setting.name() + " is deprecated, though it still works.", setting, fix);
            }
        }
        if (unknownNames > MOST_UNKNOWN_NAMES) {
            warnings.add("There are " + (unknownNames - MOST_UNKNOWN_NAMES) + " more unknown MCA parameters.");
        }
    }

    private void warnOfUnknown(Setting setting) {
        List<String> ours = catalog.names();
        if (OpenMpiNames.get().isParameter(setting.name(), ours) || ++unknownNames > MOST_UNKNOWN_NAMES) {
            return;
        }
        String name = setting.name().toLowerCase(Locale.ROOT).replace("ompi_mca_", "");
        Optional<String> nearest = Spelling.nearest(name, ours, Math.min(name.length(), 40));
        warn(
                "Unknown MCA parameter " + setting.name() + " is ignored.",
                setting,
                (nearest.isPresent() ? "The nearest name is " + nearest.get() + ". " : "")
                        + "ompi_info --all lists them all.");
    }

    private void checkSelections() {
        for (Framework<?> framework : catalog.frameworks()) {
            Selection selection = catalog.selection(framework, settings);
            Setting setting = settings.setting(framework.selection());
            List<String> names = new ArrayList<>();
            for (Component component : catalog.components(framework)) {
                names.add(component.name());
                if (selection.allows(component)) {
                    component.check(settings);
                }
            }
            // Excluding what is absent is harmless, unless it is a slip that leaves the real component in.
            for (String name : selection.unmatched(catalog.components(framework))) {
                Optional<String> meant = Spelling.nearest(name, names, 1);
                if (meant.isPresent()
                        && !settings.isFromLauncher(setting)
                        && !OpenMpiNames.get().isComponent(framework.name(), name)) {
                    warn(
                            "There is no " + framework.name() + " component \"" + name + "\" to exclude.",
                            setting,
                            "The nearest name is " + meant.get() + ".");
                }
            }
        }
    }

    private void checkOverrides() {
        if (settings.get(SourceParams.SUPPRESS_OVERRIDE_WARNING)) {
            return;
        }
        Map<String, Setting> losers = new TreeMap<>();
        for (Setting setting : settings.all()) {
            Source.Kind kind = setting.source().kind();
            Optional<Param<?>> param = catalog.find(setting.name());
            if (param.isPresent() && kind != Source.Kind.OVERRIDE_FILE && kind != Source.Kind.SYSTEM_FILE) {
                losers.put(param.get().name(), setting);
            }
        }
        for (Setting loser : losers.values()) {
            Setting winner = settings.setting(catalog.find(loser.name()).orElseThrow());
            if (winner.source().kind() == Source.Kind.OVERRIDE_FILE
                    && !winner.text().equals(loser.text())
                    && !settings.isFromLauncher(winner)) {
                warn(
                        loser.name() + " = " + loser.text() + " is ignored: the override file " + winner.where()
                                + " sets it to \"" + winner.text() + "\".",
                        loser,
                        "Remove the setting, or ask the administrator to change the override file.");
            }
        }
    }

    private void warn(String what, Setting setting, String fix) {
        warnings.add(what + "\n  Where: " + setting.where() + "\n  Fix:   " + fix);
    }
}
