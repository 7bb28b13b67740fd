import java.util.Locale;
import mpi.Comm;
import mpi.MPI;
import mpi.MPIException;

/** Integrates 4 / (1 + x * x) from 0 to 1, with the intervals dealt out to the ranks. Takes their number. */
public class Pi {
    public static void main(String[] args) throws MPIException {
        MPI.Init(args);
        Comm world = MPI.COMM_WORLD;
        int rank = world.getRank();
        int size = world.getSize();
        long intervals = args.length > 0 ? Long.parseLong(args[0]) : 10_000_000;

        double[] area = {0};
        for (long i = rank; i < intervals; i += size) {
            double x = (i + 0.5) / intervals;
            area[0] += 4 / (1 + x * x);
        }
        world.reduce(area, 1, MPI.DOUBLE, MPI.SUM, 0);
        if (rank == 0) {
            System.out.printf(Locale.ROOT, "Pi is about %.10f%n", area[0] / intervals);
        }
        MPI.Finalize();
    }
}
