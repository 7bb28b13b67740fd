package io.verbena.bench;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The tables of collectives. */
final class CollectiveSuites {
    static final String UCC = "ucc";

    private static final int CACHED = 16 << 10;

    private CollectiveSuites() {}

    /** What {@code ml} takes by default on one host, beside the flat algorithms that it displaces. */
    static Suite collectives() {
        List<Row> rows = new ArrayList<>(List.of(new Row("coll-barrier:0", "barrier", 0)));
        for (String kind : List.of("bcast", "reduce", "allreduce", "allgather")) {
            for (long bytes : new long[] {16, CACHED, 1 << 20}) {
                rows.add(Row.sized("coll-" + kind, kind, bytes, 0));
            }
        }
        return new Suite(
                "collectives",
                "Collectives on one host",
                2,
                Workload.KERNELS,
                List.of(direct("ml", ""), direct("flat", "--mca coll ^ml")),
                List.of(Suites.VADER),
                rows);
    }

    /** UCC beside our own algorithms, wherever a site puts the ranks. The ratios are to our own on direct buffers. */
    static Suite ucc(int ranks, String mpirunOptions) {
        List<Row> rows = new ArrayList<>(List.of(new Row("coll-barrier:0", "barrier", 0)));
        for (String kind : List.of("bcast", "reduce", "allreduce", "allgather", "alltoall", "reduce_scatter_block")) {
            for (long bytes : new long[] {16, 1 << 20}) {
                rows.add(Row.sized("coll-" + kind, kind, bytes, 0));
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
            rows.add(Row.sized("blocking", "allReduce,", bytes, 0));
            rows.add(Row.sized("persistent", "start and wait,", bytes, 0));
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

    /** Short collectives between hosts that are namespaces of this machine, and so share its cores. */
    static Suite acrossHosts(String name, String title, int hosts, int ranksOnEach) {
        String placement = placement(hosts, ranksOnEach);
        return new Suite(
                name,
                title,
                hosts * ranksOnEach,
                Workload.ACROSS_HOSTS,
                List.of(direct("direct buffers", placement)),
                List.of(openMpiAcrossHosts(placement, ranksOnEach > 1)),
                List.of(
                        Row.sized("allreduce", "allreduce", 8, 1),
                        new Row("coll-barrier:0", "barrier", 1),
                        Row.sized("coll-bcast", "bcast", 8, 1)));
    }

    static String placement(int hosts, int ranksOnEach) {
        return IntStream.rangeClosed(1, hosts)
                .mapToObj(host -> "n" + host + ":" + ranksOnEach)
                .collect(Collectors.joining(",", "--host ", " --map-by node --bind-to none --mca pml ob1"));
    }

    static Contestant openMpiAcrossHosts(String placement, boolean yields) {
        return new Contestant(
                "Open MPI",
                Contestant.Mpi.OPEN_MPI,
                placement + " --allow-run-as-root --mca btl self,vader,tcp --mca mpi_yield_when_idle "
                        + (yields ? 1 : 0));
    }

    private static Contestant direct(String name, String flags) {
        return new Contestant(name, Contestant.Mpi.VERBENA_DIRECT, flags);
    }
}
