package io.verbena.bench.kernel;

import io.verbena.bench.mpj.ArrayJob;
import mpi.MPI;
import mpi.MPIException;

/** The program of the suite {@code mpj} in our other API. */
public final class OpenMpiArrayJob extends ArrayJob {
    private OpenMpiArrayJob() throws MPIException {
        super(MPI.COMM_WORLD.getRank());
    }

    public static void main(String[] arguments) throws Exception {
        MPI.Init(arguments);
        new OpenMpiArrayJob().run(arguments[0]);
        MPI.Finalize();
    }

    @Override
    protected void send(double[] values) throws MPIException {
        MPI.COMM_WORLD.send(values, values.length, MPI.DOUBLE, peer, 0);
    }

    @Override
    protected void receive(double[] values) throws MPIException {
        MPI.COMM_WORLD.recv(values, values.length, MPI.DOUBLE, peer, 0);
    }

    @Override
    protected void sum(double[] own, double[] all) throws MPIException {
        MPI.COMM_WORLD.allReduce(own, all, own.length, MPI.DOUBLE, MPI.SUM);
    }
}
