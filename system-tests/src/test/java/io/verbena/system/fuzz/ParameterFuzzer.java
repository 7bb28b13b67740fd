package io.verbena.system.fuzz;

import io.verbena.mca.Settings;
import io.verbena.mca.SettingsLoader;
import io.verbena.mca.VerbenaException;
import io.verbena.mca.catalog.Catalog;
import io.verbena.mca.catalog.Validation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Properties;

/** Gives the input to mpirun as a parameter file, to be checked by every component. */
public final class ParameterFuzzer {
    private static final Path FILE = Path.of(System.getProperty("java.io.tmpdir"), "input");
    private static final Catalog CATALOG = Catalog.load();

    private ParameterFuzzer() {}

    public static void fuzzerTestOneInput(byte[] input) throws IOException {
        Files.write(FILE, input);
        try {
            Settings settings = new SettingsLoader(Map.of(), new Properties())
                    .tune(FILE.toString())
                    .load();
            // Checking such a parameter would read whichever of this machine's files the fuzzer has named.
            if (settings.all().stream().noneMatch(setting -> setting.name().matches("(?i).*(file|dir|path).*"))) {
                Validation.check(settings, CATALOG);
            }
        } catch (VerbenaException clear) {
            // The right answer to most inputs.
        }
    }
}
