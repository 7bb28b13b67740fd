package io.verbena.launcher.placement;

import io.verbena.mca.VerbenaException;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.net.SocketException;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Checks host names, and decides which of them mean the same host. Asks no name server. */
final class HostNames {
    private final String localName;
    private final boolean keepDomains;

    HostNames(String localName, boolean keepDomains) {
        this.keepDomains = keepDomains;
        this.localName = shorten(localName);
    }

    HostEntry localHost() {
        return new HostEntry(localName, null, 0, HostEntry.DETECT, HostEntry.UNLIMITED, true);
    }

    /** Reads {@code [user@]name}. */
    HostEntry parse(String text, int slots, String where) {
        int at = text.lastIndexOf('@');
        String user = at < 0 ? null : checked(text.substring(0, at), "user", "._-@\\", where);
        String name = text.substring(at + 1);
        if (name.startsWith("[") && name.endsWith("]")) {
            name = name.substring(1, name.length() - 1);
        }
        checked(name, "host", isAddress(name) ? "._-:%" : "._-", where);
        boolean local = isLocal(name);
        return new HostEntry(local ? localName : shorten(name), user, 0, slots, HostEntry.UNLIMITED, local);
    }

    /** Like {@link #parse}, but keeps the name as it is: srun knows a node by no other. */
    HostEntry parseExact(String name, int slots, String where) {
        return new HostEntry(
                name,
                null,
                0,
                slots,
                HostEntry.UNLIMITED,
                parse(name, slots, where).local());
    }

    /** Equal for two entries exactly if they are the same host. */
    String key(HostEntry host) {
        return (host.local() ? localName : shorten(host.name())).toLowerCase(Locale.ROOT);
    }

    static String checked(String name, String kind, String punctuation, String where) {
        boolean valid = !name.isEmpty() && name.length() <= 255 && name.charAt(0) != '-';
        for (int i = 0; valid && i < name.length(); i++) {
            char c = name.charAt(i);
            valid = (c < 128 && Character.isLetterOrDigit(c)) || punctuation.indexOf(c) >= 0;
        }
        if (!valid) {
            throw new VerbenaException(
                    where + ": \"" + name + "\" is not a " + kind + " name.",
                    "A name has letters, digits, dots, underscores and hyphens, and does not start with a hyphen.");
        }
        return name;
    }

    private boolean isLocal(String name) {
        if (!isAddress(name)) {
            return shorten(name).equalsIgnoreCase(localName) || shorten(name).equalsIgnoreCase("localhost");
        }
        InetAddress address = literal(name);
        try {
            return address != null
                    && (address.isLoopbackAddress() || NetworkInterface.getByInetAddress(address) != null);
        } catch (SocketException e) {
            return false; // it is then reached as a remote host is, which also works
        }
    }

    private static @Nullable InetAddress literal(String name) {
        try {
            return InetAddress.ofLiteral(name);
        } catch (IllegalArgumentException e) {
            return null;
        }
    }

    private String shorten(String name) {
        int dot = name.indexOf('.');
        return keepDomains || dot <= 0 || isAddress(name) ? name : name.substring(0, dot);
    }

    private static boolean isAddress(String name) {
        if (name.indexOf(':') != name.lastIndexOf(':')) {
            return true;
        }
        for (int i = 0; i < name.length(); i++) {
            if (name.charAt(i) != '.' && !Character.isDigit(name.charAt(i))) {
                return false;
            }
        }
        return name.contains(".");
    }
}
