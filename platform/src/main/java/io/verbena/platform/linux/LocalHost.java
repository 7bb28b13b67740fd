package io.verbena.platform.linux;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** What the kernel tells of this host. */
public final class LocalHost {
    private LocalHost() {}

    /** Bytes fit for a secret. {@code SecureRandom} reads the same device, but takes tens of milliseconds to load. */
    public static byte[] randomBytes(int count) {
        try (InputStream in = new FileInputStream("/dev/urandom")) {
            byte[] bytes = new byte[count];
            in.readNBytes(bytes, 0, count);
            return bytes;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** This host's name, without asking a name server. */
    public static String name() {
        try {
            return Files.readString(Path.of("/proc/sys/kernel/hostname")).strip();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
