package io.verbena.bench;

import io.verbena.bench.kernel.CrossingBytes;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** The command {@code bench/four-hosts}, which runs this on the first host of {@code testbed/cluster}. */
public final class FourHosts {
    private static final int RANKS = 16;
    private static final int LARGE = 4 << 20;
    private static final String PLACEMENT = "--host n1:4,n2:4,n3:4,n4:4 --map-by node --bind-to none --mca pml ob1";
    private static final Contestant ML = new Contestant("ml", Contestant.Mpi.VERBENA_DIRECT, PLACEMENT);
    private static final Contestant FLAT =
            new Contestant("flat", Contestant.Mpi.VERBENA_DIRECT, PLACEMENT + " --mca coll ^ml");
    private static final Contestant OPEN_MPI = new Contestant(
            "Open MPI",
            Contestant.Mpi.OPEN_MPI,
            PLACEMENT + " --allow-run-as-root --mca btl self,vader,tcp --mca mpi_yield_when_idle 1");

    private FourHosts() {}

    /** The one argument, if any, is the number of rounds. */
    public static void main(String[] args) throws IOException, InterruptedException {
        if (args.length > 1 || (args.length == 1 && !args[0].matches("[1-9]\\d{0,2}"))) {
            System.err.println("usage: bench/four-hosts [ROUNDS]");
            System.exit(2);
        }
        Path root = Path.of(System.getProperty("verbena.root", "")).toAbsolutePath();
        long ml = crossingBytes(root, ML);
        long flat = crossingBytes(root, FLAT);
        System.out.printf(
                Locale.ROOT,
                "Bytes between hosts in an allreduce of %s: ml %,d, flat %,d, **%.2f×** (%s a third)%n%n",
                Row.sizeText(LARGE),
                ml,
                flat,
                (double) ml / (double) flat,
                3 * ml <= flat ? "meets" : "misses");

        Suite suite = new Suite(
                "four-hosts",
                "Four hosts of four ranks, by node",
                RANKS,
                Workload.KERNELS,
                List.of(ML, FLAT),
                List.of(OPEN_MPI),
                List.of(
                        Row.sized("allreduce", "allreduce", LARGE, 1, 1),
                        Row.sized("allreduce", "allreduce", 1 << 20, 1, 1),
                        Row.sized("allreduce", "allreduce", 8, 0, 0),
                        new Row("coll-barrier:0", "barrier", 0, 0),
                        Row.sized("coll-bcast", "bcast", 1 << 20, 0, 0),
                        Row.sized("coll-reduce", "reduce", 1 << 20, 0, 0),
                        Row.sized("coll-allgather", "allgather", 1 << 20, 0, 0)));
        Jobs jobs = new Jobs(root);
        Rounds results = new Rounds(suite);
        for (int rounds = args.length == 0 ? 2 : Integer.parseInt(args[0]); rounds > 0; rounds--) {
            for (Contestant contestant : suite.contestants()) {
                results.add(contestant, jobs.time(suite, contestant));
            }
        }
        System.out.println(results.byDistance().getFirst().table());
    }

    private static long crossingBytes(Path root, Contestant contestant) throws IOException, InterruptedException {
        List<String> command =
                new ArrayList<>(List.of(root.resolve("bin/mpirun").toString(), "-np", "" + RANKS));
        command.addAll(List.of(contestant.flags().split(" ")));
        command.addAll(List.of(
                "java",
                "-cp",
                root.resolve("bench/target/bench.jar").toString(),
                CrossingBytes.class.getName(),
                "" + LARGE));
        return Long.parseLong(Jobs.run(command).strip().substring("bytes ".length()));
    }
}
