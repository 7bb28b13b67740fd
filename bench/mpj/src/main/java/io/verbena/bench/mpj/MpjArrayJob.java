package io.verbena.bench.mpj;

import java.io.Serializable;
import java.util.Arrays;
import mpi.MPI;

/** The program in the API of MPJ Express, where it also sends objects. */
public final class MpjArrayJob extends ArrayJob {
    private static final int PARTICLES = 100;

    private static final class Particle implements Serializable {
        private static final long serialVersionUID = 1L;
        int id;
        double mass = 1;
    }

    private MpjArrayJob() {
        super(MPI.COMM_WORLD.Rank());
    }

    public static void main(String[] arguments) throws Exception {
        String mode = MPI.Init(arguments)[0];
        new MpjArrayJob().run(mode);
        MPI.Finalize();
    }

    @Override
    protected void send(double[] values) {
        MPI.COMM_WORLD.Send(values, 0, values.length, MPI.DOUBLE, peer, 0);
    }

    @Override
    protected void receive(double[] values) {
        MPI.COMM_WORLD.Recv(values, 0, values.length, MPI.DOUBLE, peer, 0);
    }

    @Override
    protected void sum(double[] own, double[] all) {
        MPI.COMM_WORLD.Allreduce(own, 0, all, 0, own.length, MPI.DOUBLE, MPI.SUM);
    }

    @Override
    protected void timeMore() throws Exception {
        Particle[] out = new Particle[PARTICLES];
        Particle[] in = new Particle[PARTICLES];
        Arrays.setAll(out, _ -> new Particle());
        timeWarm("objects", 2, step -> {
            out[PARTICLES - 1].id = step + rank;
            if (rank == 0) {
                MPI.COMM_WORLD.Send(out, 0, PARTICLES, MPI.OBJECT, peer, 0);
            }
            MPI.COMM_WORLD.Recv(in, 0, PARTICLES, MPI.OBJECT, peer, 0);
            if (rank == 1) {
                MPI.COMM_WORLD.Send(out, 0, PARTICLES, MPI.OBJECT, peer, 0);
            }
            return in[PARTICLES - 1].id == step + peer && in[0].mass == 1;
        });
    }
}
