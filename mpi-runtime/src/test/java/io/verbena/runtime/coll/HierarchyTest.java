package io.verbena.runtime.coll;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.verbena.mca.VerbenaException;
import io.verbena.platform.topology.Affinity;
import io.verbena.runtime.buffer.Access;
import io.verbena.runtime.coll.ml.MlComponent;
import io.verbena.runtime.datatype.TypeMap;
import io.verbena.runtime.error.ErrorClass;
import io.verbena.runtime.error.MpiError;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The hierarchical collectives, on posed hosts with real shared memory. */
class HierarchyTest {
    private static final List<Collective> KINDS = List.of(
            Collective.BARRIER, Collective.BCAST, Collective.REDUCE, Collective.ALLREDUCE, Collective.ALLGATHER);
    private static final String UNEVEN_BY_SLOT = "a,a,a,a,b,b,c,d,d";
    private static final String UNEVEN_BY_NODE = "a,b,c,a,b,a,b,a,a";

    /** Sizes so small that a few elements take many rounds, segments and batches. */
    private static String[] tiny(String... more) {
        Stream<String> sizes = Stream.of(
                "coll_ml_priority",
                "90",
                "coll_ml_segment_size",
                "2k",
                "coll_ml_batch_segments",
                "3",
                "bcol_ptpcoll_small_message",
                "100",
                "bcol_ptpcoll_small_group",
                "4",
                "bcol_basesmuma_slot_size",
                "1k",
                "bcol_basesmuma_small_message",
                "256");
        return Stream.concat(sizes, Stream.of(more)).toArray(String[]::new);
    }

    private static List<Scenario> mixture(int size) {
        List<Scenario> all = new ArrayList<>();
        for (Collective kind : KINDS) {
            all.addAll(Scenario.all(kind, size, 0, 1, 7));
            all.addAll(Scenario.all(kind, size, kind == Collective.ALLGATHER ? 90 : 300));
        }
        Collections.shuffle(all, new Random(size));
        return all;
    }

    @ParameterizedTest
    @ValueSource(strings = {"a", "a,b", UNEVEN_BY_SLOT, UNEVEN_BY_NODE, "a,b,c,d,e,f,g,h,i"})
    void givesTheSerialAnswer(String hosts) {
        for (int size = 1; size <= 9; size++) {
            try (Simulation job = new Simulation(size, tiny("mpi_posed_hosts", hosts))) {
                job.run(mixture(size));
                AlgorithmsTest.assertSameBits(job, 3);
                AlgorithmsTest.assertSameBits(job, 900);
            }
        }
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '=',
            value = {
                "bcol=^basesmuma",
                "sbgp=^basesmsocket,basesmuma",
                "sbgp_base_subgroups_string=BaseSmUma",
                "bcol_base_string=basesmuma,basesmuma,ptpcoll",
                "bcol_base_string=ptpcoll,ptpcoll,iboffload,ugni",
                "coll_ml_bcast_subgroups_string=p2p",
                "btl_sm_backing_directory=/nonexistent"
            })
    void worksWithOtherLevels(String name, String value) {
        try (Simulation job = new Simulation(7, tiny("mpi_posed_hosts", UNEVEN_BY_NODE, name, value))) {
            job.run(mixture(7));
        }
    }

    @Test
    void mixesWithOtherComponentsByDefault() {
        try (Simulation job = new Simulation(6, "mpi_posed_hosts", UNEVEN_BY_NODE)) {
            job.run(AlgorithmsTest.mixture(6, 0, 3));
        }
    }

    @Test
    void climbsSocketsHostsAndSubnets(@TempDir Path machines) throws IOException {
        String hosts = "a,b,c,d,a,b,a,e,a";
        int[] sockets = {0, 0, 0, 0, 1, 0, 0, 0, 1};
        int[] subnets = {1, 2, 1, 2, 1, 2, 1, 0, 1};
        for (int rank = 0; rank < 9; rank++) {
            poseAs(machines.resolve("" + rank), sockets[rank], subnets[rank]);
        }
        try (Simulation job = new Simulation(
                9,
                rank -> tiny(
                        "mpi_posed_hosts",
                        hosts,
                        "hwloc_base_sysfs_root",
                        machines.resolve("" + rank).toString()))) {
            job.run(mixture(9));
            Arrays.stream(job.network.traffic).forEach(row -> Arrays.fill(row, 0));
            job.run(List.of(Scenario.of(Collective.ALLREDUCE, 9, 500), Scenario.of(Collective.ALLGATHER, 9, 50)));

            assertThat(job.traffic((from, _) -> from >= 4 && from != 7))
                    .as("ranks that lead no host")
                    .isZero();
            assertThat(job.traffic((from, to) -> from == 2 && to != 0))
                    .as("a host that leads no subnet")
                    .isZero();
            assertThat(job.traffic((from, to) -> from == 3 && to == 1)).isPositive();
        }
    }

    private static void poseAs(Path sysfs, int socket, int subnet) throws IOException {
        Affinity real = Affinity.current(Simulation.settings());
        Path cpu = Files.createDirectories(
                sysfs.resolve("devices/system/cpu/cpu" + real.cpus().first() + "/topology"));
        Files.writeString(cpu.resolve("core_siblings_list"), real.cpus() + "\n");
        Files.writeString(cpu.resolve("physical_package_id"), socket + "\n");
        Path port = sysfs.resolve("class/infiniband/mlx5_0/ports/1");
        Files.createDirectories(port.resolve("gids"));
        Files.writeString(port.resolve("link_layer"), "InfiniBand\n");
        Files.writeString(port.resolve("state"), subnet == 0 ? "1: DOWN\n" : "4: ACTIVE\n");
        Files.writeString(port.resolve("gids/0"), "fe80:0000:0000:000" + subnet + ":0002:c903:0001:0001\n");
    }

    @Test
    void sendsUnderAThirdOfTheFlatBytesBetweenHosts() {
        assertThat(3 * bytesBetweenHosts("")).isPositive().isLessThan(bytesBetweenHosts("^ml"));
    }

    private static long bytesBetweenHosts(String components) {
        try (Simulation job = new Simulation(16, "mpi_posed_hosts", "a,b,c,d", "coll", components)) {
            job.run(List.of(Scenario.of(Collective.ALLREDUCE, 16, 4000)));
            return job.traffic((from, to) -> from % 4 != to % 4);
        }
    }

    @Test
    void communicatorsPastTheMemoryLimitUseMessagesUntilOneIsFreed() {
        try (Simulation job = new Simulation(3, "bcol_basesmuma_max_memory", "1")) {
            List<Collectives> first = job.duplicate();
            assertThat(messageBytes(job, first)).isZero();
            assertThat(messageBytes(job, job.duplicate())).isPositive();
            first.forEach(Collectives::close);
            assertThat(messageBytes(job, job.duplicate())).isZero();
        }
    }

    @ParameterizedTest
    @CsvSource({
        "coll_ml_priority,0",
        "coll_ml_priority,20",
        "coll_tuned_allreduce_algorithm,ring",
        "coll_ml_allreduce_subgroups_string,p2p"
    })
    void givesWayWhenToldTo(String name, String value) {
        try (Simulation job = new Simulation(3, "coll_tuned_use_dynamic_rules", "1", name, value)) {
            assertThat(messageBytes(job, job.duplicate())).isPositive();
        }
    }

    /** What an allreduce sends through the PML, once the communicator is set up. */
    private static long messageBytes(Simulation job, List<Collectives> communicator) {
        job.run(communicator, List.of(Scenario.of(Collective.ALLREDUCE, job.size, 10)));
        long before = job.traffic((_, _) -> true);
        job.run(communicator, List.of(Scenario.of(Collective.ALLREDUCE, job.size, 10)));
        return job.traffic((_, _) -> true) - before;
    }

    @Test
    void unequalSmallCountsFailTheCallAndNothingElse() {
        try (Simulation job = new Simulation(2, "coll_ml_priority", "90")) {
            assertThatThrownBy(() -> broadcast(job, 8, 4))
                    .isInstanceOfSatisfying(
                            MpiError.class, e -> assertThat(e.errorClass()).isEqualTo(ErrorClass.TRUNCATE));
            job.run(Scenario.all(Collective.BCAST, 2, 5));
        }
    }

    @Test
    void unequalLargeCountsEndTheJobWithTheReason() {
        try (Simulation job = new Simulation(2, "coll_ml_priority", "90")) {
            assertThatThrownBy(() -> broadcast(job, 100_000, 4))
                    .isInstanceOf(Simulation.Aborted.class)
                    .hasMessageContaining("rank 1 passed 4 bytes to a collective, and another rank 100000");
        }
    }

    private static void broadcast(Simulation job, int... bytes) {
        List<Call> calls = new ArrayList<>();
        for (int rank = 0; rank < job.size; rank++) {
            Call call = job.world(rank).newCall(Collective.BCAST);
            call.receive().even(new byte[bytes[rank]], Access.WRITE, 1, bytes[rank], TypeMap.BYTE);
            calls.add(job.world(rank).start(call));
        }
        job.drive();
        calls.forEach(call -> call.run(call));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '=',
            value = {
                "sbgp_base_subgroups_string=basesmuma,rack=any of basesmsocket, basesmuma, ibnet, p2p",
                "sbgp_base_subgroups_string=p2p,p2p=names each once",
                "bcol_base_string=basesmuma=an entry for each level",
                "bcol_base_string=basesmuma,basesmuma,basesmuma=spans hosts",
                "coll_ml_reduce_bcol_string=basesmuma,basesmuma,fast=any of basesmuma, ptpcoll"
            })
    void refusesLevelsThatMakeNoSense(String name, String value, String message) {
        assertThatThrownBy(() -> new MlComponent().check(Simulation.settings(name, value)))
                .isInstanceOf(VerbenaException.class)
                .hasMessageContainingAll(name, message);
    }
}
