package io.verbena.bench;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;

/** Every table that {@code bench/run} can print, with the project's targets. */
final class Suites {
    static final String CLUSTER = "cluster";

    private static final long KIB = 1 << 10;
    private static final long MIB = 1 << 20;

    static final Contestant VADER = Contestant.openMpi("vader", "--mca pml ob1 --mca btl self,vader");
    static final String OPEN_MPI_UCX =
            "--mca pml ucx --mca pml_ucx_tls any --mca pml_ucx_devices any -x UCX_NET_DEVICES=lo";
    private static final Contestant UCX = Contestant.openMpi("UCX", OPEN_MPI_UCX);
    private static final List<Contestant> ONE_HOST_PEERS = List.of(VADER, UCX, Contestant.mpich());
    private static final List<Contestant> DEFAULTS = Contestant.verbena("");

    static final Suite SWEEP = new Suite(
            "sweep",
            "Ping-pong by size",
            2,
            Workload.KERNELS,
            DEFAULTS,
            ONE_HOST_PEERS,
            LongStream.concat(
                            LongStream.of(0, 8, 32), LongStream.iterate(64, size -> size <= 64 * MIB, size -> size * 2))
                    .mapToObj(size -> pingPong(size, 1.25, 1.25))
                    .toList());

    static final List<Suite> ALL = List.of(
            oneHost(),
            tcp(),
            ucx(),
            SWEEP,
            matching(),
            data(),
            crowded(),
            heat(),
            sort(),
            CollectiveSuites.collectives(),
            CollectiveSuites.persistent(),
            CollectiveSuites.reductions());

    private Suites() {}

    /** Verbena alone, between two ranks wherever a site puts them. */
    static Suite cluster(String mpirunOptions) {
        return new Suite(
                CLUSTER,
                "Two ranks, " + mpirunOptions,
                2,
                Workload.KERNELS,
                Contestant.verbena(mpirunOptions),
                List.of(),
                List.of(
                        pingPong(8, 0, 0),
                        pingPong(16 * KIB, 0, 0),
                        pingPong(MIB, 0, 0),
                        stream(0),
                        allreduce(8, 0, 0),
                        allreduce(MIB, 0, 0)));
    }

    private static Suite oneHost() {
        return new Suite(
                "sm",
                "One host, default settings",
                2,
                Workload.KERNELS,
                DEFAULTS,
                ONE_HOST_PEERS,
                List.of(
                        pingPong(8, 1, 1),
                        pingPong(16 * KIB, 1, 0),
                        pingPong(MIB, 0.6, 0.6),
                        pingPong(4 * MIB, 0, 0),
                        // Longest first: the JIT compiler does not vectorise loops that it has seen run only once.
                        touched(MIB),
                        touched(16 * KIB),
                        touched(8),
                        stream(0.8),
                        allreduce(8, 0.8, 0),
                        allreduce(MIB, 0.6, 0.6)));
    }

    private static Suite tcp() {
        String flags = "--mca pml ob1 --mca btl self,tcp";
        return new Suite(
                "tcp",
                "TCP on loopback",
                2,
                Workload.KERNELS,
                Contestant.verbena(flags),
                List.of(Contestant.openMpi("TCP", flags + " --mca btl_tcp_if_include lo")),
                List.of(pingPong(8, 0.95, 0), stream(0.33), pingPong(MIB, 1, 1.25), allreduce(MIB, 0, 1)));
    }

    private static Suite ucx() {
        return new Suite(
                "ucx",
                "UCX on shared memory",
                2,
                Workload.KERNELS,
                Contestant.verbena("--mca pml ucx -x UCX_NET_DEVICES=lo"),
                List.of(UCX),
                List.of(pingPong(8, 1.5, 0), stream(0), pingPong(MIB, 1.1, 0)));
    }

    private static Suite matching() {
        List<Row> rows = new ArrayList<>();
        for (String queue : List.of("posted", "unexpected")) {
            for (int depth : new int[] {10, 10_000}) {
                rows.add(new Row(queue + ":" + depth, "ping-pong 8 B behind " + depth + " " + queue, 0, 0));
            }
        }
        return new Suite(
                "matching", "Matching behind long queues", 2, Workload.KERNELS, DEFAULTS, ONE_HOST_PEERS, rows);
    }

    private static Suite data() {
        return new Suite(
                "data",
                "Datatypes, windows and files",
                2,
                Workload.KERNELS,
                DEFAULTS,
                List.of(
                        VADER,
                        Contestant.openMpi(
                                "osc sm, ROMIO", "--mca pml ob1 --mca btl self,vader --mca osc sm --mca io romio321")),
                List.of(
                        Row.sized("vector", "ping-pong of every second double,", 8 * KIB, 1.25, 1.25),
                        Row.sized("vector", "ping-pong of every second double,", MIB, 1.25, 1.25),
                        Row.sized("put-flush", "put and flush, allocated window,", 8, 1.25, 1.25),
                        Row.sized("strided-write", "collective write of 4 MiB a rank, in pieces of", 64, 1.25, 1.25),
                        Row.sized(
                                "strided-write",
                                "collective write of 4 MiB a rank, in pieces of",
                                4 * KIB,
                                1.25,
                                1.25)));
    }

    private static Suite crowded() {
        return new Suite(
                "crowded",
                "Eight ranks on this host",
                8,
                Workload.KERNELS,
                DEFAULTS,
                List.of(Contestant.openMpi(
                        "yielding", "--mca pml ob1 --mca btl self,vader --mca mpi_yield_when_idle 1")),
                List.of(allreduce(8, 1, 1), allreduce(MIB, 1, 1)));
    }

    private static Suite heat() {
        return new Suite(
                "heat",
                "The Heat example, start-up aside",
                2,
                Workload.HEAT,
                List.of(Contestant.arrays("")),
                ONE_HOST_PEERS,
                List.of(new Row("heat:1024:20000", "1,024 by 1,024 cells, 20,000 steps", 0, 1.1)));
    }

    private static Suite sort() {
        return new Suite(
                "sort",
                "Sample sort",
                2,
                Workload.KERNELS,
                List.of(Contestant.arrays("")),
                ONE_HOST_PEERS,
                List.of(new Row("sort:1000000", "a million keys a rank", 0, 1.1)));
    }

    private static Row pingPong(long bytes, double direct, double arrays) {
        return Row.sized("pingpong", "ping-pong", bytes, direct, arrays);
    }

    private static Row touched(long bytes) {
        return Row.sized("pingpong-touched", "ping-pong, written and read,", bytes, 1, 1);
    }

    private static Row stream(double direct) {
        return Row.sized("stream", "stream, 64 in flight,", 8, direct, 0);
    }

    private static Row allreduce(long bytes, double direct, double arrays) {
        return Row.sized("allreduce", "allreduce of doubles,", bytes, direct, arrays);
    }
}
