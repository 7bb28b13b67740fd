package io.verbena.platform.linux;

import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** The kernel's tables of TCP sockets, which tell what no socket's user can. */
public final class TcpTables {
    private static final int LOCAL = 1;
    private static final int REMOTE = 2;
    private static final int STATE = 3;
    private static final int QUEUES = 4;
    private static final int USER = 7;
    private static final int INODE = 9;
    private static final String ESTABLISHED = "01";
    private static final String SYN_SENT = "02";

    private TcpTables() {}

    /** Whether a socket of this process, UCX's included, is connecting or holds bytes that are not acknowledged. */
    public static boolean areSending() {
        Set<String> sending = new HashSet<>();
        for (String[] row : rows()) {
            if (row[STATE].equals(SYN_SENT)
                    || (row[STATE].equals(ESTABLISHED) && !row[QUEUES].startsWith("00000000:"))) {
                sending.add("socket:[" + row[INODE] + "]");
            }
        }
        // The tables list the whole host's sockets, and name no process.
        String[] open = sending.isEmpty() ? new String[0] : new File("/proc/self/fd").list();
        return open == null || Arrays.stream(open).map(ProcFs::targetOf).anyMatch(sending::contains);
    }

    /** Whether the other end of a connection over IPv4 loopback belongs to this process's user. */
    public static boolean isOfThisUser(Socket accepted) throws IOException {
        String user = Integer.toUnsignedString((Integer) Files.getAttribute(Path.of("/proc/self"), "unix:uid"));
        String theirs = endpoint(accepted.getInetAddress(), accepted.getPort());
        String ours = endpoint(accepted.getLocalAddress(), accepted.getLocalPort());
        String mapped = word(new byte[4]).repeat(2) + word(new byte[] {0, 0, -1, -1});
        for (String[] row : rows()) {
            String prefix = row[LOCAL].length() > theirs.length() ? mapped : "";
            // A socket that has been closed is listed as root's.
            if (row[LOCAL].equals(prefix + theirs)
                    && row[REMOTE].equals(prefix + ours)
                    && row[STATE].equals(ESTABLISHED)) {
                return row[USER].equals(user);
            }
        }
        return false;
    }

    private static List<String[]> rows() {
        List<String[]> rows = new ArrayList<>();
        for (String table : List.of("tcp", "tcp6")) {
            try {
                for (String line : Files.readAllLines(Path.of("/proc/self/net", table))) {
                    rows.add(line.strip().split(" +", -1));
                }
            } catch (IOException absent) {
                // The kernel lacks this version of IP.
            }
        }
        rows.removeIf(row -> row.length <= INODE);
        return rows;
    }

    private static String endpoint(InetAddress address, int port) {
        return word(address.getAddress()) + String.format(Locale.ROOT, ":%04X", port);
    }

    private static String word(byte[] bytes) {
        return HexFormat.of()
                .withUpperCase()
                .toHexDigits(
                        ByteBuffer.wrap(bytes).order(ByteOrder.nativeOrder()).getInt());
    }
}
