package io.verbena.mca;

import java.nio.file.Files;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import static org.assertj.core.api.Assertions.assertThat;

class VersionTest {
    @Test
    void isThePomsVersion() throws IOException {
        assertThat(Files.readString(Path.of(System.getProperty("verbena.root"), "pom.xml")))
                .containsIgnoringWhitespaces("<artifactId>verbena</artifactId><version>" + Version.NUMBER + "</version>");
    }
}
