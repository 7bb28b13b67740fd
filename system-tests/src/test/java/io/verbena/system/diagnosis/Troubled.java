package io.verbena.system.diagnosis;

import mpi.Datatype;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Prequest;
import mpi.Request;

/** Programs that go wrong in the way that their first argument names. */
final class Troubled {
    private static final Intracomm WORLD = MPI.COMM_WORLD;

    private Troubled() {}

    public static void main(String[] args) throws Exception {
        MPI.Init(args);
        int rank = WORLD.getRank();
        switch (args[0]) {
            case "ring" -> receiveFirst(rank);
            case "various" -> various(rank);
            case "persistent" -> persistent(rank);
            case "root" -> WORLD.bcast(new int[2], 2, MPI.INT, rank);
            case "size" -> WORLD.allReduce(new int[3], 2 + rank, MPI.INT, MPI.SUM);
            case "type" -> WORLD.allReduce(MPI.newByteBuffer(8), 1, rank == 0 ? MPI.DOUBLE : MPI.LONG, MPI.SUM);
            case "operation" ->
                WORLD.iAllReduce(MPI.newIntBuffer(1), 1, MPI.INT, rank == 0 ? MPI.SUM : MPI.MAX)
                        .waitFor();
            case "skip" -> skip(rank);
            case "leftovers" -> leftovers(rank);
            case "collectives" -> collectives(rank);
            default -> healthy(rank);
        }
        MPI.Finalize();
    }

    private static void receiveFirst(int rank) throws MPIException {
        int next = (rank + 1) % WORLD.getSize();
        WORLD.send(new int[3], 3, MPI.INT, next, 9);
        System.out.println("ready");
        WORLD.recv(new int[1], 1, MPI.INT, next, 7);
    }

    private static void various(int rank) throws MPIException {
        Intracomm named = WORLD.dup();
        named.setName("solver");
        System.out.println("ready");
        switch (rank) {
            case 0 -> named.barrier();
            case 1 -> spin(named.iRecv(MPI.newIntBuffer(1), 1, MPI.INT, 0, 5));
            case 2 -> compute();
            default -> WORLD.probe(MPI.ANY_SOURCE, MPI.ANY_TAG);
        }
    }

    /** Each of five ranks waits in vain for another kind of request. */
    private static void persistent(int rank) throws MPIException {
        Prequest sum = WORLD.allReduceInit(new int[1], 1, MPI.INT, MPI.SUM, MPI.INFO_NULL);
        for (int round = 0; round < 12; round++) {
            sum.start();
            sum.waitFor();
        }
        if (rank == 4) {
            WORLD.attachBuffer(MPI.BUFFER_AUTOMATIC);
            WORLD.bSend(new byte[1 << 20], 1 << 20, MPI.BYTE, 0, 8);
            WORLD.flushBuffer();
        }
        Prequest request = rank == 0
                ? sum
                : rank == 1
                        ? WORLD.precvInit(new int[2], 2, 1, MPI.INT, 2, 6, MPI.INFO_NULL)
                        : WORLD.psendInit(new int[2], 2, 1, MPI.INT, 1, 4 + rank, MPI.INFO_NULL);
        request.start();
        if (rank >= 2) {
            request.preadyRange(0, rank - 2);
        }
        request.waitFor();
    }

    private static void spin(Request request) throws MPIException {
        while (!request.test()) {
            Thread.onSpinWait();
        }
    }

    private static void compute() {
        for (double x = 2; x > 0; ) {
            x = Math.sqrt(x);
        }
    }

    private static void skip(int rank) throws MPIException {
        if (rank == 0) {
            WORLD.barrier();
        }
    }

    private static void leftovers(int rank) throws MPIException {
        if (rank == 0) {
            WORLD.iRecv(MPI.newIntBuffer(1), 1, MPI.INT, 1, 4);
            WORLD.recv(new int[0], 0, MPI.INT, 1, 6);
        } else {
            WORLD.send(new int[2], 2, MPI.INT, 0, 5);
            WORLD.iSend(MPI.newIntBuffer(0), 0, MPI.INT, 0, 6).waitFor();
        }
    }

    /** Rank r sends 1,000 (r + 1) bytes to the next. */
    private static void healthy(int rank) throws MPIException {
        int size = WORLD.getSize();
        int most = 1000 * size;
        WORLD.sendRecv(
                new byte[most],
                1000 * (rank + 1),
                MPI.BYTE,
                (rank + 1) % size,
                0,
                new byte[most],
                most,
                MPI.BYTE,
                MPI.ANY_SOURCE,
                0);
    }

    /** Calls whose arguments may rightly differ between ranks. */
    private static void collectives(int rank) throws MPIException {
        int size = WORLD.getSize();
        WORLD.bcast(new int[4], rank == 0 ? 4 : 1, rank == 0 ? MPI.INT : fourInts(), 0);
        WORLD.iBarrier().waitFor();
        try (Prequest barrier = WORLD.barrierInit(MPI.INFO_NULL)) {
            for (int round = 0; round < 12; round++) {
                barrier.start();
                barrier.waitFor();
            }
        }
        Intracomm half = WORLD.split(rank % 2, 0);
        half.allReduce(new double[1], 1, MPI.DOUBLE, rank % 2 == 0 ? MPI.SUM : MPI.MIN);
        half.free();
        if (rank == 0) {
            WORLD.gather(new int[size], 1, MPI.INT, 0);
        } else {
            WORLD.gather(new int[1], 1, MPI.INT, null, 0, MPI.INT, 0);
        }
    }

    private static Datatype fourInts() throws MPIException {
        Datatype type = Datatype.createContiguous(4, MPI.INT);
        type.commit();
        return type;
    }
}
