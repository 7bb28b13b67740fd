package io.verbena.runtime.coll;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.verbena.mca.Param;
import io.verbena.runtime.buffer.Access;
import io.verbena.runtime.coll.tuned.TunedComponent;
import io.verbena.runtime.datatype.TypeMap;
import io.verbena.runtime.datatype.TypeMaps;
import io.verbena.runtime.error.ErrorClass;
import io.verbena.runtime.error.MpiError;
import java.nio.LongBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.ObjIntConsumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Every algorithm over messages against the serial answer, at 1 to 9 ranks. */
class AlgorithmsTest {
    private static final List<Collective> KINDS = Arrays.stream(Collective.values())
            .filter(kind -> kind != Collective.ALLTOALLW && !kind.name().startsWith("NEIGHBOR"))
            .toList();

    /** Each value of each coll_tuned_*_algorithm. */
    static List<Arguments> algorithms() {
        List<Arguments> all = new ArrayList<>();
        for (Param<?> param : new TunedComponent().parameters()) {
            for (Collective kind : KINDS) {
                if (param.name().equals(nameOf(kind))) {
                    param.enumerators().keySet().forEach(algorithm -> all.add(Arguments.of(kind, algorithm)));
                }
            }
        }
        assertThat(all).hasSize(78);
        return all;
    }

    private static String nameOf(Collective kind) {
        return "coll_tuned_" + kind.label() + "_algorithm";
    }

    private static Simulation forcing(int size, Collective kind, String algorithm, int segment) {
        String name = nameOf(kind);
        return new Simulation(
                size,
                "coll",
                "tuned",
                "coll_tuned_use_dynamic_rules",
                "1",
                name,
                algorithm,
                name + "_segmentsize",
                "" + segment,
                name + "_tree_fanout",
                "3",
                name + "_chain_fanout",
                "" + (2 + size % 2));
    }

    @ParameterizedTest
    @MethodSource("algorithms")
    void givesTheSerialAnswer(Collective kind, String algorithm) {
        for (int size = 1; size <= 9; size++) {
            try (Simulation whole = forcing(size, kind, algorithm, 0);
                    Simulation segmented = forcing(size, kind, algorithm, 40)) {
                whole.run(Scenario.all(kind, size, 0, 1, 11));
                segmented.run(Scenario.all(kind, size, 23));
            }
        }
    }

    @Test
    void basicServesEveryCollective() {
        for (int size = 1; size <= 9; size++) {
            try (Simulation job = new Simulation(size, "coll", "basic")) {
                job.run(mixture(size, 0, 5));
            }
        }
    }

    @Test
    void defaultsHoldOnBothSidesOfEveryThreshold() {
        for (int size = 1; size <= 9; size++) {
            try (Simulation job = new Simulation(
                    size,
                    "coll",
                    "^ml",
                    "coll_tuned_small_block",
                    "24",
                    "coll_tuned_small_message",
                    "100",
                    "coll_tuned_large_message",
                    "400",
                    "coll_tuned_segment_size",
                    "100",
                    "coll_tuned_small_communicator",
                    "3")) {
                job.run(mixture(size, 1, 5, 20));
            }
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"GATHERV", "SCATTERV", "NEIGHBOR_ALLGATHER", "NEIGHBOR_ALLTOALL"})
    void aBlockThatIsEmptyAtOneEndLeavesNobodyWaiting(Collective kind) {
        try (Simulation job = new Simulation(2)) {
            passBlock(job, kind, 0, 1);
            assertThatThrownBy(() -> passBlock(job, kind, 1, 0))
                    .isInstanceOfSatisfying(
                            MpiError.class, e -> assertThat(e.errorClass()).isEqualTo(ErrorClass.TRUNCATE));
        }
    }

    /** Rank 0 sends some longs to rank 1, and nothing else moves. */
    private static void passBlock(Simulation job, Collective kind, int sent, int room) {
        runOnAll(job, kind, (call, rank) -> {
            call.setRoot(kind == Collective.GATHERV ? 1 : 0);
            call.setNeighbors(new Neighbors(new int[rank], rank == 0 ? new int[] {1} : new int[0], false));
            if (rank == 0) {
                int[] counts = kind == Collective.SCATTERV ? new int[] {0, sent} : new int[] {sent};
                call.send().consecutive(new long[sent], Access.READ, counts.length, counts, TypeMap.LONG);
            } else {
                call.receive().consecutive(new long[room], Access.WRITE, 2, new int[] {room, 0}, TypeMap.LONG);
            }
        });
    }

    @ParameterizedTest
    @EnumSource(names = {"REDUCE", "ALLREDUCE"})
    void sharesOutADatatypeThatHasNoData(Collective kind) {
        TypeMap empty = TypeMaps.contiguous(0, TypeMap.LONG);
        try (Simulation job = forcing(3, kind, "rabenseifner", 0)) {
            runOnAll(job, kind, (call, _) -> {
                call.schedule().setReduction(Arithmetic.SUM, empty);
                call.send().even(null, Access.READ, 1, 5, empty);
                call.receive().even(null, Access.WRITE, 1, 5, empty);
            });
        }
    }

    @Test
    void readsFromACopyIfBothBuffersAreViewsOfOneArray() {
        long[][] arrays = {{1, 2, 0}, {10, 20, 0}};
        try (Simulation job = new Simulation(2, "coll", "tuned")) {
            runOnAll(job, Collective.ALLREDUCE, (call, rank) -> {
                LongBuffer tail = LongBuffer.wrap(arrays[rank]).slice(1, 2);
                call.schedule().setReduction(Arithmetic.SUM, TypeMap.LONG);
                call.send().even(arrays[rank], Access.READ, 1, 2, TypeMap.LONG);
                call.receive().even(tail, Access.WRITE, 1, 2, TypeMap.LONG);
            });
        }
        assertThat(arrays).isDeepEqualTo(new long[][] {{1, 11, 22}, {10, 11, 22}});
    }

    /** Makes one call, which each rank describes, and throws what the first that fails does. */
    private static void runOnAll(Simulation job, Collective kind, ObjIntConsumer<Call> describe) {
        List<Call> calls = new ArrayList<>();
        for (int rank = 0; rank < job.size; rank++) {
            Call call = job.world(rank).newCall(kind);
            describe.accept(call, rank);
            calls.add(job.world(rank).start(call));
        }
        job.drive();
        assertThat(calls).as("calls that can never end").allMatch(Call::isDone);
        assertThat(job.network.isQuiet()).as("no message is left over").isTrue();
        calls.forEach(call -> call.run(call));
    }

    /** Far more calls than there are tags for, of all kinds, shuffled. */
    static List<Scenario> mixture(int size, int... counts) {
        List<Scenario> all = new ArrayList<>();
        KINDS.forEach(kind -> all.addAll(Scenario.all(kind, size, counts)));
        Collections.shuffle(all, new Random(size));
        return all;
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"basic_linear", "nonoverlapping", "recursive_doubling", "ring", "segmented_ring", "rabenseifner"
            })
    void allreduceGivesTheSameBitsEverywhereAndEveryTime(String algorithm) {
        for (int size = 2; size <= 9; size++) {
            try (Simulation job = forcing(size, Collective.ALLREDUCE, algorithm, 16)) {
                assertSameBits(job, 50);
            }
        }
    }

    static void assertSameBits(Simulation job, int count) {
        Set<List<Long>> results = new HashSet<>();
        for (int repeat = 0; repeat < 12; repeat++) {
            Map<Call, long[]> calls = new HashMap<>();
            for (int turn = 0; turn < job.size; turn++) {
                int rank = (turn + repeat) % job.size;
                long[] data = new Random(rank).longs(count).toArray();
                Call call = job.world(rank).newCall(Collective.ALLREDUCE);
                call.schedule().setReduction(Arithmetic.ROUNDING, TypeMap.LONG);
                call.receive().even(data, Access.WRITE, 1, count, TypeMap.LONG);
                call.sendFromBlock(0);
                calls.put(job.world(rank).start(call), data);
            }
            job.drive();
            assertThat(calls.keySet()).allMatch(Call::isDone);
            calls.values()
                    .forEach(data -> results.add(Arrays.stream(data).boxed().toList()));
        }
        assertThat(results).hasSize(1);
    }
}
