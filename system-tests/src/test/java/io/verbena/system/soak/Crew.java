package io.verbena.system.soak;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;

/** A rank's threads of traffic. Their caller forces garbage collections meanwhile, and watches for a hang. */
public final class Crew {
    private static final long COLLECTION_MILLIS = 250;

    private final Intracomm shared;
    private final List<Traffic> traffic = new ArrayList<>();
    private final Duration patience;

    /** Collective. A round fails once none of this rank's threads has finished a step for {@code patience}. */
    public Crew(int threads, long seed, int largest, Duration patience) throws MPIException {
        this.patience = patience;
        shared = MPI.COMM_WORLD.dup();
        for (int thread = 0; thread < threads; thread++) {
            traffic.add(new Traffic(shared, thread, seed, largest));
        }
    }

    /** Has each of a set of new threads take this many steps. */
    public void round(int steps) throws InterruptedException {
        BlockingQueue<AssertionError> failures = new LinkedBlockingQueue<>();
        List<Thread> threads = new ArrayList<>();
        for (Traffic each : traffic) {
            threads.add(Thread.ofPlatform().daemon().start(() -> {
                try {
                    for (int step = 0; step < steps; step++) {
                        each.step();
                    }
                } catch (MPIException | RuntimeException | Error e) {
                    failures.add(new AssertionError(each + ": " + e.getMessage(), e));
                }
            }));
        }
        long seen = -1;
        long deadline = 0;
        for (Thread thread : threads) {
            while (!thread.join(Duration.ofMillis(COLLECTION_MILLIS)) && failures.isEmpty()) {
                System.gc();
                if (seen != steps()) {
                    seen = steps();
                    deadline = System.nanoTime() + patience.toNanos();
                } else if (System.nanoTime() - deadline > 0) {
                    throw hang(threads);
                }
            }
            if (!failures.isEmpty()) {
                throw failures.remove();
            }
        }
    }

    public long steps() {
        return traffic.stream().mapToLong(Traffic::steps).sum();
    }

    public long bytesChecked() {
        return traffic.stream().mapToLong(Traffic::bytesChecked).sum();
    }

    /** Collective. */
    public void free() throws MPIException {
        for (Traffic each : traffic) {
            each.free();
        }
        shared.free();
    }

    private AssertionError hang(List<Thread> threads) {
        StringBuilder report = new StringBuilder("HANG: no step has ended for " + patience.toSeconds() + " s");
        for (int i = 0; i < threads.size(); i++) {
            report.append("\n").append(traffic.get(i));
            for (StackTraceElement frame : threads.get(i).getStackTrace()) {
                report.append("\n    at ").append(frame);
            }
        }
        return new AssertionError(report.toString());
    }
}
