package io.verbena.system.fault;

import java.io.IOException;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Prequest;

/** Rank 1's partitions stop halfway, the communicator is revoked, and only then is rank 1 lost. */
final class RevokedThenLost {
    private static final int COUNT = 1 << 20;

    private RevokedThenLost() {}

    public static void main(String[] arguments) throws MPIException, IOException, InterruptedException {
        MPI.Init(arguments);
        Intracomm world = MPI.COMM_WORLD;
        world.setErrhandler(MPI.ERRORS_RETURN);
        long[] pid = {ProcessHandle.current().pid()};
        if (world.getRank() == 1) {
            Prequest send = world.psendInit(new int[COUNT], 1, COUNT, MPI.INT, 0, 3, MPI.INFO_NULL);
            send.start();
            world.barrier();
            send.pready(0);
            send.test();
            world.send(pid, 1, MPI.LONG, 0, 0);
            Thread.sleep(60_000);
            return;
        }
        Prequest receive = world.precvInit(new int[COUNT], 1, COUNT, MPI.INT, 1, 3, MPI.INFO_NULL);
        world.barrier();
        world.recv(pid, 1, MPI.LONG, 1, 0);
        signal("STOP", pid[0]);
        receive.start();
        receive.test();
        world.revoke();
        signal("KILL", pid[0]);
        try {
            receive.waitFor();
        } catch (MPIException e) {
            System.out.println(e.getErrorClass() == MPI.ERR_REVOKED ? "revoked" : e.getMessage());
        }
        MPI.Finalize();
    }

    private static void signal(String name, long pid) throws IOException, InterruptedException {
        new ProcessBuilder("sh", "-c", "kill -" + name + " " + pid).start().waitFor();
    }
}
