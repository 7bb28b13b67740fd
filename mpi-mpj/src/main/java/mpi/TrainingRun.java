package mpi;

import io.verbena.platform.jit.HotTraining;
import java.io.IOException;
import java.io.Serializable;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** The job of two ranks that the JVM watches to make the AOT cache for this API. It should use what most jobs do. */
final class TrainingRun {
    private static final int[] COUNTS = {1, 1 << 12, 1 << 17};

    /** Enough for the collectives to set up their shared memory. */
    private static final int ROUNDS = 12;

    private record Pair(String name, int number) implements Serializable {}

    private static final class Bean implements Serializable {
        private static final long serialVersionUID = 1L;

        @SuppressWarnings("unused") // Serialisation reads it.
        final double value = Math.PI;
    }

    private TrainingRun() {}

    /** Any two arguments name the lists of hot classes and of hot methods. */
    public static void main(String[] arguments) throws IOException, ReflectiveOperationException {
        if (arguments.length == 5) {
            HotTraining.compile(Path.of(arguments[3]), Path.of(arguments[4]));
        }
        MPI.Init(arguments);
        Intracomm world = Objects.requireNonNull(MPI.COMM_WORLD.Split(0, 0));
        for (int count : COUNTS) {
            double[] values = new double[count + 1];
            exchange(world, values, count, MPI.DOUBLE);
            world.Allreduce(values, 1, new double[count], 0, count, MPI.DOUBLE, MPI.SUM);
        }
        exchange(world, new int[16], 1, Datatype.Vector(4, 1, 4, MPI.INT));
        Object[] objects = {null, "text", 1, new int[1], new ArrayList<>(List.of(1.0)), new Pair("", 0), new Bean()};
        exchange(world, objects, objects.length - 1, MPI.OBJECT);
        world.Allgather(objects, 0, 1, MPI.OBJECT, objects, 0, 1, MPI.OBJECT);
        int[] one = new int[1];
        int[] each = new int[world.Size()];
        for (int round = 0; round < ROUNDS; round++) {
            world.Barrier();
            world.Reduce(one, 0, each, 0, 1, MPI.INT, MPI.SUM, 0);
            world.Gather(one, 0, 1, MPI.INT, each, 0, 1, MPI.INT, 0);
            world.Scatter(each, 0, 1, MPI.INT, one, 0, 1, MPI.INT, 0);
            world.Allgather(one, 0, 1, MPI.INT, each, 0, 1, MPI.INT);
            world.Alltoall(each, 0, 1, MPI.INT, new int[each.length], 0, 1, MPI.INT);
        }
        System.out.printf("rank %d of %s on %s%n", world.Rank(), world.Size(), MPI.Get_processor_name());
        MPI.Finalize();
    }

    private static void exchange(Intracomm comm, Object buffer, int count, Datatype type) {
        int peer = 1 - comm.Rank();
        comm.Bcast(buffer, 0, count, type, 0);
        comm.Sendrecv_replace(buffer, 1, count, type, peer, 0, peer, 0);
        if (peer == 1) {
            comm.Send(buffer, 0, count, type, peer, 0);
            comm.Probe(peer, 0);
            Request.Waitall(new Request[] {comm.Irecv(buffer, 0, count, type, peer, 0)});
        } else {
            comm.Recv(buffer, 1, count, type, MPI.ANY_SOURCE, 0).Get_count(type);
            comm.Isend(buffer, 0, count, type, peer, 0).Wait();
        }
    }
}
