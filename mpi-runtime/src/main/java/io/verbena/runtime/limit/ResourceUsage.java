package io.verbena.runtime.limit;

import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.StringTokenizer;

/** What {@code /proc} says that this process has, and may have. It uses no channel, which an interrupt would close. */
public final class ResourceUsage {
    private static final int CHUNK = 1 << 16;
    private static final long KIB = 1024;

    private ResourceUsage() {}

    /** The bytes that this machine can still give without killing a process, swap included. */
    public static long availableMemory() throws IOException {
        String text = read("/proc/meminfo");
        return (numberAfter("MemAvailable:", text) + numberAfter("SwapFree:", text)) * KIB;
    }

    static long mappingLimit() throws IOException {
        return numberAfter("", read("/proc/sys/vm/max_map_count"));
    }

    static long descriptorLimit() throws IOException {
        return numberAfter("Max open files", read("/proc/self/limits"));
    }

    static long mappings() throws IOException {
        long lines = 0;
        byte[] chunk = new byte[CHUNK];
        try (InputStream in = new FileInputStream("/proc/self/maps")) {
            for (int length = in.read(chunk); length >= 0; length = in.read(chunk)) {
                for (int i = 0; i < length; i++) {
                    lines += chunk[i] == '\n' ? 1 : 0;
                }
            }
        }
        return lines;
    }

    static long descriptors() throws IOException {
        String[] open = new File("/proc/self/fd").list();
        if (open == null) {
            throw new IOException("/proc/self/fd cannot be listed");
        }
        return open.length;
    }

    private static String read(String file) throws IOException {
        try (InputStream in = new FileInputStream(file)) {
            return new String(in.readNBytes(CHUNK), StandardCharsets.UTF_8);
        }
    }

    private static long numberAfter(String label, String text) throws IOException {
        int at = text.indexOf(label);
        if (at < 0) {
            throw new IOException("/proc does not give " + label);
        }
        return Long.parseLong(new StringTokenizer(text.substring(at + label.length())).nextToken());
    }
}
