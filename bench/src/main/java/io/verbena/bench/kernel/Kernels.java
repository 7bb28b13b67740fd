package io.verbena.bench.kernel;

import java.io.IOException;
import java.util.List;
import java.util.Locale;
import mpi.MPI;
import mpi.MPIException;

/**
 * The MPI program that times kernels: {@code Kernels direct|arrays NAME:SIZE ...}. Rank 0 prints each row with
 * its seconds and what {@link HopGauge} found meanwhile.
 */
public final class Kernels {
    private Kernels() {}

    public static void main(String[] args) throws MPIException, IOException {
        MPI.Init(args);
        Storage storage = Storage.valueOf(args[0].toUpperCase(Locale.ROOT));
        HopGauge hops = new HopGauge(MPI.COMM_WORLD.getRank());
        Stopwatch stopwatch = new Stopwatch(hops);
        for (String row : List.of(args).subList(1, args.length)) {
            String[] parts = row.split(":", -1);
            Kernel kernel = open(parts[0], Integer.parseInt(parts[1]), storage);
            double seconds = stopwatch.warm(kernel);
            kernel.check();
            // What arrives now has come by the compiled path, and is not left over from the first call.
            kernel.run(MPI.COMM_WORLD.getSize());
            kernel.check();
            kernel.close();
            if (MPI.COMM_WORLD.getRank() == 0) {
                System.out.println(row + " " + seconds + " " + hops.range());
            }
        }
        MPI.Finalize();
    }

    private static Kernel open(String name, int size, Storage storage) throws MPIException {
        String[] words = name.split("-", -1);
        if (words[0].equals("coll")) {
            return new CollectiveKernel(MPI.COMM_WORLD, CollectiveKernel.Kind.named(words[1]), storage, size);
        }
        if (words[0].equals("local")) {
            return new LocalReduction(storage, words[1], words[2], size);
        }
        return switch (name) {
            case "pingpong" -> new PingPong(storage, size, false);
            case "pingpong-touched" -> new PingPong(storage, size, true);
            case "stream" -> new MessageStream(storage, size);
            case "allreduce" -> new Allreduce(storage, size);
            case "blocking" -> new RepeatedAllreduce(storage, size, false);
            case "persistent" -> new RepeatedAllreduce(storage, size, true);
            case "posted" -> new DeepQueue(storage, size, true);
            case "unexpected" -> new DeepQueue(storage, size, false);
            case "vector" -> new StridedVector(storage, size);
            case "put-flush" -> new PutFlush(storage, size);
            case "strided-write" -> new StridedWrite(storage, size);
            case "sort" -> new SampleSort(size);
            default -> throw new IllegalArgumentException("there is no kernel " + name);
        };
    }
}
