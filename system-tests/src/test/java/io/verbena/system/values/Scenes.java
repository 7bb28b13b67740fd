package io.verbena.system.values;

import io.verbena.CommunicationException;
import io.verbena.Communicator;
import io.verbena.Reduction;
import io.verbena.World;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import mpi.MPI;
import mpi.MPIException;

/** Programs of package io.verbena whose job is what is tested. The argument names one. */
public final class Scenes {
    private Scenes() {}

    public static void main(String[] arguments) throws MPIException, InterruptedException {
        try (World world = World.join()) {
            switch (arguments[0]) {
                case "deadlock" -> deadlock(world);
                case "throw" -> {
                    if (world.rank() == 1) {
                        throw new IllegalStateException("a bug of the program's");
                    }
                    world.barrier();
                }
                case "overlap" -> overlap(world);
                case "huge" -> huge(world);
                case "no room" -> noRoom(world);
                default -> loss(world);
            }
        }
    }

    private static void deadlock(World world) throws MPIException {
        switch (world.rank()) {
            case 0 -> world.withTag(5).receiveInt(1);
            case 1 -> {
                world.send(new int[1], 2);
                world.gather("text", 1);
            }
            default -> world.toComm().recv(new int[1], 1, MPI.INT, 1, 0);
        }
    }

    /** For a while each rank has one thread that waits in MPI, and yet the job is not stuck. */
    private static void overlap(World world) throws InterruptedException {
        if (world.rank() == 0) {
            CompletableFuture<Integer> sum = world.allReduceAsync(1, Reduction.SUM);
            Thread.sleep(Duration.ofSeconds(2));
            world.send(0, 1);
            System.out.println(sum.join());
        } else {
            world.receiveInt(0);
            System.out.println(world.allReduceAsync(1, Reduction.SUM).join());
        }
    }

    private static void huge(World world) {
        long[] array = world.rank() == 0 ? new long[(1 << 28) + 1] : null;
        if (array != null) {
            array[array.length - 1] = 7;
            world.send(array, 1);
        } else {
            long[] got = world.receive(long[].class, 0);
            System.out.println(got.length + " " + got[got.length - 1]);
        }
        report(() -> world.broadcast(array == null ? null : List.of(array), 0));
    }

    private static void noRoom(World world) {
        if (world.rank() == 0) {
            world.send(new long[12 << 20], 1);
            world.send("in step", 1);
        } else {
            report(() -> world.receive(long[].class, 0));
            System.out.println(world.receive(String.class, 0));
        }
    }

    /** Rank 3 dies, and rank 1 never enters the gather in which rank 0 is waiting. */
    private static void loss(World world) throws MPIException {
        world.barrier();
        if (world.rank() == 3) {
            world.send("last words", 1);
            world.receiveInt(1);
            Runtime.getRuntime().halt(9);
        }
        if (world.rank() == 1) {
            CompletableFuture<String> never = world.withTag(1).receiveAsync(String.class, 3);
            world.send(0, 3);
            never.handle((_, failure) -> report(() -> {
                        throw (CommunicationException) failure;
                    }))
                    .join();
            System.out.println(world.receive(String.class, 3));
        } else {
            report(() -> {
                world.gather(new double[100_000], 0);
                world.receiveInt(Communicator.ANY_SOURCE);
            });
        }
        try (Communicator survivors = Communicator.of(world.toComm().shrink())) {
            System.out.println(survivors.allGather(world.rank()));
        }
    }

    private static int report(Runnable call) {
        try {
            call.run();
            System.out.println("succeeded");
            return 0;
        } catch (CommunicationException e) {
            System.out.println(e.errorClass() == MPI.ERR_PROC_FAILED ? "lost a rank" : e.getMessage());
            return e.errorClass();
        }
    }
}
