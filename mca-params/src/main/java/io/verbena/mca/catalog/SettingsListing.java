package io.verbena.mca.catalog;

import io.verbena.mca.Log;
import io.verbena.mca.Param;
import io.verbena.mca.Settings;
import io.verbena.mca.Source;
import io.verbena.mca.UserFile;
import io.verbena.mca.VerbenaException;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.Locale;
import java.util.Set;

/** The output of {@code mpi_show_mca_params}. */
final class SettingsListing {
    private SettingsListing() {}

    static void show(Settings settings, Catalog catalog, PrintStream console) {
        Set<Source.Kind> wanted = wantedSources(settings);
        String file = settings.get(StartUpCheck.SHOW_FILE);
        String origin = Log.origin();
        StringBuilder listing = new StringBuilder();
        for (ParamGroup group : catalog.groups()) {
            boolean excluded = catalog.isExcluded(group, settings);
            for (Param<?> param : catalog.parameters(group, settings)) {
                Source source = settings.source(param);
                if (wanted.contains(source.kind()) && (!excluded || settings.isSet(param))) {
                    String text = settings.text(param);
                    listing.append(
                            file.isEmpty()
                                    ? origin + " " + param + "=" + text + " (" + source + ")\n"
                                    : fileLine(param, text, source));
                }
            }
        }
        if (file.isEmpty()) {
            console.print(listing);
            return;
        }
        try {
            Files.writeString(Path.of(file), listing);
        } catch (IOException e) {
            throw new VerbenaException(
                    "Cannot write the settings to " + file + ": " + e + ".\n  Where: "
                            + settings.setting(StartUpCheck.SHOW_FILE).where(),
                    "Name a file in a folder that exists and that you may write to.",
                    e);
        }
    }

    /** Defaults are comments: a default that is set counts as the user's choice, and some such choices clash. */
    private static String fileLine(Param<?> param, String text, Source source) {
        boolean replayed = source.kind() != Source.Kind.DEFAULT
                && !param.name().startsWith("mpi_show_mca_params")
                && !param.name().startsWith("mca_base_");
        return (replayed ? "" : "# ") + assignment(param, text) + "  # " + source + "\n";
    }

    private static String assignment(Param<?> param, String text) {
        if (text.contains("\"") && text.contains("'")) {
            // Only the words of an option can be pieced together from several quotations.
            return "--mca " + param + " '" + text.replace("'", "'\"'\"'") + "'";
        }
        String quote = text.contains("\"") ? "'" : needsQuotes(text) ? "\"" : "";
        return param + "=" + quote + text + quote;
    }

    private static boolean needsQuotes(String text) {
        for (int i = 0; i < text.length(); i++) {
            if (UserFile.flawAt(text, i, false) != null) {
                return true;
            }
        }
        return text.contains(" ") || text.contains("'");
    }

    static Set<Source.Kind> wantedSources(Settings settings) {
        Set<Source.Kind> wanted = EnumSet.noneOf(Source.Kind.class);
        for (String word : settings.get(StartUpCheck.SHOW)) {
            switch (word.toLowerCase(Locale.ROOT)) {
                case "all", "1", "true" -> wanted.addAll(EnumSet.allOf(Source.Kind.class));
                case "0", "false" -> {}
                case "default" -> wanted.add(Source.Kind.DEFAULT);
                case "api" -> wanted.add(Source.Kind.API);
                case "enviro", "env", "environment" ->
                    wanted.addAll(EnumSet.of(Source.Kind.ENVIRONMENT, Source.Kind.COMMAND_LINE));
                case "file" -> {
                    wanted.addAll(EnumSet.range(Source.Kind.SYSTEM_FILE, Source.Kind.TUNE_FILE));
                    wanted.add(Source.Kind.OVERRIDE_FILE);
                }
                default -> throw settings.invalid(StartUpCheck.SHOW, "all, or a list of default, file, api, enviro");
            }
        }
        return wanted;
    }
}
