package io.verbena.launcher.daemon;

import java.io.File;
import java.util.ArrayList;
import java.util.List;

/** Makes a process the leader of a new process group, which Java cannot do by itself. Its process id stays the same. */
final class UnixProcessGroup {
    private static final String PERL = "/usr/bin/perl";
    private static final String QUIET_LOCALE = "PERL_SKIP_LOCALE_INIT";
    private static final String LEAD_AND_EXEC = "delete $ENV{" + QUIET_LOCALE + "}; setpgrp; exec {$ARGV[0]} @ARGV;"
            + " $missing = $! == 2; warn qq($ARGV[0]: $!\\n); exit($missing ? 127 : 126)";

    private UnixProcessGroup() {}

    static ProcessBuilder inNewSession(ProcessBuilder builder) {
        return prefixed(builder, "setsid");
    }

    /**
     * For ranks. A kernel with autogroups schedules each session apart, and a yield then gives the CPU to no other rank,
     * which makes a crowded host many times slower. Only perl, of the usual commands, starts a group and no session.
     */
    static ProcessBuilder inThisSession(ProcessBuilder builder) {
        if (!new File(PERL).canExecute()) {
            return inNewSession(builder);
        }
        builder.environment().put(QUIET_LOCALE, "1");
        return prefixed(builder, PERL, "-e", LEAD_AND_EXEC, "--");
    }

    private static ProcessBuilder prefixed(ProcessBuilder builder, String... prefix) {
        List<String> words = new ArrayList<>(List.of(prefix));
        words.addAll(builder.command());
        return builder.command(words);
    }
}
