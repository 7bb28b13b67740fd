import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;

/** The reader's own program. It says where it ran, and what it got of its environment and of the files that it is given. */
public class Main {
    public static void main(String[] files) throws MPIException, IOException {
        MPI.Init(files);
        Intracomm world = MPI.COMM_WORLD;
        double[] ranks = {1};
        world.allReduce(ranks, 1, MPI.DOUBLE, MPI.SUM);
        world.bcast(ranks, 1, MPI.DOUBLE, 0);
        String line = "rank " + world.getRank() + " of " + (int) ranks[0] + " on " + MPI.getProcessorName();
        for (String file : files) {
            line += " read " + Files.readString(Path.of(file)).strip();
        }
        System.out.println(line + " DATA=" + System.getenv("DATA"));
        MPI.Finalize();
    }
}
