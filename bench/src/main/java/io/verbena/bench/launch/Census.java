package io.verbena.bench.launch;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import mpi.MPI;
import mpi.MPIException;

/** A job that only meets in a barrier. Each rank then prints its host, its resident bytes and its CPU seconds. */
public final class Census {
    private Census() {}

    public static void main(String[] arguments) throws MPIException, IOException, InterruptedException {
        MPI.Init(arguments);
        MPI.COMM_WORLD.barrier();
        if (arguments.length > 0) {
            Thread.sleep(Long.parseLong(arguments[0]));
            System.out.println("census " + MPI.getProcessorName() + " " + residentBytes() + " " + cpuSeconds());
        }
        MPI.Finalize();
    }

    /** Of this whole process. */
    private static double cpuSeconds() {
        return ProcessHandle.current().info().totalCpuDuration().orElseThrow().toNanos() / 1e9;
    }

    private static long residentBytes() throws IOException {
        for (String line : Files.readAllLines(Path.of("/proc/self/status"))) {
            if (line.startsWith("VmRSS:")) {
                return Long.parseLong(line.substring("VmRSS:".length())
                                .replace("kB", "")
                                .strip())
                        * 1024;
            }
        }
        throw new IOException("/proc/self/status has no VmRSS");
    }
}
