package io.verbena.system.coll;

import static mpi.MPI.INT;
import static mpi.MPI.SUM;
import static org.assertj.core.api.Assertions.assertThat;

import io.verbena.junit.MpiTest;
import io.verbena.system.harness.EveryTransport;
import io.verbena.system.harness.Transports;
import java.util.Arrays;
import java.util.List;
import java.util.TreeSet;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import mpi.Intercomm;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Request;
import mpi.tool.ControlVariable;
import mpi.tool.PerformanceVariable;
import mpi.tool.Tool;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Five ranks on hosts of uneven size, over shared memory and TCP, with messages on both sides of the eager limits. */
@MpiTest(
        ranks = 5,
        launches = EveryTransport.class,
        mca = {"coll_tuned_use_dynamic_rules=1"})
@Transports("mixed")
class UnevenHostsTest {
    private static final int[] COUNTS = {0, 3, 20_011};

    private static int[] ints(int length, IntUnaryOperator values) {
        int[] ints = new int[length];
        Arrays.setAll(ints, values);
        return ints;
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "allgather",
                "allgatherv",
                "allreduce",
                "alltoall",
                "alltoallv",
                "barrier",
                "bcast",
                "exscan",
                "gather",
                "reduce",
                "reduce_scatter",
                "reduce_scatter_block",
                "scan",
                "scatter"
            })
    void everyAlgorithmGivesTheSerialAnswer(String collective) throws MPIException {
        ControlVariable algorithm = Tool.controlVariable("coll_tuned_" + collective + "_algorithm");
        Tool.controlVariable(algorithm.name() + "_segmentsize").write("24k");
        for (String name : new TreeSet<>(algorithm.enumerators().keySet())) {
            algorithm.write(name);
            try (Intracomm comm = MPI.COMM_WORLD.dup()) {
                for (int count : COUNTS) {
                    check(collective + " " + name, comm, collective, count);
                }
            }
        }
        algorithm.write(0);
    }

    private static void check(String label, Intracomm comm, String collective, int count) throws MPIException {
        int rank = comm.getRank();
        int size = comm.getSize();
        int root = count % size;
        int[] in = ints(size * count, i -> 8 * i + rank);
        int[] out = new int[in.length];
        int[] counts = ints(size, _ -> count);
        int[] starts = ints(size, i -> i * count);
        switch (collective) {
            case "allgather" -> comm.allGather(in, count, INT, out, count, INT);
            case "allgatherv" -> comm.allGatherv(in, count, INT, out, counts, starts, INT);
            case "allreduce" -> comm.allReduce(in, out, in.length, INT, SUM);
            case "alltoall" -> comm.allToAll(in, count, INT, out, count, INT);
            case "alltoallv" -> comm.allToAllv(in, counts, starts, INT, out, counts, starts, INT);
            case "bcast" -> comm.bcast(rank == root ? in : out, in.length, INT, root);
            case "exscan" -> comm.exScan(in, out, in.length, INT, SUM);
            case "gather" -> comm.gather(in, count, INT, out, count, INT, root);
            case "reduce" -> comm.reduce(in, out, in.length, INT, SUM, root);
            case "reduce_scatter" -> comm.reduceScatter(in, out, counts, INT, SUM);
            case "reduce_scatter_block" -> comm.reduceScatterBlock(in, out, count, INT, SUM);
            case "scan" -> comm.scan(in, out, in.length, INT, SUM);
            case "scatter" -> comm.scatter(in, count, INT, out, count, INT, root);
            default -> comm.barrier();
        }
        IntUnaryOperator expected = switch (collective) {
            case "allgather", "allgatherv" -> i -> 8 * (i % count) + i / count;
            case "allreduce" -> i -> sum(size, i);
            case "alltoall", "alltoallv" -> i -> 8 * (rank * count + i % count) + i / count;
            case "bcast" -> i -> rank == root ? 0 : 8 * i + root;
            case "exscan" -> i -> sum(rank, i);
            case "gather" -> i -> rank == root ? 8 * (i % count) + i / count : 0;
            case "reduce" -> i -> rank == root ? sum(size, i) : 0;
            case "reduce_scatter", "reduce_scatter_block" -> i -> i < count ? sum(size, rank * count + i) : 0;
            case "scan" -> i -> sum(rank + 1, i);
            case "scatter" -> i -> i < count ? 8 * (rank * count + i) + root : 0;
            default -> _ -> 0;
        };
        assertThat(Arrays.mismatch(out, ints(out.length, expected)))
                .as("%s, count %d", label, count)
                .isNegative();
    }

    /** Element {@code i} of the sum over the first ranks. */
    private static int sum(int ranks, int i) {
        return 8 * i * ranks + ranks * (ranks - 1) / 2;
    }

    @Test
    void theHierarchyFollowsAnyOrderOfRanks() throws MPIException {
        int rank = MPI.COMM_WORLD.getRank();
        for (int stride = 1; stride <= 3; stride++) {
            try (Intracomm comm = MPI.COMM_WORLD.split(0, rank * stride % 5)) {
                for (int count : new int[] {40_001, 4, 1}) {
                    for (String collective : List.of("allreduce", "bcast", "reduce", "allgather", "barrier")) {
                        check(collective, comm, collective, count);
                    }
                }
            }
        }
    }

    @Test
    void onlyTheLeadersOfHostsUseTheNetwork() throws MPIException {
        double[] data = new double[1 << 17];
        MPI.COMM_WORLD.allReduce(data, data.length, MPI.DOUBLE, SUM);
        PerformanceVariable sent = Tool.performanceVariable("btl_tcp_bytes_sent");
        long before = sent.read();
        MPI.COMM_WORLD.allReduce(data, data.length, MPI.DOUBLE, SUM);
        long bytes = sent.read() - before;
        int rank = MPI.COMM_WORLD.getRank();
        long least = rank == 0 || rank == 2 ? 1 << 20 : 0;
        assertThat(bytes).isBetween(least, least + least / 10 + 1024);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 4})
    void groupsOfAnySizesExchangeUnevenBlocks(int border) throws MPIException {
        Intracomm world = MPI.COMM_WORLD;
        boolean lower = world.getRank() < border;
        try (Intracomm side = world.split(lower ? 0 : 1, 0);
                Intercomm inter = world.createIntercomm(side, 0, lower ? border : 0, 3)) {
            int rank = inter.getRank();
            int remote = inter.getRemoteSize();
            int unit = 9001;
            // Rank r has r units, so the first block is empty.
            int[] counts = ints(remote, from -> from * unit);
            int[] starts = ints(remote, from -> from * (from - 1) / 2 * unit);
            int[] own = ints(rank * unit, _ -> rank);
            int[] theirs = IntStream.range(0, remote)
                    .flatMap(from -> IntStream.range(0, from * unit).map(_ -> from))
                    .toArray();
            int root = !lower ? border - 1 : rank == border - 1 ? MPI.ROOT : MPI.PROC_NULL;

            int[] all = new int[theirs.length];
            int[] gathered = new int[theirs.length];
            int[] scattered = new int[own.length];
            int[] exchanged = new int[remote * own.length];
            int[] sums = new int[12];
            Request.waitAll(new Request[] {
                inter.iAllGatherv(own, own.length, INT, all, counts, starts, INT),
                inter.iGatherv(own, own.length, INT, gathered, counts, starts, INT, root),
                inter.iScatterv(theirs, counts, starts, INT, scattered, own.length, INT, root),
                inter.iAllToAllv(
                        theirs,
                        counts,
                        starts,
                        INT,
                        exchanged,
                        ints(remote, _ -> own.length),
                        ints(remote, i -> i * own.length),
                        INT),
                inter.iReduceScatter(
                        ints(12, i -> 8 * i + rank),
                        sums,
                        ints(inter.getSize(), _ -> 12 / side(lower, border)),
                        INT,
                        SUM),
                inter.iBarrier()
            });

            assertThat(all).isEqualTo(theirs);
            assertThat(gathered).isEqualTo(root == MPI.ROOT ? theirs : new int[theirs.length]);
            assertThat(scattered).isEqualTo(lower ? new int[own.length] : own);
            assertThat(exchanged).isEqualTo(ints(exchanged.length, _ -> rank));
            int share = 12 / side(lower, border);
            assertThat(sums).isEqualTo(ints(12, i -> i < share ? sum(remote, rank * share + i) : 0));
        }
    }

    private static int side(boolean lower, int border) {
        return lower ? border : 5 - border;
    }
}
