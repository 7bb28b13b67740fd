package io.verbena.runtime.wireup;

import io.verbena.mca.Log;
import io.verbena.spi.memory.NativeCall;
import java.lang.foreign.Arena;

/**
 * A shell that aborts the job in this rank's name if the rank is killed, which Slurm's PMI server would not notice. It
 * has the rank's socket to the server, and reads a pipe that the kernel closes however the rank ends.
 *
 * <p>A signal to the whole step ends the shell too, so that ranks keep the time that Slurm gives them.
 */
final class DeathWatch {
    /** Other shells cannot name a descriptor above 9. */
    private static final String SCRIPT = """
            trap "" USR1 USR2 ALRM PIPE
            read -r _ && exit
            echo "$1" >&2
            echo "cmd=abort exitcode=1" >&"$PMI_FD"
            """;

    private final long pipe;

    /** By libc, since the JDK closes every other descriptor in a child. */
    DeathWatch(int rank) {
        String message = Log.origin() + " rank " + rank + ": was killed, or crashed, before MPI.Finalize().";
        String command = "exec env -u BASH_ENV bash -c '" + SCRIPT + "' verbena-watch '" + message.replace('\'', ' ')
                + "' >/dev/null";
        try (Arena arena = Arena.ofConfined()) {
            pipe = NativeCall.call(
                    NativeCall.libc("popen"),
                    arena.allocateFrom(command).address(),
                    arena.allocateFrom("we").address(),
                    0,
                    0,
                    0,
                    0);
        }
    }

    boolean hasStarted() {
        return pipe != 0;
    }

    /** Has the shell exit quietly. */
    void dismiss() {
        if (hasStarted()) {
            NativeCall.call(NativeCall.libc("fputc"), '\n', pipe, 0, 0, 0, 0);
            NativeCall.call(NativeCall.libc("fflush"), pipe, 0, 0, 0, 0, 0);
        }
    }
}
