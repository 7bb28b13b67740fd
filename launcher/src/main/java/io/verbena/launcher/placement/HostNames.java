package io.verbena.launcher.placement;

import io.verbena.mca.VerbenaException;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.net.SocketException;
import java.net.UnknownHostException;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Checks host names, and decides which of them mean the same host. A name is never shortened, since n1 and n1.2.test may
 * be different machines. The name server is asked only about two names that agree up to their first dots.
 */
final class HostNames {
    private final String localName;
    private final @Nullable Function<String, List<InetAddress>> resolver;
    private final Map<String, List<InetAddress>> resolved = new HashMap<>();

    /** With no resolver, names are taken as they are written. */
    HostNames(String localName, @Nullable Function<String, List<InetAddress>> resolver) {
        this.localName = localName;
        this.resolver = resolver;
    }

    /** Asks the name server. The list is empty for a name that it does not know. */
    static List<InetAddress> resolve(String name) {
        try {
            return List.of(InetAddress.getAllByName(name));
        } catch (UnknownHostException e) {
            return List.of();
        }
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
        return new HostEntry(local ? localName : name, user, 0, slots, HostEntry.UNLIMITED, local);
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

    /** Equal for two entries if they are known to be the same host. */
    String key(HostEntry host) {
        return (host.local() ? localName : host.name()).toLowerCase(Locale.ROOT);
    }

    /** Whether a name that picks a host from a list means an entry that is spelt with another domain, or none. */
    boolean means(String name, HostEntry listed) {
        if (!mayBeSame(name, listed.name())) {
            return false;
        }
        List<InetAddress> own = addresses(name);
        List<InetAddress> others = addresses(listed.name());
        return (own.isEmpty() || others.isEmpty()) ? !name.contains(".") : !Collections.disjoint(own, others);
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
        if (isAddress(name)) {
            InetAddress address = literal(name);
            return address != null && isLocal(address);
        }
        if (name.equalsIgnoreCase(localName)
                || name.equalsIgnoreCase("localhost")
                || name.equalsIgnoreCase("localhost.localdomain")) {
            return true;
        }
        return mayBeSame(name, localName)
                && (addresses(name).isEmpty()
                        ? !name.contains(".")
                        : addresses(name).stream().anyMatch(HostNames::isLocal));
    }

    private static boolean isLocal(InetAddress address) {
        try {
            return address.isLoopbackAddress() || NetworkInterface.getByInetAddress(address) != null;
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

    private boolean mayBeSame(String one, String other) {
        return resolver != null
                && !isAddress(one)
                && !isAddress(other)
                && firstLabel(one).equals(firstLabel(other));
    }

    static String firstLabel(String name) {
        return name.split("\\.", 2)[0].toLowerCase(Locale.ROOT);
    }

    private List<InetAddress> addresses(String name) {
        return resolved.computeIfAbsent(name, Objects.requireNonNull(resolver));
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
