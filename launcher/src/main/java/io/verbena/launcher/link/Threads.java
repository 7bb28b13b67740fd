package io.verbena.launcher.link;

/** Starts the launcher's threads, none of which keeps the process alive. */
public final class Threads {
    /** The work of a thread. An interrupt ends it. */
    public interface Work {
        void run() throws InterruptedException;
    }

    private Threads() {}

    public static Thread start(String name, Work work) {
        Thread thread = new Thread(
                () -> {
                    try {
                        work.run();
                    } catch (InterruptedException stopped) {
                        Thread.currentThread().interrupt();
                    }
                },
                name);
        thread.setDaemon(true);
        thread.start();
        return thread;
    }
}
