package io.verbena.launcher.link;

/** Starts the launcher's threads, none of which keeps the process alive. */
public final class Threads {
    /** The work of a thread. An interrupt ends it. */
    public interface Work {
        void run() throws InterruptedException;
    }

    private static volatile boolean virtual;

    private Threads() {}

    /** For a simulation of many hosts in one JVM, whose own cost would otherwise grow with the square of its threads. */
    public static void useVirtualThreads() {
        virtual = true;
    }

    public static Thread start(String name, Work work) {
        Thread.Builder builder =
                virtual ? Thread.ofVirtual() : Thread.ofPlatform().daemon();
        return builder.name(name).start(() -> {
            try {
                work.run();
            } catch (InterruptedException stopped) {
                Thread.currentThread().interrupt();
            }
        });
    }
}
