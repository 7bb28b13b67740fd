package io.verbena.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A Markdown page whose tables are kept up to date. Those of a suite follow a line {@code <!-- bench: SUITE -->}. */
record Page(Path file) {
    /** Replaces the tables that follow the suite's mark. A page without that mark stays as it is. */
    void put(String suite, String tables) throws IOException {
        String mark = "<!-- bench: " + suite + " -->\n";
        Matcher old =
                Pattern.compile(Pattern.quote(mark) + "(?:\\|.*\\n|\\n)*+").matcher(Files.readString(file));
        Files.writeString(file, old.replaceFirst(Matcher.quoteReplacement(mark + "\n" + tables.strip() + "\n\n")));
    }
}
