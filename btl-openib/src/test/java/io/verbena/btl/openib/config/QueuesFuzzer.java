package io.verbena.btl.openib.config;

import io.verbena.mca.Settings;
import io.verbena.mca.VerbenaException;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** Reads the input as a list of receive queues, and as a device file, which may hold one. */
public final class QueuesFuzzer {
    private static final Path FILE = Path.of(System.getProperty("java.io.tmpdir"), "input");

    private QueuesFuzzer() {}

    public static void fuzzerTestOneInput(byte[] input) throws IOException {
        Files.write(FILE, input);
        Settings given = Settings.of(Map.of("btl_openib_receive_queues", new String(input, StandardCharsets.UTF_8)));
        Settings filed = Settings.of(Map.of("btl_openib_device_param_files", FILE.toString()));
        List<Runnable> readers = List.of(
                () -> ReceiveQueues.of(given, null, true),
                () -> ReceiveQueues.of(filed, new DeviceFiles(filed).of(1, 2).receiveQueues(), true));
        for (Runnable reader : readers) {
            try {
                reader.run();
            } catch (VerbenaException clear) {
                // The right answer to most inputs.
            }
        }
    }
}
