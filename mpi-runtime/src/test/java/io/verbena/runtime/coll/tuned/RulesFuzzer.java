package io.verbena.runtime.coll.tuned;

import io.verbena.mca.VerbenaException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Reads the input as a file of rules for collectives. */
public final class RulesFuzzer {
    private static final Path FILE = Path.of(System.getProperty("java.io.tmpdir"), "input");

    private RulesFuzzer() {}

    public static void fuzzerTestOneInput(byte[] input) throws IOException {
        Files.write(FILE, input);
        try {
            Rules.read(FILE);
        } catch (VerbenaException clear) {
            // The right answer to most inputs.
        }
    }
}
