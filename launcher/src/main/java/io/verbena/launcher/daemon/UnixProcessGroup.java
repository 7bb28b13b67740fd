package io.verbena.launcher.daemon;

import java.io.File;
import java.util.ArrayList;
import java.util.List;

/** Makes a process the leader of a new process group, which Java cannot do by itself. */
final class UnixProcessGroup {
    private static final String PERL = "/usr/bin/perl";
    private static final String QUIET_LOCALE = "PERL_SKIP_LOCALE_INIT";
    /** Perl stays as the rank's parent, to learn how it ends. It outlives the signals for the group, and holds no input open. */
    private static final String LEAD_AND_WAIT = """
        delete $ENV{PERL_SKIP_LOCALE_INIT}; $mark = shift; setpgrp;
        $SIG{$_} ||= sub {} for qw(HUP INT QUIT TERM USR1 USR2 ABRT ALRM XCPU XFSZ VTALRM PROF IO PWR SYS TRAP);
        $rank = fork;
        unless ($rank) {
            defined $rank and exec {$ARGV[0]} @ARGV;
            $missing = $! == 2; warn qq($ARGV[0]: $!\n); exit($missing ? 127 : 126);
        }
        $0 = 'verbena-parent'; close STDIN; close STDOUT; close STDERR; waitpid $rank, 0;
        exit 128 + ($? & 127) if $? & 127;
        $status = $? >> 8; open MARK, '>', $mark . $$ if $status > 128; exit $status;
        """;

    private UnixProcessGroup() {}

    static ProcessBuilder inNewSession(ProcessBuilder builder) {
        return prefixed(builder, "setsid");
    }

    /**
     * For ranks. A kernel with autogroups schedules each session apart, and a yield then gives the CPU to no other rank,
     * which makes a crowded host many times slower. Only perl, of the usual commands, starts a group and no session.
     *
     * @param exitMark with the process's id after it, a file to make if the rank exits with a status that looks like a signal's
     */
    static ProcessBuilder inThisSession(ProcessBuilder builder, String exitMark) {
        if (!new File(PERL).canExecute()) {
            return inNewSession(builder);
        }
        builder.environment().put(QUIET_LOCALE, "1");
        return prefixed(builder, PERL, "-e", LEAD_AND_WAIT, "--", exitMark);
    }

    private static ProcessBuilder prefixed(ProcessBuilder builder, String... prefix) {
        List<String> words = new ArrayList<>(List.of(prefix));
        words.addAll(builder.command());
        return builder.command(words);
    }
}
