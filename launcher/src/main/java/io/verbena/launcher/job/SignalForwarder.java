package io.verbena.launcher.job;

import io.verbena.launcher.daemon.Daemon;
import io.verbena.launcher.daemon.Signals;
import io.verbena.launcher.link.RmlMessage;
import io.verbena.launcher.link.Threads;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/** What mpirun does with signals: some end the job, and others go on to every rank. */
final class SignalForwarder {
    private static final List<String> ENDING = List.of("INT", "TERM", "HUP");

    /** Time for the order to stop to leave this process, before it stops too. */
    private static final long SUSPEND_DELAY_MILLIS = 100;

    /** In this time a scheduler's signal reaches every host that it is for. */
    private static final long GATHERING_MILLIS = 1000;

    private final Daemon root;
    private final Set<String> gathering = ConcurrentHashMap.newKeySet();

    SignalForwarder(Daemon root) {
        this.root = root;
    }

    /** Whether an exit status is that of SIGHUP, SIGINT or SIGTERM. */
    static boolean isStatusOfEnding(int status) {
        return status == 128 + 1 || status == 128 + 2 || status == 128 + 15;
    }

    /** Until this is called, a signal that ends mpirun leaves the cleaning up to the reapers. */
    void install(List<String> forwarded, boolean scheduled, Consumer<RmlMessage.Failure> interrupted) {
        for (String name : ENDING) {
            Signals.handle(
                    name,
                    number -> interrupted.accept(
                            new RmlMessage.Failure(128 + number, "the job was ended by SIG" + name + ".")));
        }
        for (String name : forwarded) {
            Signals.handle(name, _ -> {
                if (scheduled && !Signals.isJobControl(name)) {
                    forwardOnce(name);
                } else {
                    forward(name);
                }
            });
        }
    }

    /** A scheduler signals mpirun, the daemons or both, and the ranks of some hosts with them. Each rank is to get the signal once. */
    void forwardOnce(String name) {
        if (gathering.add(name)) {
            Threads.start("signal", () -> {
                Thread.sleep(GATHERING_MILLIS);
                gathering.remove(name);
                root.receive(new RmlMessage.Signal(name, true));
            });
        }
    }

    private void forward(String name) {
        // The kernel drops SIGTSTP for a process in a session of its own.
        boolean suspend = name.equals("TSTP");
        root.receive(new RmlMessage.Signal(suspend ? "STOP" : name, false));
        if (suspend) {
            Threads.start("suspend", () -> {
                Thread.sleep(SUSPEND_DELAY_MILLIS);
                root.suspendThisProcess();
            });
        }
    }
}
