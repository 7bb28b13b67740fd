package io.verbena.system.install;

import static org.assertj.core.api.Assertions.assertThat;

import io.verbena.system.harness.Testbed;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What a new user copies from the README and the manual. */
public final class Pages {
    private Pages() {}

    public static List<String> blocks(String page, String language) throws IOException {
        return Pattern.compile("(?s)```" + language + "\n(.*?)```")
                .matcher(Files.readString(Testbed.ROOT.resolve(page)))
                .results()
                .map(block -> block.group(1))
                .toList();
    }

    /** The one block of commands on a page that holds a text. */
    static String script(String page, String text) throws IOException {
        List<String> found = blocks(page, "sh").stream()
                .filter(block -> block.contains(text))
                .toList();
        assertThat(found).as("blocks of %s with %s", page, text).hasSize(1);
        return found.getFirst();
    }

    /** The arguments of the README's first mpirun, for a user whose working directory is not Verbena's. */
    static String[] firstJob(Path verbena) throws IOException {
        Matcher job = Pattern.compile("mpirun (-np [^#\n]*)").matcher(String.join("", blocks("README.md", "sh")));
        assertThat(job.find()).isTrue();
        String[] words = job.group(1).strip().split(" +", -1);
        for (int i = 0; i < words.length; i++) {
            words[i] = words[i].replaceFirst("^(.*/)?examples/", Matcher.quoteReplacement(verbena + "/examples/"));
        }
        return words;
    }

    /** Saves a program under the name of its first class. */
    static Path saveProgram(String source, Path folder) throws IOException {
        Matcher name =
                Pattern.compile("(?m)^(?:public )?(?:final )?class (\\w+)").matcher(source);
        return Files.writeString(folder.resolve((name.find() ? name.group(1) : "Main") + ".java"), source);
    }
}
