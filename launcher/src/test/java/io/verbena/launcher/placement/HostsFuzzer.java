package io.verbena.launcher.placement;

import io.verbena.mca.VerbenaException;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** Reads the input as a hostfile, as a rankfile, and as Slurm's lists of nodes and of tasks on two lines. */
public final class HostsFuzzer {
    private static final Path FILE = Path.of(System.getProperty("java.io.tmpdir"), "input");
    private static final HostNames NAMES = new HostNames("here", _ -> List.of());

    private HostsFuzzer() {}

    public static void fuzzerTestOneInput(byte[] input) throws IOException {
        Files.write(FILE, input);
        String[] lines = (new String(input, StandardCharsets.UTF_8) + "\n").split("\n", 3);
        List<Runnable> readers = List.of(
                () -> Hostfile.read(FILE, NAMES, null),
                () -> Hostfile.read(FILE, NAMES, allocation("a,b", "2,2")),
                () -> Rankfile.read(FILE),
                () -> allocation(lines[0], lines[1]));
        for (Runnable reader : readers) {
            try {
                reader.run();
            } catch (VerbenaException clear) {
                // The right answer to most inputs.
            }
        }
    }

    private static HostList allocation(String nodes, String tasks) {
        return SlurmNodes.read(Map.of("SLURM_NODELIST", nodes, "SLURM_TASKS_PER_NODE", tasks), false, NAMES);
    }
}
