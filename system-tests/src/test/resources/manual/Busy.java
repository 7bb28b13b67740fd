import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import mpi.MPI;

/** A rank that makes calls until two seconds after the file "stop" has appeared. */
public class Busy {
    public static void main(String[] arguments) throws Exception {
        MPI.Init(arguments);
        System.out.println(ProcessHandle.current().pid());
        Instant end = Instant.now().plus(Duration.ofMinutes(5));
        for (int left = 100; left > 0 && Instant.now().isBefore(end); left -= Files.exists(Path.of("stop")) ? 1 : 0) {
            MPI.COMM_WORLD.barrier();
            Thread.sleep(20);
        }
        MPI.Finalize();
    }
}
