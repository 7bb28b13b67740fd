package io.verbena.system.launch;

import io.verbena.JobFailedException;
import io.verbena.Ranks;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.lang.management.ManagementFactory;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import mpi.MPI;
import mpi.MPIException;

/** A program that starts its own ranks. The first argument says how. */
public final class SelfLaunching {
    static final List<String> AWKWARD =
            List.of("describe", "two words", ":", "", "it's \"quoted\" $HOME `id` \\", "@file", "-np", "*", "é☃\nline");

    private SelfLaunching() {}

    public static void main(String[] args) {
        try {
            run(args);
        } catch (JobFailedException e) {
            System.out.println(
                    "failed: status " + e.status() + ", rank " + e.rank().orElse(-1) + ", " + e.getMessage());
        }
    }

    private static void run(String[] args) {
        switch (args[0]) {
            case "hello" -> Ranks.launch(2, args, world -> System.out.println(world.rank() + " of " + world.size()));
            case "opens" ->
                Ranks.launch(
                        1,
                        args,
                        _ -> System.out.println(
                                "open " + Object.class.getModule().isOpen("java.lang", Ranks.class.getModule())));
            case "describe" -> describe(args);
            case "throw" ->
                Ranks.launch(2, args, world -> {
                    if (world.rank() == 1) {
                        throw new IOException("the disk is on fire");
                    }
                    world.barrier();
                });
            case "exit" -> Ranks.launch(1, args, _ -> Runtime.getRuntime().halt(7));
            case "hang" -> Ranks.launch(2, args, _ -> hang());
            case "interrupt" -> interrupt(args);
            case "others" -> others();
            case "twice" -> {
                Ranks.launch(1, args, _ -> {});
                Ranks.launch(1, args, _ -> {});
            }
            case "recurse" -> Ranks.of(1).mainClass(SelfLaunching.class).run(args);
            case "astray" -> Ranks.launch(1, new String[] {"nothing"}, _ -> {});
            default -> {}
        }
    }

    private static void describe(String[] args) {
        ByteArrayOutputStream replaced = new ByteArrayOutputStream();
        PrintStream real = System.out;
        if (!Ranks.isRank()) {
            System.setOut(new PrintStream(replaced));
        }
        Ranks.launch(5, AWKWARD.toArray(String[]::new), world -> {
            System.err.println("error of " + world.rank());
            if (world.rank() == 0) {
                System.out.println("arguments intact: " + List.of(args).equals(AWKWARD));
                ManagementFactory.getRuntimeMXBean().getInputArguments().forEach(System.out::println);
            }
        });
        replaced.toString(StandardCharsets.UTF_8).lines().forEach(line -> real.println("got " + line));
    }

    private static void hang() throws InterruptedException {
        System.out.println("waiting");
        new CountDownLatch(1).await();
    }

    private static void interrupt(String[] args) {
        Thread caller = Thread.currentThread();
        OutputStream interrupter = new OutputStream() {
            @Override
            public void write(int oneByte) {
                if (oneByte == '\n') {
                    caller.interrupt();
                }
            }
        };
        try {
            Ranks.of(1).output(interrupter, System.err).launch(args, _ -> hang());
        } finally {
            System.out.println("interrupted " + caller.isInterrupted() + ", processes "
                    + ProcessHandle.current().descendants().count());
        }
    }

    private static void others() {
        ByteArrayOutputStream both = new ByteArrayOutputStream();
        Ranks.of(2)
                .mainClass(Echo.class)
                .mca("btl", "self,tcp")
                .mpirunOptions("--tag-output")
                .jvmOptions("-Dword=builder", "-XX:+UseSerialGC")
                .input(new ByteArrayInputStream("typed\n".getBytes(StandardCharsets.UTF_8)))
                .output(both, both)
                .run("argument");
        both.toString(StandardCharsets.UTF_8).lines().forEach(line -> System.out.println("got " + line));
    }

    /** A program of package mpi that knows nothing of the launch. */
    static final class Echo {
        private Echo() {}

        public static void main(String[] args) throws MPIException {
            MPI.Init(args);
            if (MPI.COMM_WORLD.getRank() == 0) {
                System.out.println(IO.readln() + " " + args[0] + " " + System.getProperty("word"));
            } else {
                System.err.println(System.getenv("OMPI_MCA_btl"));
            }
            MPI.Finalize();
        }
    }
}
