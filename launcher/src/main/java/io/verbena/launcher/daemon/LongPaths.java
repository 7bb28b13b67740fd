package io.verbena.launcher.daemon;

import io.verbena.mca.VerbenaException;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Linux refuses a command with a word of 128 KiB, which a class path or a module path can reach. */
final class LongPaths {
    /** In characters, which take up to three bytes each. */
    private static final int LONGEST = 40_000;

    private LongPaths() {}

    /** Replaces each such path in a {@code java} command by an argument file in a directory. */
    static void moveToFiles(List<String> words, Path directory) {
        // The class path is the last option. After it, or after a main module, come the program's own arguments.
        for (int i = 1; i < words.size() && !words.get(i).equals("-m"); i++) {
            boolean classPath = words.get(i - 1).equals("-cp");
            if (words.get(i).length() > LONGEST && (classPath || words.get(i).startsWith("--module-path="))) {
                words.set(i, "@" + write(words.get(i), directory));
            }
            if (classPath) {
                return;
            }
        }
    }

    private static Path write(String word, Path directory) {
        String quoted = word.replace("\\", "\\\\")
                .replace("\"", "\\\"")
                .replace("\n", "\\n")
                .replace("\r", "\\r");
        try {
            return Files.writeString(
                    Files.createTempFile(directory, "path-", ""),
                    '"' + quoted + '"',
                    Charset.forName(System.getProperty("sun.jnu.encoding")));
        } catch (IOException e) {
            throw new VerbenaException(
                    "the long class path or module path cannot be written to a file: " + e,
                    "Set " + LaunchParams.TEMPORARY_DIRECTORY + " to a directory that has room.",
                    e);
        }
    }
}
