package io.verbena.bench;

import static org.assertj.core.api.Assertions.assertThat;

import io.verbena.mca.Settings;
import io.verbena.runtime.coll.tuned.TunedComponent;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RulesWriterTest {
    @Test
    void writesClearWinnersAsAFileThatTunedAccepts(@TempDir Path folder) throws IOException {
        RulesWriter writer = new RulesWriter();
        assertThat(writer.add("time bcast 4 8 0 0 1.0E-6")).contains("bcast on 4 ranks");
        for (String line : List.of(
                "time bcast 4 8 6 0 0.95E-6",
                "[1,0]<stdout>:time bcast 4 512 0 0 4.0E-6",
                "time bcast 4 512 3 65536 1.0E-6",
                "time bcast 4 512 3 65536 9.0E-6",
                "time bcast 4 4096 0 0 4.0E-6",
                "time bcast 4 4096 3 65536 2.0E-6",
                "something else")) {
            assertThat(writer.add(line)).isEmpty();
        }
        assertThat(writer.text().replaceAll("#.*", "").strip().replaceAll("\\s+", " "))
                .isEqualTo("1 7 1 4 2 0 0 0 0 64 3 0 65536");

        Path file = Files.writeString(folder.resolve("rules"), writer.text());
        new TunedComponent()
                .check(Settings.of(Map.of(
                        "coll_tuned_use_dynamic_rules", "1", "coll_tuned_dynamic_rules_filename", file.toString())));
    }
}
