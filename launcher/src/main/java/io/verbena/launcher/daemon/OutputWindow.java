package io.verbena.launcher.daemon;

/** Holds back the output of a host's ranks while mpirun has not written what came before. */
final class OutputWindow {
    private static final int SIZE = 1 << 20;

    private int unwritten;

    /** Waits for room, unless the rank has exited: then no more is to come than its pipe holds. */
    synchronized void take(int weight, Process rank) throws InterruptedException {
        while (unwritten > SIZE && rank.isAlive()) {
            wait();
        }
        unwritten += weight;
    }

    synchronized void release(int weight) {
        unwritten -= weight;
        notifyAll();
    }
}
