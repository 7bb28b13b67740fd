package io.verbena.runtime.wireup;

import io.verbena.mca.Log;
import io.verbena.mca.VerbenaException;
import io.verbena.platform.linux.Libc;

/**
 * A shell that aborts the job in this rank's name if the rank is killed, which Slurm would not do. It inherits the
 * rank's descriptors, and reads a pipe that the kernel closes however the rank ends.
 *
 * <p>A signal to the whole step ends the shell too, so that ranks keep the time that Slurm gives them.
 */
final class DeathWatch {
    /** Bash's, since other shells cannot name a descriptor above 9. */
    static final String ABORT_BY_PMI = "echo cmd=abort exitcode=1 >&\"$PMI_FD\"";

    /** PMIx has no protocol that a shell could speak. */
    static final String CANCEL_STEP = "exec scancel --signal=KILL \"$SLURM_JOB_ID.$SLURM_STEP_ID\"";

    private static final String SCRIPT = """
            trap "" USR1 USR2 ALRM PIPE
            read -r _ && exit
            echo "$1" >&2
            """;

    private final long pipe;

    /** By libc, since the JDK closes every other descriptor in a child. */
    DeathWatch(int rank, String action) {
        String message = Log.origin() + " rank " + rank + ": was killed, or crashed, before MPI.Finalize().";
        String command = "exec env -u BASH_ENV bash -c '" + SCRIPT + action + "' verbena-watch '"
                + message.replace('\'', ' ') + "' >/dev/null";
        pipe = Libc.popen(command);
        if (pipe == 0) {
            throw new VerbenaException(
                    "no shell can be started to end the job if this rank is killed.",
                    "Raise the limits on processes and open files (ulimit -u, ulimit -n).");
        }
    }

    /** Has the shell exit quietly. */
    void dismiss() {
        Libc.newLine(pipe);
    }
}
