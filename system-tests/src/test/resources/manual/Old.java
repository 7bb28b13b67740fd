import mpi.MPI;

/** The reader's program for MPJ Express. */
public class Old {
    public static void main(String[] arguments) {
        MPI.Init(arguments);
        int[] ranks = {1};
        MPI.COMM_WORLD.Allreduce(ranks, 0, ranks, 0, 1, MPI.INT, MPI.SUM);
        System.out.println("old rank " + MPI.COMM_WORLD.Rank() + " of " + ranks[0]);
        MPI.Finalize();
    }
}
