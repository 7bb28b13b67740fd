package io.verbena.system.manual;

import static org.assertj.core.api.Assertions.assertThat;

import io.verbena.system.harness.Command;
import io.verbena.system.harness.Testbed;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Keeps the README and the manual true to the product. */
class ManualTest {
    private static final Pattern JAVA_BLOCK = Pattern.compile("(?s)```java\n(.*?)```");
    private static final Pattern LINK = Pattern.compile("]\\(([^):#]+)[^):]*\\)");

    static List<Path> pages() throws IOException {
        try (Stream<Path> docs = Files.list(Testbed.ROOT.resolve("docs"))) {
            return Stream.concat(
                            Stream.of(Testbed.ROOT.resolve("README.md"), Testbed.ROOT.resolve("CONTRIBUTING.md")),
                            docs.filter(file -> file.toString().endsWith(".md")))
                    .toList();
        }
    }

    @Test
    void everyWholeProgramRuns(@TempDir Path folder) throws IOException {
        List<String> output = new ArrayList<>();
        for (Path page : pages()) {
            for (MatchResult block :
                    JAVA_BLOCK.matcher(Files.readString(page)).results().toList()) {
                Matcher name =
                        Pattern.compile("(?s)public class (\\w+).*void main\\(").matcher(block.group(1));
                if (name.find()) {
                    Path source = Files.writeString(folder.resolve(name.group(1) + ".java"), block.group(1));
                    output.addAll(Command.mpirun("-np", "4", source.toString())
                            .in(folder)
                            .run()
                            .assertHealthy()
                            .outLines());
                }
            }
        }
        assertThat(output).filteredOn("The ranks add up to 6"::equals).hasSize(4);
    }

    @Test
    void everyLinkLeadsToAFile() throws IOException {
        for (Path page : pages()) {
            assertThat(LINK.matcher(Files.readString(page)).results().map(link -> page.resolveSibling(link.group(1))))
                    .as("the links of " + page)
                    .allMatch(Files::exists);
        }
    }

    @Test
    void theReadmeListsEveryPage() throws IOException {
        String readme = Files.readString(Testbed.ROOT.resolve("README.md"));
        assertThat(pages().stream().skip(1).map(page -> "(" + Testbed.ROOT.relativize(page) + ")"))
                .allMatch(readme::contains);
    }
}
