package mpi;

/** The two-rank job from which {@code bin/cache.bash} has the JVM learn which classes a rank loads. */
final class TrainingRun {
    /** Elements in a message that needs no handshake, and in one that does. */
    private static final int[] COUNTS = {1, 1 << 17};

    private TrainingRun() {}

    public static void main(String[] arguments) throws MPIException {
        MPI.Init(arguments);
        Intracomm world = MPI.COMM_WORLD;
        int rank = world.getRank();
        world.barrier();
        for (int count : COUNTS) {
            for (Object buffer : new Object[] {new double[count], MPI.newDoubleBuffer(count)}) {
                if (rank == 0) {
                    world.send(buffer, count, MPI.DOUBLE, 1, 0);
                    Request.waitAll(new Request[] {world.iRecv(buffer, count, MPI.DOUBLE, 1, 0)});
                } else {
                    world.recv(buffer, count, MPI.DOUBLE, 0, 0);
                    world.iSend(buffer, count, MPI.DOUBLE, 0, 0).waitFor();
                }
                world.bcast(buffer, count, MPI.DOUBLE, 0);
                world.allReduce(buffer, count, MPI.DOUBLE, MPI.SUM);
            }
        }
        world.reduce(new int[1], 1, MPI.INT, MPI.SUM, 0);
        world.barrier();
        System.out.printf("rank %d of %s on %s%n", rank, world.getSize(), MPI.getProcessorName());
        MPI.Finalize();
    }
}
