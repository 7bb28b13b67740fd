package io.verbena.btl.openib.select;

import io.verbena.btl.openib.config.PortParams;
import io.verbena.btl.openib.verbs.PortInfo;
import io.verbena.mca.Param;
import io.verbena.mca.Settings;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Applies {@code btl_openib_if_include} or {@code btl_openib_if_exclude}. */
public final class PortNameFilter {
    private final Param<List<String>> param;
    private final List<Name> names = new ArrayList<>();

    /** A device, and one of its ports or 0 for all. */
    private record Name(String text, String device, int port) {
        boolean matches(PortInfo info) {
            return device.equals(info.device()) && (port == 0 || port == info.number());
        }
    }

    /** Refuses a malformed name, and both lists at once. */
    public static void check(Settings settings) {
        var _ = new PortNameFilter(settings);
    }

    PortNameFilter(Settings settings) {
        PortParams.checkNotBoth(settings, PortParams.IF_INCLUDE, PortParams.IF_EXCLUDE);
        param = settings.get(PortParams.IF_INCLUDE).isEmpty() ? PortParams.IF_EXCLUDE : PortParams.IF_INCLUDE;
        for (String text : settings.get(param)) {
            int colon = text.indexOf(':');
            int port = colon < 0 ? 0 : portNumber(text.substring(colon + 1).strip());
            if (colon == 0 || (colon > 0 && port <= 0)) {
                throw settings.invalid(param, "a comma list of device or device:port, with ports counted from 1");
            }
            names.add(new Name(text, colon < 0 ? text : text.substring(0, colon).strip(), port));
        }
    }

    private static int portNumber(String text) {
        try {
            return Integer.parseInt(text);
        } catch (NumberFormatException e) {
            return 0;
        }
    }

    boolean allows(PortInfo port) {
        for (Name name : names) {
            if (name.matches(port)) {
                return param == PortParams.IF_INCLUDE;
            }
        }
        return param == PortParams.IF_EXCLUDE;
    }

    /** The warning about names that match none of a host's ports, or null if all do. */
    @Nullable
    String warning(List<PortInfo> ports, String host) {
        List<Name> unmatched = new ArrayList<>(names);
        StringJoiner existing = new StringJoiner(",");
        for (PortInfo port : ports) {
            unmatched.removeIf(name -> name.matches(port));
            existing.add(port.name());
        }
        StringJoiner missing = new StringJoiner(",");
        for (Name name : unmatched) {
            missing.add(name.text);
        }
        return unmatched.isEmpty()
                ? null
                : param + " names " + missing + ", which host " + host + " does not have. Its ports are " + existing
                        + ".\n  Fix:   Correct the list, or set " + PortParams.WARN_NONEXISTENT_IF + " to 0.";
    }

    @Override
    public String toString() {
        return param.name();
    }
}
