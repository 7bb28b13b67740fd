package io.verbena.system.harness;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Keeps a process of the test's own job stopped, until it is closed or a time limit has passed. */
public final class Stopped implements AutoCloseable {
    private static final String SCRIPT = """
            kill -STOP $0
            while grep -qs '^State:.[^T]' /proc/$0/task/*/status; do sleep 0.01; done
            echo; read -t $1; kill -CONT $0
            """;

    private final long pid;
    private final Process keeper;

    /** Returns once all of its threads stand. */
    public Stopped(long pid, int seconds) throws IOException {
        this.pid = pid;
        keeper = new ProcessBuilder("bash", "-c", SCRIPT, Long.toString(pid), Integer.toString(seconds)).start();
        if (keeper.getInputStream().read() < 0) {
            throw new IOException("process " + pid + " could not be stopped");
        }
    }

    /** False if the time limit has let it go on. */
    public boolean isStill() throws IOException {
        return Files.readString(Path.of("/proc/" + pid + "/status")).contains("State:\tT");
    }

    @Override
    public void close() throws IOException {
        keeper.getOutputStream().close();
        keeper.onExit().join();
    }
}
