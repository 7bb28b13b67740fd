package io.verbena.platform.linux;

import java.io.IOException;
import java.nio.file.Files;
import org.jspecify.annotations.Nullable;

/** Whether this process is in a container of its own, in which it cannot open its peers' descriptors through {@code /proc}. */
public final class Namespaces {
    /** In which a daemon tells its ranks the {@link #description()} of itself. */
    public static final String VARIABLE = "VERBENA_DAEMON";

    /** The kernel gives its first namespaces these numbers. */
    private static final String INITIAL = "user:[4026531837]pid:[4026531836]";

    private static final String @Nullable [] DAEMON = split(System.getenv(VARIABLE));

    private Namespaces() {}

    /** This process's id, its {@link #processes()} and its {@link #network()}. */
    public static String description() {
        return ProcFs.pid() + " " + processes() + " " + network();
    }

    /** Equal for two processes of one host that see the same users and processes. */
    public static String processes() {
        return link("user") + link("pid");
    }

    public static String network() {
        return link("net");
    }

    /** Whether the users or processes in sight are not the daemon's or, under another launcher, not the host's. */
    public static boolean isIsolated() {
        return !processes().equals(DAEMON == null ? INITIAL : DAEMON[1]);
    }

    /** False where there is no daemon to compare with: the containers that srun starts share the host's network. */
    public static boolean hasOwnNetwork() {
        return DAEMON != null && !network().equals(DAEMON[2]);
    }

    /** The id of the process from which all ranks of this host descend, or 0 if that is not known. */
    static long daemon() {
        return DAEMON == null || isIsolated() ? 0 : Long.parseLong(DAEMON[0]);
    }

    private static String @Nullable [] split(@Nullable String description) {
        String[] words = description == null ? null : description.split(" ", -1);
        return words != null && words.length == 3 ? words : null;
    }

    private static String link(String kind) {
        try {
            return Files.readSymbolicLink(ProcFs.ROOT.resolve("self/ns/" + kind))
                    .toString();
        } catch (IOException noSuchNamespaces) {
            return "?";
        }
    }
}
