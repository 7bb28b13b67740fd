package io.verbena.launcher.daemon;

import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;

/** Finds who is at the other end of a connection over IPv4 loopback, in the kernel's tables of sockets. */
final class SocketOwners {
    private static final int LOCAL = 1;
    private static final int REMOTE = 2;
    private static final int STATE = 3;
    private static final int USER = 7;

    /** A socket that has been closed is listed as root's. */
    private static final String ESTABLISHED = "01";

    private SocketOwners() {}

    static boolean isOfThisUser(Socket accepted) throws IOException {
        String user = Integer.toUnsignedString((Integer) Files.getAttribute(Path.of("/proc/self"), "unix:uid"));
        String theirs = endpoint(accepted.getInetAddress(), accepted.getPort());
        String ours = endpoint(accepted.getLocalAddress(), accepted.getLocalPort());
        String mapped = word(new byte[4]).repeat(2) + word(new byte[] {0, 0, -1, -1});
        return isListed("tcp", theirs, ours, user) || isListed("tcp6", mapped + theirs, mapped + ours, user);
    }

    private static boolean isListed(String table, String local, String remote, String user) throws IOException {
        Path file = Path.of("/proc/net", table);
        for (String line : Files.exists(file) ? Files.readAllLines(file) : List.<String>of()) {
            String[] fields = line.strip().split(" +", -1);
            if (fields[LOCAL].equals(local) && fields[REMOTE].equals(remote) && fields[STATE].equals(ESTABLISHED)) {
                return fields[USER].equals(user);
            }
        }
        return false;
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
