package io.verbena.btl.openib.binding;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Assumptions;

/** Runs the programs that the binding is checked against. */
final class Tools {
    private Tools() {}

    /** Skips the test if a file is missing, unless test beds are required. */
    static void require(String... files) {
        for (String file : files) {
            Assumptions.assumeTrue(
                    Boolean.getBoolean("verbena.testbed.required") || Files.exists(Path.of(file)),
                    file + " is not installed");
        }
    }

    /** Returns the lines that a command printed; it must succeed. */
    static List<String> run(Path folder, String... words) throws IOException, InterruptedException {
        List<String> command = new ArrayList<>(List.of("timeout", "180"));
        command.addAll(List.of(words));
        Path log = folder.resolve("log");
        int status = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start()
                .waitFor();
        assertThat(status).as(Files.readString(log)).isZero();
        return Files.readAllLines(log);
    }
}
