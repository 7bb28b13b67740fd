package io.verbena.system.launch;

import java.io.IOException;
import java.util.List;
import mpi.MPI;
import mpi.MPIException;

/** An MPI program that does what its first argument says, mostly on the last rank while the others wait for it. */
final class Probe {
    private Probe() {}

    public static void main(String[] arguments) throws Exception {
        String action = arguments[0];
        boolean last = Integer.parseInt(System.getenv().getOrDefault("OMPI_COMM_WORLD_RANK", "0")) + 1
                == Integer.parseInt(System.getenv().getOrDefault("OMPI_COMM_WORLD_SIZE", "1"));
        if (last && action.equals("skip-init")) {
            return;
        }
        MPI.Init(arguments);
        switch (action) {
            case "ring" -> ring(arguments);
            case "start-jvm" -> {
                startJvm();
                MPI.Finalize();
                if (last) {
                    startJvm();
                }
                return;
            }
            case "wait" -> {
                passToken();
                System.out.println("waiting " + MPI.COMM_WORLD.getRank());
                waitForEver();
            }
            case "kill-connected" -> {
                passToken();
                MPI.COMM_WORLD.barrier();
                if (last) {
                    misbehave("kill");
                }
                waitForEver();
            }
            default -> {
                if (last) {
                    misbehave(action);
                    return;
                }
                waitForEver();
            }
        }
        MPI.Finalize();
    }

    private static void startJvm() throws IOException, InterruptedException {
        new ProcessBuilder(
                        System.getProperty("verbena.home") + "/bin/mpijava",
                        "-cp",
                        System.getProperty("java.class.path"),
                        Probe.class.getName(),
                        "ring")
                .inheritIO()
                .start()
                .waitFor();
    }

    private static void ring(String[] arguments) throws MPIException {
        System.out.println("rank " + MPI.COMM_WORLD.getRank() + " on " + MPI.getProcessorName() + " got " + passToken()
                + " " + List.of(arguments).subList(1, arguments.length));
    }

    private static int passToken() throws MPIException {
        int rank = MPI.COMM_WORLD.getRank();
        int size = MPI.COMM_WORLD.getSize();
        int[] token = new int[1];
        MPI.COMM_WORLD.sendRecv(
                new int[] {rank}, 1, MPI.INT, (rank + 1) % size, 0, token, 1, MPI.INT, (rank + size - 1) % size, 0);
        return token[0];
    }

    private static void waitForEver() throws MPIException {
        MPI.COMM_WORLD.recv(new int[1], 1, MPI.INT, MPI.ANY_SOURCE, 1);
    }

    private static void misbehave(String action) throws Exception {
        System.out.println("last words");
        switch (action) {
            case "abort" -> MPI.COMM_WORLD.abort(42);
            case "exit" -> System.exit(7);
            case "throw" -> throw new IllegalStateException("out of cheese");
            case "throw-in-thread" -> {
                Thread.ofPlatform().name("worker").start(() -> {
                    throw new IllegalStateException("out of cheese");
                });
                waitForEver();
            }
            case "kill" ->
                new ProcessBuilder("sh", "-c", "kill -9 $PPID; sleep 600")
                        .start()
                        .waitFor();
            case "skip-finalize" -> {}
            default -> throw new IllegalArgumentException(action);
        }
    }
}
