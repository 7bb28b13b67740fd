package io.verbena.launcher.daemon;

import io.verbena.mca.Settings;
import io.verbena.mca.VerbenaException;
import io.verbena.platform.linux.LocalHost;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.TimeUnit;

/**
 * Owns a daemon's session directory and signals its processes, from a shell that outlives the daemon.
 *
 * <p>The shell takes commands on a pipe. However the daemon ends, {@code kill -9} included, the pipe closes; the shell
 * then kills what is left and removes the files. Every process is started in a process group of its own, so that a signal
 * reaches its children too, and the terminal's signals reach only mpirun.
 */
final class ProcessReaper {
    /** Remote shells get a second, in which their daemons see the end of input and clean up their own hosts. */
    private static final String SCRIPT = """
            trap '' HUP INT TERM PIPE
            directory=$1 ranks=' ' agents=' ' seen=
            shift
            for name in USR1 USR2 ABRT ALRM URG XCPU XFSZ VTALRM PROF WINCH IO PWR SYS TRAP; do trap "seen=\\"\\$seen $name \\" woken=1" "$name"; done
            send() { signal=$1; shift; for pid; do kill -s "$signal" -- "-$pid" || kill -s "$signal" "$pid"; done; }
            while woken=; IFS= read -r command || [ -n "$woken" ]; do
                value=${command#* }
                case $command in
                rank\\ *) ranks="$ranks$value " ;;
                agent\\ *) agents="$agents$value " ;;
                end\\ *)
                    kill -s KILL -- "-$value"
                    case $ranks in *" $value "*) ranks="${ranks%% $value *} ${ranks#* $value }" ;; esac
                    case $agents in *" $value "*) agents="${agents%% $value *} ${agents#* $value }" ;; esac ;;
                signal\\ *) send "$value" $ranks ;;
                once\\ *)
                    case $seen in *" $value "*) ;; *) send "$value" $ranks ;; esac
                    seen=$(echo "$seen" | sed "s/ $value //g") ;;
                suspend\\ *) kill -s STOP "$value" ;;
                file\\ *) set -- "$value" "$@" ;;
                esac
            done
            send KILL $ranks
            for file; do
                if [ -d "$file" ]; then rmdir "$file"
                else [ "$file" -nt "$directory/stamp" ] || [ "$file" -ot "$directory/stamp" ] || rm -f "$file"; fi
            done
            rm -rf "$directory"
            [ "$agents" = ' ' ] || { sleep 1; send KILL $agents; }
            """;

    /** A socket's whole path must fit in 107 bytes. */
    private static final int LONGEST_PARENT = 72;

    private final Spawner spawner;
    private final Path directory;
    private final Process shell;

    /** The time of files that are unchanged. Even a file system or a shell that counts whole seconds tells it from now. */
    private final FileTime stamp = FileTime.from(System.currentTimeMillis() / 60_000 - 1, TimeUnit.MINUTES);

    ProcessReaper(Settings settings, Spawner spawner) {
        this.spawner = spawner;
        directory = parent(settings).resolve("verbena-" + HexFormat.of().formatHex(LocalHost.randomBytes(8)));
        try {
            shell = start(new ProcessBuilder("/bin/sh", "-c", SCRIPT, "verbena-reaper", directory.toString())
                    .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                    .redirectError(ProcessBuilder.Redirect.DISCARD));
        } catch (IOException e) {
            throw new VerbenaException(
                    "no process can be started: " + e.getMessage(),
                    "Check that util-linux's setsid is on the PATH.",
                    e);
        }
        try {
            Files.createDirectory(
                    directory, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
        } catch (IOException e) {
            throw new VerbenaException(
                    "cannot create the job's directory: " + e,
                    "Set " + LaunchParams.TEMPORARY_DIRECTORY + " to a writable directory.",
                    e);
        }
    }

    Path sessionDirectory() {
        return directory;
    }

    Process startRank(ProcessBuilder builder) throws IOException {
        Process rank = spawner.start(UnixProcessGroup.inThisSession(builder, exitMark("")));
        command("rank " + rank.pid());
        return rank;
    }

    /** The signal that has killed a rank, or 0. The JDK gives the same status for an exit with 128 more than its number. */
    int signalOf(Process rank, int status) {
        return status > 128 && !Files.exists(Path.of(exitMark(Long.toString(rank.pid())))) ? status - 128 : 0;
    }

    private String exitMark(String pid) {
        return directory + "/exited-" + pid;
    }

    Process startAgent(ProcessBuilder builder) throws IOException {
        Process agent = start(builder);
        command("agent " + agent.pid());
        return agent;
    }

    /** Kills a process and whatever it has left behind, and forgets it before its id can be used again. */
    void end(Process process) {
        process.toHandle().destroyForcibly();
        command("end " + process.pid());
    }

    void signalRanks(String signal) {
        command("signal " + signal);
    }

    /** Passes over ranks that a scheduler has signalled. It has if it has signalled the shell, which is as much of the job as they are. */
    void signalRanksOnce(String signal) {
        command("once " + signal);
    }

    void suspendThisProcess() {
        command("suspend " + ProcessHandle.current().pid());
    }

    /**
     * Has a file removed at the end unless it is changed from now on, or a directory unless it then holds files. The path
     * must hold no line break.
     */
    synchronized void removeAtEnd(Path path) throws IOException {
        Path reference = directory.resolve("stamp");
        if (!Files.exists(reference)) {
            Files.setLastModifiedTime(Files.createFile(reference), stamp);
        }
        Files.setLastModifiedTime(path, stamp);
        command("file " + path);
    }

    /** Returns once nothing is left. */
    void close() throws InterruptedException {
        try {
            shell.getOutputStream().close();
            shell.waitFor();
        } catch (IOException shellKilled) {
            shell.destroy();
        }
    }

    private Process start(ProcessBuilder builder) throws IOException {
        return spawner.start(UnixProcessGroup.inNewSession(builder));
    }

    private synchronized void command(String line) {
        try {
            shell.getOutputStream().write((line + "\n").getBytes(StandardCharsets.UTF_8));
            shell.getOutputStream().flush();
        } catch (IOException shellKilled) {
            // Ranks are still ended, one by one, by end().
        }
    }

    private static Path parent(Settings settings) {
        String chosen = settings.get(LaunchParams.TEMPORARY_DIRECTORY);
        List<String> candidates = chosen.isEmpty()
                ? List.of(System.getenv().getOrDefault("TMPDIR", "/tmp"), "/tmp", "/dev/shm")
                : List.of(chosen);
        for (String candidate : candidates) {
            Path path = Path.of(candidate).toAbsolutePath();
            if (!candidate.isEmpty()
                    && Files.isDirectory(path)
                    && Files.isWritable(path)
                    && path.toString().getBytes(StandardCharsets.UTF_8).length <= LONGEST_PARENT) {
                return path;
            }
        }
        throw new VerbenaException(
                "there is no place for the job's directory in " + String.join(" or ", candidates) + ".",
                "Set " + LaunchParams.TEMPORARY_DIRECTORY + " to a writable directory, whose path has at most "
                        + LONGEST_PARENT + " bytes.");
    }
}
