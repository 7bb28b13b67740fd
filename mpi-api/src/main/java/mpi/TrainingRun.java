package mpi;

import io.verbena.platform.jit.HotTraining;
import java.io.IOException;
import java.nio.IntBuffer;
import java.nio.file.Path;

/**
 * The job of two or four ranks that the JVM watches to make the ranks' AOT cache, which then holds the classes that this loads and remembers
 * the methods that were compiled. It should use what most jobs do.
 */
final class TrainingRun {
    private static final int[] COUNTS = {1, 1 << 17};

    /** Enough for the collectives to set up their shared memory. */
    private static final int ROUNDS = 12;

    /** Enough for the helper thread to offer a bias. */
    private static final int CALLS = 2000;

    private TrainingRun() {}

    /** Any two arguments name the lists of hot classes and of hot methods. */
    public static void main(String[] arguments) throws MPIException, IOException, ReflectiveOperationException {
        if (arguments.length == 2) {
            HotTraining.compile(Path.of(arguments[0]), Path.of(arguments[1]));
        }
        MPI.Init(arguments);
        Intracomm world = MPI.COMM_WORLD;
        for (int count : COUNTS) {
            for (Object buffer : new Object[] {new double[count], MPI.newDoubleBuffer(count)}) {
                exchange(world, buffer, count, MPI.DOUBLE);
                world.bcast(buffer, count, MPI.DOUBLE, 0);
                world.allReduce(buffer, count, MPI.DOUBLE, MPI.SUM);
            }
        }
        exchange(world, MPI.newFloatBuffer(1), 1, MPI.FLOAT);
        IntBuffer ints = MPI.newIntBuffer(2);
        exchange(world, MPI.slice(ints, 1), 1, MPI.INT);
        exchange(world, MPI.slice(ints, 1), 1, MPI.INT);
        exchange(world, MPI.newLongBuffer(1), 1, MPI.LONG);
        for (int call = 0; call < CALLS; call++) {
            world.iProbe(MPI.ANY_SOURCE, 1);
        }
        // As package io.verbena does when it starts.
        int keyval = Comm.createKeyval(null, (_, _, _) -> {});
        world.setAttr(keyval, world);
        world.getAttr(keyval);
        Datatype column = Datatype.createVector(4, 1, 4, MPI.INT);
        column.commit();
        exchange(world, MPI.slice(new int[16], 1), 1, column);
        for (int round = 0; round < ROUNDS; round++) {
            callCollectives(world);
        }
        callCollectives(world.split(0, 0));
        System.out.printf("rank %d of %s on %s%n", world.getRank(), world.getSize(), MPI.getProcessorName());
        System.out.println(MPI.wtime());
        MPI.Finalize();
    }

    private static void exchange(Intracomm comm, Object buffer, int count, Datatype type) throws MPIException {
        int peer = comm.getRank() ^ 1;
        comm.sendRecvReplace(buffer, count, type, peer, 0, peer, 0);
        if (peer > comm.getRank()) {
            comm.send(buffer, count, type, peer, 0);
            comm.probe(peer, 0);
            Request.waitAll(new Request[] {comm.iRecv(buffer, count, type, peer, 0)});
        } else {
            comm.recv(buffer, count, type, MPI.ANY_SOURCE, 0).getCount(type);
            Prequest send = comm.sendInit(buffer, count, type, peer, 0);
            send.start();
            send.waitFor();
        }
    }

    private static void callCollectives(Intracomm comm) throws MPIException {
        int[] one = new int[1];
        int[] each = new int[comm.getSize()];
        comm.barrier();
        comm.bcast(one, 1, MPI.INT, 0);
        comm.reduce(one, 1, MPI.INT, MPI.SUM, 0);
        comm.allReduce(new long[32], 32, MPI.LONG, MPI.MAX);
        comm.gather(one, 1, MPI.INT, each, 1, MPI.INT, 0);
        comm.scatter(each, 1, MPI.INT, one, 1, MPI.INT, 0);
        comm.allGather(one, 1, MPI.INT, each, 1, MPI.INT);
        comm.allToAll(each, 1, MPI.INT, new int[each.length], 1, MPI.INT);
    }
}
