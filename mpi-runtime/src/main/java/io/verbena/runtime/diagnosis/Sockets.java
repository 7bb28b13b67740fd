package io.verbena.runtime.diagnosis;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Set;

/** Asks the kernel what it still has to deliver over TCP, which no transport knows once it has written the bytes. */
final class Sockets {
    private static final int STATE = 3;
    private static final int QUEUES = 4;
    private static final int INODE = 9;
    private static final String ESTABLISHED = "01";
    private static final String SYN_SENT = "02";

    private Sockets() {}

    /** Whether a socket of this process is connecting, or holds bytes that the other end has not acknowledged. */
    static boolean areSending() {
        Set<String> sending = new HashSet<>();
        addSending(Path.of("/proc/self/net/tcp"), sending);
        addSending(Path.of("/proc/self/net/tcp6"), sending);
        if (sending.isEmpty()) {
            return false;
        }
        try (DirectoryStream<Path> descriptors = Files.newDirectoryStream(Path.of("/proc/self/fd"))) {
            for (Path descriptor : descriptors) {
                if (sending.contains(targetOf(descriptor))) {
                    return true;
                }
            }
            return false;
        } catch (IOException unknown) {
            return true;
        }
    }

    private static void addSending(Path table, Set<String> sending) {
        try {
            for (String line : Files.readAllLines(table)) {
                String[] fields = line.strip().split(" +", -1);
                if (fields.length > INODE
                        && (fields[STATE].equals(SYN_SENT)
                                || (fields[STATE].equals(ESTABLISHED) && !fields[QUEUES].startsWith("00000000:")))) {
                    sending.add("socket:[" + fields[INODE] + "]");
                }
            }
        } catch (IOException absent) {
            // The kernel lacks this version of IP.
        }
    }

    private static String targetOf(Path descriptor) {
        try {
            return Files.readSymbolicLink(descriptor).toString();
        } catch (IOException closedMeanwhile) {
            return "";
        }
    }
}
