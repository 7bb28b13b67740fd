package io.verbena.launcher.cli;

import io.verbena.launcher.cli.PartParser.Written;
import io.verbena.launcher.program.Words;
import io.verbena.mca.UserFile;
import io.verbena.mca.VerbenaException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Reads the file of {@code --app}. The command line's own flags hold for each of its parts, unless that has its own. */
final class Appfile {
    private Appfile() {}

    /** Takes the command line twice: as its words, and as the flags that those give. */
    static List<Written> read(String file, List<String> commandLine, Options common) {
        List<Written> parts = new ArrayList<>();
        List<String> lines = UserFile.readLines(Path.of(file));
        for (int i = 0; i < lines.size(); i++) {
            String where = file + ", line " + (i + 1);
            List<String> words = Words.split(lines.get(i), where, /* appfile= */ true);
            try {
                for (Written part : words.isEmpty() ? List.<Written>of() : PartParser.parse(commandLine, words)) {
                    check(part, file);
                    part.options().placement.inheritHosts(common.placement);
                    parts.add(part);
                }
            } catch (VerbenaException e) {
                throw new VerbenaException(where + ": " + e.what(), e.fix(), e);
            }
        }
        if (parts.isEmpty()) {
            throw new VerbenaException(
                    "the appfile " + file + " names no program.", "Write a line such as -np 2 Hello.java.");
        }
        return parts;
    }

    private static void check(Written part, String file) {
        if (part.words().isEmpty() || !file.equals(part.options().appfile)) {
            throw new VerbenaException(
                    "a line must name a program, and no other appfile.", "Write, for example, -np 2 Hello.java.");
        }
        CommandLineReader.count(part.options());
    }
}
