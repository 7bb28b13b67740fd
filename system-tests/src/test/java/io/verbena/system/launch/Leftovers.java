package io.verbena.system.launch;

import static org.assertj.core.api.Assertions.assertThat;

import io.verbena.system.harness.Running;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Checks that a job leaves nothing behind. */
final class Leftovers {
    private Leftovers() {}

    /** Waits until the processes are gone, and the directory that held the job's private ones is empty. */
    static void awaitNone(Running job, List<ProcessHandle> processes, Path temporary) {
        assertThat(processes).isNotEmpty();
        job.until(
                "the end of " + processes, () -> processes.stream().allMatch(process -> "ZX".contains(state(process))));
        job.until("an empty " + temporary, () -> temporary.toFile().list().length == 0);
    }

    /** The kernel's letter for a process's state: T is stopped, Z has exited and X is gone. */
    static String state(ProcessHandle process) {
        try {
            String stat = Files.readString(Path.of("/proc/" + process.pid() + "/stat"));
            return stat.substring(stat.lastIndexOf(')') + 2).substring(0, 1);
        } catch (IOException gone) {
            return "X";
        }
    }
}
