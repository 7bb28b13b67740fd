package io.verbena.platform.linux;

import io.verbena.mca.VerbenaException;
import io.verbena.platform.abi.Linux;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.StringTokenizer;

/** What {@code /proc} says that this process has, and may have. It uses no channel, which an interrupt would close. */
public final class ProcFs {
    public static final Path ROOT = Path.of("/proc");

    private static final int CHUNK = 1 << 16;
    private static final long KIB = 1024;

    private ProcFs() {}

    /** The bytes that this machine can still give without killing a process, swap included. */
    public static long availableMemory() throws IOException {
        return (number("meminfo", "MemAvailable:") + number("meminfo", "SwapFree:")) * KIB;
    }

    public static long mappingLimit() throws IOException {
        return number("sys/vm/max_map_count", "");
    }

    public static long descriptorLimit() throws IOException {
        return number("self/limits", "Max open files");
    }

    /** The table of this process's mappings, one a line. */
    public static String maps() throws IOException {
        return read(ROOT.resolve("self/maps"));
    }

    public static long mappings() throws IOException {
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

    public static long descriptors() throws IOException {
        String[] open = new File("/proc/self/fd").list();
        if (open == null) {
            throw new IOException("/proc/self/fd cannot be listed");
        }
        return open.length;
    }

    /** This process's id, sooner than {@link ProcessHandle} has loaded; 0 if it is not known. */
    public static long pid() {
        try {
            return Long.parseLong(Files.readSymbolicLink(ROOT.resolve("self")).toString());
        } catch (IOException e) {
            return 0;
        }
    }

    public static boolean isTerminal(int descriptor) {
        String target = targetOf(Integer.toString(descriptor));
        return target.startsWith("/dev/pts/") || target.startsWith("/dev/tty");
    }

    /** Whether two descriptors lead to one place, as on a terminal or after {@code 2>&1}. */
    public static boolean areOneFile(int descriptor, int other) {
        try {
            return Files.isSameFile(ROOT.resolve("self/fd/" + descriptor), ROOT.resolve("self/fd/" + other));
        } catch (IOException closed) {
            return false;
        }
    }

    /** What a descriptor is open on; empty if it is closed. */
    static String targetOf(String descriptor) {
        try {
            return Files.readSymbolicLink(ROOT.resolve("self/fd/" + descriptor)).toString();
        } catch (IOException closed) {
            return "";
        }
    }

    /** The word after a label in a file such as {@code meminfo}. Throws {@link VerbenaException} if there is none. */
    public static String field(Path file, String label) {
        try {
            return wordAfter(label, file);
        } catch (IOException e) {
            throw new VerbenaException("Cannot read " + label + " from " + file + ".", "Mount procfs at /proc.", e);
        }
    }

    private static long number(String file, String label) throws IOException {
        return Long.parseLong(wordAfter(label, ROOT.resolve(file)));
    }

    private static String wordAfter(String label, Path file) throws IOException {
        String text = read(file);
        int at = text.indexOf(label);
        if (at < 0) {
            throw new IOException(file + " does not give " + label);
        }
        return new StringTokenizer(text.substring(at + label.length())).nextToken();
    }

    private static String read(Path file) throws IOException {
        try (InputStream in = new FileInputStream(file.toFile())) {
            return new String(in.readNBytes(Integer.MAX_VALUE), StandardCharsets.UTF_8);
        }
    }

    /** The bytes that this process may lock, as a procfs tells; {@link Long#MAX_VALUE} if there is no limit. */
    public static long lockableMemory(Path proc) {
        String limit = field(proc.resolve("self/limits"), "Max locked memory");
        boolean exempt = isInInitialUserNamespace(proc)
                && new BigInteger(field(proc.resolve("self/status"), "CapEff:"), 16).testBit(Linux.CAP_IPC_LOCK);
        return exempt || limit.equals("unlimited") ? Long.MAX_VALUE : Long.parseLong(limit);
    }

    /** The root of a rootless container has every capability, but the kernel counts this one only outside. */
    private static boolean isInInitialUserNamespace(Path proc) {
        try {
            return Files.readString(proc.resolve("self/uid_map")).strip().matches("0\\s+0\\s+4294967295");
        } catch (IOException noUserNamespaces) {
            return true;
        }
    }
}
