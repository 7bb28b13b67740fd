package io.verbena.bench;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;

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
            LongStream.of(
                            0, 64, 512, 4 * KIB, 16 * KIB, 32 * KIB, 64 * KIB, 128 * KIB, 256 * KIB, 512 * KIB, MIB,
                            4 * MIB, 16 * MIB, 64 * MIB)
                    .mapToObj(size -> pingPong(size, size == MIB ? 0.6 : 1.1))
                    .toList());

    /** The suites that hold the project's targets against C. */
    static final List<Suite> TARGETS = List.of(
            oneHost(),
            SWEEP,
            tcp(),
            ucx(),
            ReductionSuite.suite(),
            CollectiveSuites.acrossHosts("two-hosts", "Two hosts of one rank", 2, 1),
            CollectiveSuites.acrossHosts("four-hosts", "Four hosts of four ranks", 4, 4),
            programs());

    static final List<Suite> ALL = Stream.concat(
                    TARGETS.stream(),
                    Stream.of(
                            matching(),
                            data(),
                            crowded(),
                            heat(),
                            sort(),
                            CollectiveSuites.collectives(),
                            CollectiveSuites.persistent()))
            .toList();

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
                        pingPong(8, 0),
                        pingPong(16 * KIB, 0),
                        pingPong(MIB, 0),
                        stream(0),
                        allreduce(8, 0),
                        allreduce(MIB, 0)));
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
                        pingPong(8, 1),
                        touched(8, 1),
                        touched(MIB, 0),
                        stream(0.8),
                        Row.sized("put-flush", "put and flush,", 8, 1),
                        allreduce(8, 0),
                        allreduce(MIB, 0)));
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
                List.of(pingPong(8, 0.95), stream(0), allreduce(MIB, 1)));
    }

    private static Suite ucx() {
        return new Suite(
                "ucx",
                "UCX on shared memory",
                2,
                Workload.KERNELS,
                Contestant.verbena("--mca pml ucx -x UCX_NET_DEVICES=lo"),
                List.of(UCX),
                List.of(pingPong(8, 1.25), stream(1.5)));
    }

    private static Suite matching() {
        List<Row> rows = new ArrayList<>();
        for (String queue : List.of("posted", "unexpected")) {
            for (int depth : new int[] {10, 10_000}) {
                rows.add(new Row(queue + ":" + depth, "ping-pong 8 B behind " + depth + " " + queue, 0));
            }
        }
        return new Suite(
                "matching", "Matching behind long queues", 2, Workload.KERNELS, DEFAULTS, ONE_HOST_PEERS, rows);
    }

    private static Suite data() {
        return new Suite(
                "data",
                "Datatypes and files",
                2,
                Workload.KERNELS,
                DEFAULTS,
                List.of(
                        VADER,
                        Contestant.openMpi(
                                "osc sm, ROMIO", "--mca pml ob1 --mca btl self,vader --mca osc sm --mca io romio321")),
                List.of(
                        Row.sized("vector", "ping-pong of every second double,", 8 * KIB, 1.25),
                        Row.sized("vector", "ping-pong of every second double,", MIB, 1.25),
                        Row.sized("strided-write", "collective write of 4 MiB a rank, in pieces of", 64, 1.25),
                        Row.sized("strided-write", "collective write of 4 MiB a rank, in pieces of", 4 * KIB, 1.25)));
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
                List.of(allreduce(8, 1), allreduce(MIB, 1)));
    }

    private static Suite programs() {
        return wholeJobs("programs", Program.values());
    }

    private static Suite heat() {
        return wholeJobs("heat", Program.HEAT);
    }

    private static Suite wholeJobs(String name, Program... programs) {
        return new Suite(
                name,
                "Whole jobs of two ranks",
                2,
                Workload.PROGRAMS,
                List.of(Contestant.arrays("")),
                List.of(VADER, Contestant.mpich()),
                Stream.of(programs).map(Program::row).toList());
    }

    private static Suite sort() {
        return new Suite(
                "sort",
                "Sample sort",
                2,
                Workload.KERNELS,
                List.of(Contestant.arrays("")),
                ONE_HOST_PEERS,
                List.of(new Row("sort:1000000", "a million keys a rank", 1.1)));
    }

    private static Row pingPong(long bytes, double target) {
        return Row.sized("pingpong", "ping-pong", bytes, target);
    }

    private static Row touched(long bytes, double target) {
        return Row.sized("pingpong-touched", "ping-pong, written and read,", bytes, target);
    }

    private static Row stream(double target) {
        return Row.sized("stream", "stream, 64 in flight,", 8, target);
    }

    private static Row allreduce(long bytes, double target) {
        return Row.sized("allreduce", "allreduce of doubles,", bytes, target);
    }
}
