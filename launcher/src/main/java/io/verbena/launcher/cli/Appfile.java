package io.verbena.launcher.cli;

import io.verbena.launcher.cli.AppContextParser.Parsed;
import io.verbena.launcher.flag.FlagValues;
import io.verbena.launcher.flag.MpirunFlag;
import io.verbena.launcher.program.ShellWords;
import io.verbena.mca.UserFile;
import io.verbena.mca.VerbenaException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Reads the file of {@code --app}. The command line's own flags hold for each of its app contexts, unless that has its own. */
final class Appfile {
    private Appfile() {}

    /** Takes the command line twice: as its words, and as the flags that those give. */
    static List<Parsed> read(String file, List<String> commandLine, FlagValues common) {
        List<Parsed> contexts = new ArrayList<>();
        List<String> lines = UserFile.readLines(Path.of(file));
        for (int i = 0; i < lines.size(); i++) {
            String where = file + ", line " + (i + 1);
            List<String> words = ShellWords.split(lines.get(i), where, /* appfile= */ true);
            try {
                for (Parsed context :
                        words.isEmpty() ? List.<Parsed>of() : AppContextParser.parse(commandLine, words)) {
                    check(context, file);
                    context.flags().inheritHosts(common);
                    contexts.add(context);
                }
            } catch (VerbenaException e) {
                throw new VerbenaException(where + ": " + e.what(), e.fix(), e);
            }
        }
        if (contexts.isEmpty()) {
            throw new VerbenaException(
                    "the appfile " + file + " names no program.", "Write a line such as -np 2 Hello.java.");
        }
        return contexts;
    }

    private static void check(Parsed context, String file) {
        if (context.words().isEmpty() || !file.equals(context.flags().value(MpirunFlag.APP))) {
            throw new VerbenaException(
                    "a line must name a program, and no other appfile.", "Write, for example, -np 2 Hello.java.");
        }
        CommandLineReader.number(context.flags(), MpirunFlag.NP);
    }
}
