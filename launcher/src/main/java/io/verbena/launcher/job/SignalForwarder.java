package io.verbena.launcher.job;

import io.verbena.launcher.daemon.Daemon;
import io.verbena.launcher.daemon.LaunchParams;
import io.verbena.launcher.link.RmlMessage;
import io.verbena.launcher.link.Threads;
import io.verbena.mca.Settings;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;

/** What mpirun does with signals: some end the job, and others go on to every rank. */
final class SignalForwarder {
    private static final List<String> ENDING = List.of("INT", "TERM", "HUP");
    private static final List<String> FORWARDABLE = List.of(
            "TSTP", "CONT", "USR1", "USR2", "ABRT", "ALRM", "URG", "XCPU", "XFSZ", "VTALRM", "PROF", "WINCH", "IO",
            "PWR", "SYS", "TRAP");

    /** Time for the order to stop to leave this process, before it stops too. */
    private static final long SUSPEND_DELAY_MILLIS = 100;

    private SignalForwarder() {}

    /** Whether an exit status is that of SIGHUP, SIGINT or SIGTERM. */
    static boolean isStatusOfEnding(int status) {
        return status == 128 + 1 || status == 128 + 2 || status == 128 + 15;
    }

    /** The names of the signals that the settings forward. */
    static List<String> forwarded(Settings settings) {
        List<String> names = new ArrayList<>();
        for (String item : settings.get(LaunchParams.FORWARDED_SIGNALS)) {
            String name = item.toUpperCase(Locale.ROOT).replace("SIG", "");
            if (FORWARDABLE.contains(name)) {
                names.add(name);
            } else if (!name.equals("NONE")) {
                throw settings.invalid(
                        LaunchParams.FORWARDED_SIGNALS, "none, or a list of " + String.join(", ", FORWARDABLE));
            }
        }
        if (names.contains("TSTP") && !names.contains("CONT")) {
            names.add("CONT");
        }
        return names;
    }

    /** Until this is called, a signal that ends mpirun leaves the cleaning up to the reapers. */
    static void install(List<String> forwarded, Daemon root, Consumer<RmlMessage.Failure> interrupted) {
        for (String name : ENDING) {
            Signals.handle(
                    name,
                    number -> interrupted.accept(
                            new RmlMessage.Failure(128 + number, "the job was ended by SIG" + name + ".")));
        }
        for (String name : forwarded) {
            Signals.handle(name, _ -> forward(name, root));
        }
    }

    private static void forward(String name, Daemon root) {
        // The kernel drops SIGTSTP for a process in a session of its own.
        boolean suspend = name.equals("TSTP");
        root.receive(new RmlMessage.Signal(suspend ? "STOP" : name));
        if (suspend) {
            Threads.start("suspend", () -> {
                Thread.sleep(SUSPEND_DELAY_MILLIS);
                root.suspendThisProcess();
            });
        }
    }
}
