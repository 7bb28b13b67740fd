package io.verbena.bench.typed;

import com.sun.management.ThreadMXBean;
import io.verbena.Reduction;
import io.verbena.World;
import java.lang.management.ManagementFactory;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;

/** Each call in both packages, in one job. The arguments name the rows, as {@code CALL:DOUBLES}. */
public final class WarmCalls {
    private static final int GARBAGE_STEPS = 1000;

    private final World world;
    private final Intracomm comm = MPI.COMM_WORLD;
    private final int rank;
    private final int peer;
    private final int count;
    private final int last;
    private final double[] out;
    private final double[] in;

    private WarmCalls(World world, int count) {
        this.world = world;
        this.count = count;
        rank = world.rank();
        peer = 1 - rank;
        last = count - 1;
        out = new double[count];
        in = new double[count];
    }

    public static void main(String[] rows) throws MPIException {
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        try (World world = World.join()) {
            for (String row : rows) {
                String[] words = row.split(":", -1);
                Laps.Step[] both = new WarmCalls(world, Integer.parseInt(words[1])).steps(words[0]);
                double[] seconds = new Laps(world).time(both);
                long before = threads.getCurrentThreadAllocatedBytes();
                for (int step = 0; step < GARBAGE_STEPS; step++) {
                    Laps.check(both[0].run(step));
                }
                long garbage = threads.getCurrentThreadAllocatedBytes() - before;
                Laps.report(world.rank(), row + "/typed", seconds[0]);
                Laps.report(world.rank(), row + "/peer", seconds[1]);
                Laps.report(world.rank(), row + "/garbage", (double) garbage / GARBAGE_STEPS);
            }
        }
    }

    private Laps.Step[] steps(String call) {
        return switch (call) {
            case "scalar" -> new Laps.Step[] {this::scalar, this::plainPingPong};
            case "into" -> new Laps.Step[] {this::into, this::plainPingPong};
            case "new" -> new Laps.Step[] {this::selfSized, this::plainSelfSized};
            case "exchange" -> new Laps.Step[] {this::exchange, this::plainExchange};
            case "sum" -> new Laps.Step[] {this::sum, this::plainAllReduce};
            case "allreduce" -> new Laps.Step[] {this::allReduce, this::plainAllReduce};
            case "broadcast" -> new Laps.Step[] {this::broadcast, this::plainBroadcast};
            default -> throw new IllegalArgumentException(call);
        };
    }

    private boolean scalar(int step) {
        if (rank == 0) {
            world.send((double) step, peer);
        }
        double got = world.receiveDouble(peer);
        if (rank == 1) {
            world.send(step + 1.0, peer);
        }
        return got == step + peer;
    }

    private boolean into(int step) {
        out[last] = step + rank;
        if (rank == 0) {
            world.send(out, peer);
        }
        world.receiveInto(in, peer);
        if (rank == 1) {
            world.send(out, peer);
        }
        return in[last] == step + peer;
    }

    private boolean plainPingPong(int step) throws MPIException {
        out[last] = step + rank;
        if (rank == 0) {
            comm.send(out, count, MPI.DOUBLE, peer, 0);
        }
        comm.recv(in, count, MPI.DOUBLE, peer, 0);
        if (rank == 1) {
            comm.send(out, count, MPI.DOUBLE, peer, 0);
        }
        return in[last] == step + peer;
    }

    private boolean selfSized(int step) {
        out[last] = step + rank;
        if (rank == 0) {
            world.send(out, peer);
        }
        double[] got = world.receive(double[].class, peer);
        if (rank == 1) {
            world.send(out, peer);
        }
        return got[last] == step + peer;
    }

    private boolean plainSelfSized(int step) throws MPIException {
        out[last] = step + rank;
        if (rank == 0) {
            comm.send(out, count, MPI.DOUBLE, peer, 0);
        }
        double[] got = new double[comm.probe(peer, 0).getCount(MPI.DOUBLE)];
        comm.recv(got, got.length, MPI.DOUBLE, peer, 0);
        if (rank == 1) {
            comm.send(out, count, MPI.DOUBLE, peer, 0);
        }
        return got[last] == step + peer;
    }

    private boolean exchange(int step) {
        out[last] = step + rank;
        world.exchangeInto(out, peer, in, peer);
        return in[last] == step + peer;
    }

    private boolean plainExchange(int step) throws MPIException {
        out[last] = step + rank;
        comm.sendRecv(out, count, MPI.DOUBLE, peer, 0, in, count, MPI.DOUBLE, peer, 0);
        return in[last] == step + peer;
    }

    private boolean sum(int step) {
        return world.allReduce((double) step, Reduction.SUM) == 2.0 * step;
    }

    private boolean allReduce(int step) {
        out[last] = step;
        world.allReduceInto(out, in, Reduction.SUM);
        return in[last] == 2.0 * step;
    }

    private boolean plainAllReduce(int step) throws MPIException {
        out[last] = step;
        comm.allReduce(out, in, count, MPI.DOUBLE, MPI.SUM);
        return in[last] == 2.0 * step;
    }

    /** Each rank is the root once, so that neither runs ahead. */
    private boolean broadcast(int step) {
        out[last] = step + rank;
        world.broadcastInto(rank == 0 ? out : in, 0);
        world.broadcastInto(rank == 1 ? out : in, 1);
        return in[last] == step + peer;
    }

    private boolean plainBroadcast(int step) throws MPIException {
        out[last] = step + rank;
        comm.bcast(rank == 0 ? out : in, count, MPI.DOUBLE, 0);
        comm.bcast(rank == 1 ? out : in, count, MPI.DOUBLE, 1);
        return in[last] == step + peer;
    }
}
