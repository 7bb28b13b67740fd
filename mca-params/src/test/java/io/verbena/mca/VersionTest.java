package io.verbena.mca;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class VersionTest {
    @Test
    void isThePomsVersion() throws IOException {
        assertThat(Files.readString(Path.of(System.getProperty("verbena.root"), "pom.xml")))
                .containsIgnoringWhitespaces(
                        "<artifactId>verbena</artifactId><version>" + VerbenaVersion.NUMBER + "</version>");
    }
}
