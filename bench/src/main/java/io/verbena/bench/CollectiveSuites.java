package io.verbena.bench;

import java.util.ArrayList;
import java.util.List;

/** The tables of collectives and of reduction loops. */
final class CollectiveSuites {
    static final String UCC = "ucc";

    private static final Contestant OPEN_MPI = Contestant.openMpi("vader", "--mca pml ob1 --mca btl self,vader");
    private static final int CACHED = 16 << 10;

    private CollectiveSuites() {}

    /** What {@code ml} takes by default on one host, beside the flat algorithms that it displaces. */
    static Suite collectives() {
        List<Row> rows = new ArrayList<>(List.of(new Row("coll-barrier:0", "barrier", 0, 0)));
        for (String kind : List.of("bcast", "reduce", "allreduce", "allgather")) {
            for (long bytes : new long[] {16, CACHED, 1 << 20}) {
                rows.add(Row.sized("coll-" + kind, kind, bytes, 0, 0));
            }
        }
        return new Suite(
                "collectives",
                "Collectives on one host",
                2,
                Workload.KERNELS,
                List.of(direct("ml", ""), direct("flat", "--mca coll ^ml")),
                List.of(OPEN_MPI),
                rows);
    }

    /** UCC beside our own algorithms, wherever a site puts the ranks. The ratios are to our own on direct buffers. */
    static Suite ucc(int ranks, String mpirunOptions) {
        List<Row> rows = new ArrayList<>(List.of(new Row("coll-barrier:0", "barrier", 0, 0)));
        for (String kind : List.of("bcast", "reduce", "allreduce", "allgather", "alltoall", "reduce_scatter_block")) {
            for (long bytes : new long[] {16, 1 << 20}) {
                rows.add(Row.sized("coll-" + kind, kind, bytes, 0, 0));
            }
        }
        String on = mpirunOptions + " --mca coll_ucc_enable 1";
        return new Suite(
                UCC,
                ranks + " ranks",
                ranks,
                Workload.KERNELS,
                List.of(
                        direct("UCC, direct buffers", on),
                        new Contestant("UCC, arrays", Contestant.Mpi.VERBENA_ARRAYS, on)),
                List.of(direct("own, direct buffers", mpirunOptions + " --mca coll_ucc_enable 0")),
                rows);
    }

    /** A start and wait of a persistent allreduce, below the blocking call that it stands for. */
    static Suite persistent() {
        List<Row> rows = new ArrayList<>();
        for (long bytes : new long[] {8, 1 << 10, 64 << 10}) {
            rows.add(Row.sized("blocking", "allReduce,", bytes, 0, 0));
            rows.add(Row.sized("persistent", "start and wait,", bytes, 0, 0));
        }
        return new Suite(
                "persistent",
                "A persistent allreduce",
                2,
                Workload.KERNELS,
                List.of(
                        direct("shared memory", ""),
                        direct("messages on it", "--mca coll ^ml"),
                        direct("TCP", "--mca pml ob1 --mca btl self,tcp")),
                List.of(),
                rows);
    }

    /** Each loop, beside itself with the JIT compiler's vectoriser turned off. */
    static Suite reductions() {
        List<Row> rows = new ArrayList<>(List.of(Row.sized("local-lor-boolean", "lor of booleans,", CACHED, 0, 0)));
        for (String type : List.of("byte", "char", "short", "int", "long", "float", "double")) {
            for (String op : List.of("sum", "prod", "max")) {
                rows.add(Row.sized("local-" + op + "-" + type, op + " of " + type + "s,", CACHED, 0, 0));
            }
        }
        return new Suite(
                "reductions",
                "reduceLocal",
                1,
                Workload.KERNELS,
                List.of(
                        direct("direct buffers", ""),
                        Contestant.arrays(""),
                        direct("not vectorised", "-x JAVA_TOOL_OPTIONS=-XX:-UseSuperWord")),
                List.of(OPEN_MPI),
                rows);
    }

    private static Contestant direct(String name, String flags) {
        return new Contestant(name, Contestant.Mpi.VERBENA_DIRECT, flags);
    }
}
