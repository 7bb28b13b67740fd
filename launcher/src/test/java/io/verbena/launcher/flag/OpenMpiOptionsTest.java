package io.verbena.launcher.flag;

import static org.assertj.core.api.Assertions.assertThat;

import io.verbena.mca.Settings;
import io.verbena.mca.catalog.Catalog;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class OpenMpiOptionsTest {
    @Test
    void everyRowTranslatesAndNoNoticeIsOfAParameterThatWorks() throws IOException {
        Catalog catalog = Catalog.load();
        String table;
        try (InputStream in = OpenMpiOptions.class.getResourceAsStream("open-mpi-options.txt")) {
            table = new String(in.readAllBytes(), StandardCharsets.UTF_8);
        }
        for (String row : table.replace("\n ", "")
                .lines()
                .filter(line -> line.matches("[^#].*"))
                .toList()) {
            String[] columns = row.split(" ?\\| ?", -1);
            assertThat(columns).as(row).hasSize(3);
            boolean notice = !columns[2].isEmpty() && !columns[2].startsWith("=");
            for (String name : columns[0].split(" ", -1)) {
                FlagValues flags = new FlagValues();
                if (name.startsWith("-")) {
                    assertThat(MpirunFlag.spelled(name)).isNull();
                    OpenMpiOptions.translate(name, Collections.nCopies(OpenMpiOptions.arity(name), "1"), flags);
                } else if (name.contains(":")) {
                    OpenMpiOptions.translate(
                            "--" + name.split(":", 2)[0], List.of(name.split(":", 2)[1] + "=1"), flags);
                } else {
                    String[] pair = (name + "=2").split("=", -1);
                    OpenMpiOptions.translate(Settings.of(Map.of(pair[0], pair[1])), new FlagValues(), flags);
                    assertThat(notice && catalog.find(pair[0]).isPresent())
                            .as(name)
                            .isFalse();
                }
                assertThat(flags.notices()).as(name).hasSize(notice ? 1 : 0);
                assertThat(Stream.of(MpirunFlag.values()).anyMatch(flags::has))
                        .as(name)
                        .isEqualTo(columns[2].startsWith("="));
            }
        }
    }
}
