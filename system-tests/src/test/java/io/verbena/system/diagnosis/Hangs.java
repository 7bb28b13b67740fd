package io.verbena.system.diagnosis;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.FutureTask;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import mpi.File;
import mpi.Info;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Op;
import mpi.Request;
import mpi.Win;

/** Programs of two ranks that hang, or seem to, in the way that their first argument names. */
final class Hangs {
    private static final Intracomm WORLD = MPI.COMM_WORLD;

    /** Long enough for a false alarm to be raised, at the tests' short delay. */
    private static final long LULL_MILLIS = 3000;

    private static int rank;
    private static int peer;
    private static Object[] hoard = {};

    private Hangs() {}

    public static void main(String[] args) throws Exception {
        MPI.InitThread(args, MPI.THREAD_MULTIPLE);
        rank = WORLD.getRank();
        peer = 1 - rank;
        switch (args[0]) {
            case "receive" -> receive();
            case "send" -> send();
            case "fence" -> fence();
            case "after-threads" -> afterThreads();
            case "thread", "virtual", "test", "port" -> untilTold(args[0], Path.of(args[1]));
            case "lulls" -> lulls();
            case "beside-sleeper" -> besideSleeper();
            case "window", "locked", "file", "finalize" -> fail(args[0], Path.of(args[1]));
            case "caught" -> caught();
            case "recovers" -> recovers();
            case "deserts", "hands-over" -> {
                leave(args[0].equals("hands-over"));
                return;
            }
            case "fills-heap" -> fillHeap(Long.parseLong(args[1]));
            default -> throw new IllegalArgumentException(args[0]);
        }
        MPI.Finalize();
    }

    private static void receive() throws MPIException {
        WORLD.recv(new int[1], 1, MPI.INT, peer, 0);
    }

    private static void answer() throws MPIException {
        WORLD.send(new int[1], 1, MPI.INT, peer, 0);
    }

    private static void send() throws MPIException {
        WORLD.send(MPI.newByteBuffer(1 << 22), 1 << 22, MPI.BYTE, peer, 0);
    }

    private static Win window() throws MPIException {
        return new Win(MPI.newIntBuffer(4), 4, 1, MPI.INFO_NULL, WORLD);
    }

    private static void fence() throws MPIException {
        Win window = window();
        if (rank == 0) {
            window.fence(0);
        }
    }

    /** Threads that are over, or are the JDK's and idle, leave no doubt. */
    private static void afterThreads() throws Exception {
        Thread.ofVirtual().start(() -> LockSupport.parkNanos(1_000_000)).join();
        System.out.println(IntStream.range(0, 1000).parallel().sum());
        receive();
    }

    /** Both ranks wait until a file appears, or for ever at a port. */
    private static void untilTold(String how, Path file) throws Exception {
        FutureTask<?> teller = new FutureTask<>(() -> {
            while (!Files.exists(file)) {
                Thread.sleep(100);
            }
            answer();
            return null;
        });
        if (rank == 1) {
            receive();
            answer();
            return;
        }
        switch (how) {
            case "thread" -> Thread.ofPlatform().name("teller").start(teller);
            case "virtual" -> Thread.ofVirtual().start(teller);
            case "port" -> System.out.println(Intracomm.openPort(loopback()));
            default -> {
                Request request = WORLD.iRecv(MPI.newIntBuffer(1), 1, MPI.INT, peer, 0);
                for (int tests = 1; !request.test() && (tests % 10_000 != 0 || !Files.exists(file)); tests++) {
                    Thread.onSpinWait();
                }
                answer();
                request.waitFor();
                return;
            }
        }
        receive();
    }

    private static Info loopback() throws MPIException {
        Info hints = new Info();
        hints.set("ip_address", "127.0.0.1");
        return hints;
    }

    /** Rank 1 waits while rank 0 is slow in one way after another. */
    private static void lulls() throws Exception {
        List<Callable<?>> lulls = List.of(
                () -> {
                    for (int probes = 0; probes < LULL_MILLIS; probes++) {
                        compute(1);
                        WORLD.iProbe(peer, 9);
                    }
                    return null;
                },
                () -> {
                    Thread.ofPlatform().start(new FutureTask<>(() -> {
                        compute(LULL_MILLIS);
                        WORLD.send(new int[1], 1, MPI.INT, 0, 1);
                        return null;
                    }));
                    return WORLD.recv(new int[1], 1, MPI.INT, 0, 1);
                });
        try (Win shared = new Win(8L, 1, MPI.INFO_NULL, WORLD, Win.FLAVOR_SHARED)) {
            shared.lockAll(0);
            for (long end = System.nanoTime() + LULL_MILLIS * 1_000_000; rank == 0 && end - System.nanoTime() > 0; ) {
                shared.put(new byte[1], 1, MPI.BYTE, peer, 0, 1, MPI.BYTE);
                shared.flush(peer);
                shared.sync();
            }
            shared.unlockAll();
        }
        for (Callable<?> lull : lulls) {
            if (rank == 0) {
                lull.call();
            }
            WORLD.barrier();
        }
        WORLD.allReduce(
                new double[1], 1, MPI.DOUBLE, Op.ofDoubles((a, b) -> compute(rank == 0 ? LULL_MILLIS : 0), true));
    }

    private static double compute(long millis) {
        double x = 2;
        for (long start = System.nanoTime(); System.nanoTime() - start < millis * 1_000_000; ) {
            x = Math.sqrt(x + 1);
        }
        return x;
    }

    private static void besideSleeper() throws Exception {
        // By then each rank has had its first look at itself.
        Thread.sleep(1000);
        System.out.println("ready " + ProcessHandle.current().pid());
        if (rank == 0) {
            receive();
        }
        Thread.sleep(600_000);
    }

    /** Rank 0 throws, while rank 1 is away for good. */
    private static void fail(String where, Path file) throws Exception {
        switch (where) {
            case "file" -> {
                try (File _ = new File(WORLD, file.toString(), MPI.MODE_CREATE | MPI.MODE_RDWR)) {
                    throwOrSleep();
                }
            }
            case "finalize" -> {
                try {
                    throwOrSleep();
                } finally {
                    shutDown();
                }
            }
            default -> {
                try (Win window = window()) {
                    if (where.equals("locked")) {
                        window.lockAll(0);
                    }
                    throwOrSleep();
                } finally {
                    MPI.Finalize();
                }
            }
        }
    }

    private static void shutDown() throws MPIException {
        MPI.Finalize();
    }

    private static void throwOrSleep() throws InterruptedException {
        if (rank == 0) {
            throw new IllegalStateException("the real cause");
        }
        Thread.sleep(600_000);
    }

    private static void caught() throws Exception {
        try (Win _ = window()) {
            if (rank == 0) {
                throw new IllegalStateException("the real cause");
            }
            WORLD.barrier();
        } catch (IllegalStateException e) {
            System.err.println("caught " + e.getMessage());
        }
    }

    /** An exception that is caught may wait for a slow rank like any other caller. */
    private static void recovers() throws Exception {
        try (Win _ = window()) {
            if (rank == 0) {
                throw new IllegalStateException("harmless");
            }
            Thread.sleep(LULL_MILLIS);
        } catch (IllegalStateException e) {
            System.out.println(e.getMessage());
        }
        WORLD.barrier();
    }

    /** Rank 0's main returns, and leaves a pool behind that may have the rest of the program to run. */
    private static void leave(boolean handOver) throws Exception {
        if (rank == 1) {
            WORLD.barrier();
            MPI.Finalize();
            return;
        }
        ExecutorService pool = Executors.newFixedThreadPool(1);
        pool.execute(new FutureTask<>(() -> {
            if (handOver) {
                Thread.sleep(LULL_MILLIS);
                WORLD.barrier();
                MPI.Finalize();
                pool.shutdown();
            }
            return null;
        }));
    }

    private static void fillHeap(long afterMillis) throws Exception {
        Thread.sleep(afterMillis);
        if (rank == 0) {
            Thread.ofPlatform().name("glutton").start(() -> {
                for (int size = 1 << 16; ; ) {
                    try {
                        hoard = new Object[] {hoard, new byte[size]};
                    } catch (OutOfMemoryError e) {
                        if (size == 0) {
                            throw e;
                        }
                        size /= 16;
                    }
                }
            });
        }
        Thread.sleep(600_000);
    }
}
