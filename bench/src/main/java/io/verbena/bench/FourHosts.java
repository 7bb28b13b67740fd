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
    private static final String PLACEMENT = CollectiveSuites.placement(4, 4);
    private static final Contestant ML = new Contestant("ml", Contestant.Mpi.VERBENA_DIRECT, PLACEMENT);
    private static final Contestant FLAT =
            new Contestant("flat", Contestant.Mpi.VERBENA_DIRECT, PLACEMENT + " --mca coll ^ml");
    private static final Contestant OPEN_MPI = CollectiveSuites.openMpiAcrossHosts(PLACEMENT, true);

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
                Workload.KERNEL_SERIES,
                List.of(ML, FLAT),
                List.of(OPEN_MPI),
                List.of(
                        Row.sized("allreduce", "allreduce", LARGE, 1),
                        Row.sized("allreduce", "allreduce", 1 << 20, 1),
                        Row.sized("allreduce", "allreduce", 8, 0),
                        new Row("coll-barrier:0", "barrier", 0),
                        Row.sized("coll-bcast", "bcast", 1 << 20, 0),
                        Row.sized("coll-reduce", "reduce", 1 << 20, 0),
                        Row.sized("coll-allgather", "allgather", 1 << 20, 0)));
        int rounds = args.length == 0 ? 2 : Integer.parseInt(args[0]);
        System.out.println(Rounds.run(new Jobs(root), suite, rounds, 0).table());
    }

    private static long crossingBytes(Path root, Contestant contestant) throws IOException, InterruptedException {
        List<String> command =
                new ArrayList<>(List.of(root.resolve("bin/mpirun").toString(), "-np", "" + RANKS));
        command.addAll(List.of(contestant.flags().split(" ")));
        command.addAll(Jobs.java(root, CrossingBytes.class));
        command.add("" + LARGE);
        return Long.parseLong(Jobs.run(command).strip().substring("bytes ".length()));
    }
}
