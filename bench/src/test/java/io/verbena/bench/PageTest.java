package io.verbena.bench;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PageTest {
    @Test
    void replacesOnlyTheTablesAfterTheMark(@TempDir Path folder) throws IOException {
        String rest = "Text.\n\n<!-- bench: b -->\n\n| kept |\n";
        Path file =
                Files.writeString(folder.resolve("page.md"), "<!-- bench: a -->\n\n| old |\n\n| older |\n\n" + rest);
        new Page(file).put("a", "| $1 |\n");
        new Page(file).put("absent", "| other |\n");
        assertThat(file).hasContent("<!-- bench: a -->\n\n| $1 |\n\n" + rest);
    }
}
