package io.verbena.launcher.daemon;

import io.verbena.launcher.link.RmlMessage;
import io.verbena.launcher.program.ProgramException;
import io.verbena.mca.Settings;
import io.verbena.mca.VerbenaException;
import java.util.function.Consumer;

/**
 * What the parts of a daemon share.
 *
 * @param up sends a message towards mpirun, without blocking
 */
record DaemonContext(RmlMessage.Setup setup, Settings settings, ProcessReaper reaper, Consumer<RmlMessage> up) {
    void send(RmlMessage message) {
        up.accept(message);
    }

    /** Ends the job for something that is wrong on this host. */
    void fail(VerbenaException cause) {
        send(failure(setup.host(), cause));
    }

    static RmlMessage.Failure failure(String host, VerbenaException cause) {
        return new RmlMessage.Failure(ProgramException.statusOf(cause), "on host " + host + ", " + cause.getMessage());
    }
}
