package io.verbena.bench.kernel;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.tool.ControlVariable;
import mpi.tool.Tool;

/**
 * The MPI program behind {@code bench/tune}: {@code AlgorithmRace RANKS,... LARGEST SECONDS COLLECTIVE...}. It times
 * every algorithm of each collective on the first ranks of the job, and rank 0 prints a line for each time:
 * {@code time COLLECTIVE RANKS BYTES ALGORITHM SEGMENT SECONDS}. Algorithm 0 is what runs by default.
 */
public final class AlgorithmRace {
    private static final int SIZE_STEP = 8;
    private static final int ROUNDS = 3;
    private static final int WARMING_ROUNDS = 10;
    private static final int SEGMENT = 64 << 10;
    private static final Set<String> PIPELINED =
            Set.of("chain", "pipeline", "split_binary_tree", "binary_tree", "binary", "segmented_ring");

    private final Intracomm group;
    private final int largest;
    private final double batchSeconds;

    private record Entrant(int algorithm, int segment, Intracomm comm) {}

    private AlgorithmRace(Intracomm group, int largest, double batchSeconds) {
        this.group = group;
        this.largest = largest;
        this.batchSeconds = batchSeconds;
    }

    public static void main(String[] args) throws MPIException {
        Tool.controlVariable("coll_tuned_use_dynamic_rules").write(1);
        Tool.controlVariable("coll_tuned_dynamic_rules_filename").write("");
        MPI.Init(args);
        Intracomm world = MPI.COMM_WORLD;
        for (int ranks : sizes(args[0], world.getSize())) {
            boolean member = world.getRank() < ranks;
            try (Intracomm group = world.split(member ? 0 : 1, 0)) {
                AlgorithmRace race = new AlgorithmRace(group, Integer.parseInt(args[1]), Double.parseDouble(args[2]));
                for (int i = 3; member && i < args.length; i++) {
                    race.run(args[i]);
                }
            }
            world.barrier();
        }
        MPI.Finalize();
    }

    /** The sizes that were asked for, or for 0 the powers of two and the whole job. */
    private static int[] sizes(String asked, int world) {
        IntStream sizes = asked.equals("0")
                ? IntStream.concat(IntStream.iterate(2, size -> size < world, size -> 2 * size), IntStream.of(world))
                : Arrays.stream(asked.split(",", -1)).mapToInt(Integer::parseInt);
        return sizes.map(size -> Math.min(size, world)).distinct().toArray();
    }

    private void run(String collective) throws MPIException {
        CollectiveKernel.Kind kind = CollectiveKernel.Kind.named(collective);
        List<Entrant> entrants = enter("coll_tuned_" + collective + "_algorithm");
        long last = kind == CollectiveKernel.Kind.BARRIER ? Double.BYTES : largest;
        for (long bytes = Double.BYTES; bytes <= last; bytes *= SIZE_STEP) {
            // The entrants take turns, so that the JIT compiler's work and the machine's moods touch all alike.
            for (int round = bytes == Double.BYTES ? -WARMING_ROUNDS : 0; round < ROUNDS; round++) {
                for (Entrant entrant : entrants) {
                    double seconds = time(new CollectiveKernel(entrant.comm, kind, Storage.ARRAYS, (int) bytes));
                    if (group.getRank() == 0) {
                        System.out.println("time " + collective + " " + group.getSize() + " " + bytes + " "
                                + entrant.algorithm + " " + entrant.segment + " " + seconds);
                    }
                }
            }
        }
        for (Entrant entrant : entrants) {
            entrant.comm.free();
        }
    }

    /** A communicator for each algorithm. It keeps the parameters that it finds at its first collective. */
    private List<Entrant> enter(String parameter) throws MPIException {
        ControlVariable algorithm = Tool.controlVariable(parameter);
        List<Entrant> entrants = new ArrayList<>();
        for (Map.Entry<String, Integer> named : new TreeMap<>(algorithm.enumerators()).entrySet()) {
            int segment = PIPELINED.contains(named.getKey()) ? SEGMENT : 0;
            algorithm.write(named.getValue());
            Tool.controlVariable(parameter + "_segmentsize").write(segment);
            Intracomm comm = group.dup();
            comm.barrier();
            entrants.add(new Entrant(named.getValue(), segment, comm));
        }
        algorithm.write(0);
        return entrants;
    }

    /** The slowest rank's time for one call, in a batch that is long enough and has every root equally often. */
    private double time(Kernel kernel) throws MPIException {
        kernel.run(1);
        for (long repeats = group.getSize(); ; repeats *= 2) {
            group.barrier();
            double start = MPI.wtime();
            kernel.run(repeats);
            double[] seconds = {MPI.wtime() - start};
            group.allReduce(seconds, 1, MPI.DOUBLE, MPI.MAX);
            if (seconds[0] >= batchSeconds) {
                kernel.check();
                return seconds[0] / (double) repeats;
            }
        }
    }
}
