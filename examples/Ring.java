import mpi.Comm;
import mpi.MPI;
import mpi.MPIException;

/** Passes a token round the ranks. Each adds one to it on every lap. Takes the number of laps. */
public class Ring {
    private static final int TAG = 0;

    public static void main(String[] args) throws MPIException {
        MPI.Init(args);
        Comm world = MPI.COMM_WORLD;
        int rank = world.getRank();
        int size = world.getSize();
        int next = (rank + 1) % size;
        int previous = (rank + size - 1) % size;
        int laps = args.length > 0 ? Integer.parseInt(args[0]) : 10;

        int[] token = {0};
        for (int lap = 0; lap < laps; lap++) {
            if (rank != 0) {
                world.recv(token, 1, MPI.INT, previous, TAG);
            }
            token[0]++;
            world.send(token, 1, MPI.INT, next, TAG);
            if (rank == 0) {
                world.recv(token, 1, MPI.INT, previous, TAG);
            }
        }
        if (rank == 0) {
            System.out.println("The token made " + token[0] + " hops in " + laps + " laps of " + size + " ranks");
        }
        MPI.Finalize();
    }
}
