package io.verbena.platform.linux;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;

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

    /** Equal for two processes that share a kernel, a user, a host name, a network and their process ids. */
    public static String identity() {
        try {
            return Files.readString(Path.of("/proc/sys/kernel/random/boot_id")).strip() + " " + name() + " "
                    + Files.getAttribute(Path.of("/proc/self"), "unix:uid") + " "
                    + Files.readSymbolicLink(Path.of("/proc/self/ns/net")) + " "
                    + Files.readSymbolicLink(Path.of("/proc/self/ns/pid"));
        } catch (IOException hidden) {
            return HexFormat.of().formatHex(randomBytes(16));
        }
    }
}
