package io.verbena.system.pool;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A latch that tasks on any rank of the host share, as a file. */
record Gate(String file) {
    static Gate in(Path directory, String name) {
        return new Gate(directory.resolve(name).toString());
    }

    void open() throws IOException {
        Files.writeString(Path.of(file), "");
    }

    boolean isOpen() {
        return Files.exists(Path.of(file));
    }

    boolean await() throws InterruptedException {
        while (!isOpen()) {
            Thread.sleep(2);
        }
        return true;
    }
}
