package io.verbena.system.values;

import static io.verbena.Reduction.AND;
import static io.verbena.Reduction.MAX;
import static io.verbena.Reduction.MIN;
import static io.verbena.Reduction.OR;
import static io.verbena.Reduction.PRODUCT;
import static io.verbena.Reduction.SUM;
import static io.verbena.Reduction.XOR;
import static io.verbena.system.values.Samples.assertFails;
import static io.verbena.system.values.Samples.assertSame;
import static io.verbena.system.values.Samples.doubles;
import static io.verbena.system.values.Samples.everyKind;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import io.verbena.Communicator;
import io.verbena.Slice;
import io.verbena.World;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import mpi.MPI;
import mpi.MPIException;
import org.junit.jupiter.api.Test;

interface ValueCollectiveChecks {
    /** On four ranks, and then on three and one. */
    private static void onEachSize(Consumer<Communicator> check) {
        World world = World.join();
        check.accept(world);
        try (Communicator part = world.split(world.rank() == 1 ? 1 : 0)) {
            check.accept(part);
        }
    }

    private static String digits(int from, int to) {
        return "0123".substring(from, to);
    }

    @Test
    default void everyKindOfValueMovesInEveryCollective() {
        onEachSize(ranks -> {
            int size = ranks.size();
            int rank = ranks.rank();
            List<List<Object>> all =
                    IntStream.range(0, size + size).mapToObj(Samples::everyKind).toList();
            for (int kind = 0; kind < everyKind(0).size(); kind++) {
                int index = kind;
                List<Object> each =
                        all.stream().map(values -> values.get(index)).toList();
                int root = kind % size;
                assertSame(ranks.broadcast(rank == root ? each.get(root) : null, root), each.get(root));
                assertSame(ranks.scatter(rank == root ? each.subList(0, size) : null, root), each.get(rank));
                List<Object> gathered = ranks.gather(each.get(rank), root);
                List<Object> shared = ranks.allGather(each.get(rank));
                List<Object> swapped = ranks.allToAll(each.subList(rank, rank + size));
                assertThat(gathered).hasSize(rank == root ? size : 0);
                for (int from = 0; from < size; from++) {
                    assertSame(rank == root ? gathered.get(from) : each.get(from), each.get(from));
                    assertSame(shared.get(from), each.get(from));
                    assertSame(swapped.get(from), each.get(from + rank));
                }
                assertSame(ranks.allReduce(each.get(rank), (_, right) -> right), each.get(size - 1));
            }
            assertThat(ranks.broadcast(rank - 7, size - 1)).isEqualTo(size - 8);
            assertThat(ranks.broadcast(rank - 7L, 0)).isEqualTo(-7);
            assertThat(ranks.broadcast(rank - 0.5f, 0)).isEqualTo(-0.5f);
            assertThat(ranks.broadcast(rank - 0.5, 0)).isEqualTo(-0.5);
        });
    }

    @Test
    default void unevenPartsAreDividedAndJoined() {
        onEachSize(ranks -> {
            for (int count : new int[] {0, 2, 11, 30_001}) {
                double[] whole = doubles(count, 1);
                int root = ranks.size() - 1;
                double[] part = ranks.partition(ranks.rank() == root ? whole : null, root);
                assertThat(part).hasSize(count / ranks.size() + (ranks.rank() < count % ranks.size() ? 1 : 0));
                assertThat(ranks.allConcatenate(part)).isEqualTo(whole);
                assertThat(ranks.concatenate(part, 0).orElse(null)).isEqualTo(ranks.rank() == 0 ? whole : null);
                assertThat(ranks.reduceScatter(whole, MAX)).isEqualTo(part);
                List<Double> list = Arrays.stream(whole).boxed().toList();
                assertThat(ranks.allConcatenate(ranks.partition(list, 0))).isEqualTo(list);
                MemorySegment segment = MemorySegment.ofArray(whole);
                assertSame(ranks.allConcatenate(ranks.partition(segment, 0)), segment);
                assertThat(ranks.<Object>partition(Slice.of(whole, 0, count), 0))
                        .isEqualTo(part);
            }
        });
    }

    @Test
    default void lambdasCombineCopiesInTheOrderOfTheRanks() {
        onEachSize(ranks -> {
            int rank = ranks.rank();
            String all = digits(0, ranks.size());
            assertThat(ranks.allReduce("" + rank, String::concat)).isEqualTo(all);
            for (int root = 0; root < ranks.size(); root++) {
                assertThat(ranks.reduce("" + rank, String::concat, root))
                        .isEqualTo(rank == root ? Optional.of(all) : Optional.empty());
            }
            assertThat(ranks.scan("" + rank, String::concat)).isEqualTo(digits(0, rank + 1));
            assertThat(ranks.exclusiveScan("" + rank, "", String::concat)).isEqualTo(digits(0, rank));
            assertThat(ranks.reduceScatter(
                            Arrays.asList("0123"
                                    .substring(rank, rank + 1)
                                    .repeat(ranks.size())
                                    .split("")),
                            String::concat))
                    .isEqualTo(all);
            assertThat(ranks.allReduce(rank + 0.5, Math::max)).isEqualTo(ranks.size() - 0.5);
            int[] own = {1};
            int[] sum = ranks.allReduce(own, (left, right) -> {
                left[0] += right[0];
                right[0] = -1;
                return left;
            });
            assertThat(sum).containsExactly(ranks.size()).isNotSameAs(own);
            assertThat(own).containsExactly(1);
            assertThat(ranks.allGather(own).get(rank)).isNotSameAs(own);
        });
    }

    @Test
    default void builtInReductionsTakeScalarsAndArrays() {
        World world = World.join();
        int rank = world.rank();
        assertThat(world.allReduce(rank + 1, PRODUCT)).isEqualTo(24);
        assertThat(world.allReduce(1L << 40 << rank, OR)).isEqualTo(15L << 40);
        assertThat(world.allReduce(rank - 1.5f, MIN)).isEqualTo(-1.5f);
        assertThat(world.allReduce(rank + 0.25, SUM)).isEqualTo(7.0);
        assertThat(world.allReduce(rank != 2, AND)).isFalse();
        assertThat(world.allReduce(new boolean[] {true, rank == 3}, XOR)).containsExactly(false, true);
        assertThat(world.reduce(rank, SUM, 2)).isEqualTo(rank == 2 ? Optional.of(6) : Optional.empty());
        assertThat(world.scan(new long[] {1, rank}, SUM)).containsExactly(rank + 1, rank * (rank + 1) / 2);
        assertThat(world.exclusiveScan(5L, SUM)).isEqualTo(5L * rank);
        assertThat(world.exclusiveScan(new short[] {7}, MIN)).containsExactly(rank == 0 ? Short.MAX_VALUE : 7);
        assertThat(world.exclusiveScan(new int[] {7}, MAX)).containsExactly(rank == 0 ? Integer.MIN_VALUE : 7);
        assertThat(world.exclusiveScan('a', MAX)).isEqualTo(rank == 0 ? '\0' : 'a');
        assertThat(world.exclusiveScan(2.0, MAX)).isEqualTo(rank == 0 ? Double.NEGATIVE_INFINITY : 2.0);
        assertThat(world.allReduce(new double[0], SUM)).isEmpty();
        assertThat(world.<Object>allReduce(Slice.of(new int[] {9, 1, 9}, 1, 2), SUM))
                .isEqualTo(new int[] {4});
        assertFails(() -> world.allReduce(1.0, XOR), MPI.ERR_OP, "XOR", "double");
        assertFails(() -> world.allReduce("text", SUM), MPI.ERR_TYPE, "java.lang.String", "lambda");
        assertFails(() -> world.allReduce(MemorySegment.ofArray(new int[1]), SUM), MPI.ERR_OP, "Slice.of");
        assertThat(world.allReduce(1, SUM)).isEqualTo(4);
    }

    @Test
    default void theFormsThatReuseArraysFillThem() {
        World world = World.join();
        int rank = world.rank();
        for (int bytes : Samples.SIZES) {
            for (Class<?> primitive : List.of(boolean.class, double.class)) {
                Object buffer = Samples.array(primitive, bytes, rank);
                world.broadcastInto(buffer, 3);
                assertThat(buffer).isEqualTo(Samples.array(primitive, bytes, 3));
            }
        }
        int[] all = new int[4];
        world.allGatherInto(new int[] {rank}, all);
        assertThat(all).containsExactly(0, 1, 2, 3);
        int[] swapped = new int[4];
        world.allToAllInto(all, swapped);
        assertThat(swapped).containsOnly(rank);
        world.scatterInto(rank == 1 ? new int[] {4, 5, 6, 7} : null, Slice.of(swapped, 2, 3), 1);
        world.gatherInto(Slice.of(swapped, 2, 3), rank == 2 ? all : null, 2);
        assertThat(all[3]).isEqualTo(rank == 2 ? 7 : 3);
        Slice typed = Slice.of(MemorySegment.ofArray(swapped), ValueLayout.JAVA_INT);
        world.allReduceInto(typed, typed, SUM);
        assertThat(swapped).containsExactly(6, 6, 22, 6);
        world.reduceInto(swapped, rank == 0 ? all : null, SUM, 0);
        world.reduceInto(swapped, swapped, SUM, 1);
        assertThat(rank == 0 ? all[2] : swapped[2]).isEqualTo(rank < 2 ? 88 : 22);
        assertFails(() -> world.allGatherInto(new int[2], all), MPI.ERR_COUNT, "8", "4");
        assertFails(() -> world.allReduceInto(all, new float[4], SUM), MPI.ERR_TYPE, "int[]", "float[]");
        assertFails(() -> world.allToAllInto(new int[5], new int[5]), MPI.ERR_COUNT, "allToAll");
    }

    @Test
    default void theFormsThatReuseArraysMakeNoGarbage() {
        World world = World.join();
        int other = world.rank() ^ 1;
        double[] out = new double[5000];
        double[] in = new double[out.length];
        double[] all = new double[32];
        Slice few = Slice.of(out, 1, 9);
        Slice room = Slice.of(in, 1, 9);
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        long least = Long.MAX_VALUE;
        // Pools grow, and the compilers resolve constants, in some batches but not in all.
        for (int batch = 0; batch < 30 && world.allReduce(least, MAX) > 0; batch++) {
            long before = threads.getCurrentThreadAllocatedBytes();
            for (int i = 0; i < 10; i++) {
                world.send(1.5, other);
                world.send(few, other);
                out[0] = world.receiveDouble(other) + (double) world.receiveInto(in, other);
                world.exchangeInto(out, other, in, other);
                out[1] = world.allReduce(1.0, SUM) + world.broadcast(i, 0);
                world.allReduceInto(few, room, SUM);
                world.broadcastInto(few, 1);
                world.allGatherInto(few, all);
                world.barrier();
            }
            least = Math.min(least, threads.getCurrentThreadAllocatedBytes() - before);
        }
        assertThat(least).isZero();
    }

    @Test
    default void aFailureReachesTheRanksThatNeededTheValueAndNoOtherCall() {
        World world = World.join();
        int rank = world.rank();
        Object value = rank == 2 ? Thread.currentThread() : "fine";
        String[] words = {"java.lang.Thread"};
        assertFails(() -> world.broadcast(value, 2), MPI.ERR_TYPE, words);
        assertFails(() -> world.allGather(value), MPI.ERR_TYPE, words);
        assertFails(() -> world.allReduce(value, (left, _) -> left), MPI.ERR_TYPE, words);
        assertFails(() -> world.allToAll(List.of(value, value, value, value)), MPI.ERR_TYPE, words);
        assertFails(() -> world.scatter(List.of("too few"), 1), MPI.ERR_COUNT, "4 values", "a list of 1");
        assertFails(
                () -> world.allReduce(rank, (left, right) -> left / (3 - right)), MPI.ERR_OP, "ArithmeticException");
        if (rank == 0 || rank == 2) {
            assertFails(() -> world.gather(value, 0), MPI.ERR_TYPE, words);
        } else {
            assertThat(world.gather(value, 0)).isEmpty();
        }
        assertThat(world.allGather(rank)).containsExactly(0, 1, 2, 3);
    }

    @Test
    default void aValueOfTheWrongClassInACollectiveNamesBothClassesAndRanks() {
        World world = World.join();
        int rank = world.rank();
        String expects = "rank " + rank + " expects ";
        for (int count : new int[] {10, 100_000}) {
            if (rank == 1) {
                world.broadcastInto(new long[count], 1);
            } else {
                assertFails(
                        () -> world.broadcastInto(new double[count], 1),
                        MPI.ERR_TYPE,
                        "rank 1 sent a long[]",
                        expects + "a double[]");
            }
        }
        if (rank == 0) {
            world.broadcast("text", 0);
            world.broadcast(1L, 0);
        } else {
            assertFails(
                    () -> world.broadcast(null, List.class, 0),
                    MPI.ERR_TYPE,
                    "rank 0 sent a java.lang.String",
                    expects + "a java.util.List");
            assertFails(() -> world.broadcast(1.0, 0), MPI.ERR_TYPE, "rank 0 sent a long", expects + "a double");
        }
        assertFails(
                () -> world.allConcatenate(rank == 0 ? new int[1] : new float[1]),
                MPI.ERR_TYPE,
                "an int[]",
                "a float[]",
                expects);
        Object mixed = rank == 3 ? "three" : rank;
        assertFails(
                () -> world.allReduce(mixed, (left, right) -> (Integer) left + (Integer) right),
                MPI.ERR_TYPE,
                "rank 3",
                "java.lang.String",
                "rank 2",
                "an int");
    }

    @Test
    default void aRankThatSkipsACallGivesNoDataToTheNext() {
        try (Communicator ranks = World.join().duplicate()) {
            if (ranks.rank() == 0) {
                assertFails(() -> ranks.gather("first", 0), MPI.ERR_OTHER, "number 1", "rank 1", "number 2");
                return;
            }
            if (ranks.rank() == 1) {
                assertFails(() -> ranks.gather("first", 7), MPI.ERR_ROOT, "7");
            }
            ranks.gather(ranks.rank() == 1 ? "second" : "first", 0);
        }
    }

    @Test
    default void neighboursOfAGridGetTheirOwnParts() throws MPIException {
        int[] sides = {2, 2};
        try (Communicator grid =
                Communicator.of(MPI.COMM_WORLD.createCart(sides, new boolean[] {true, false}, false))) {
            int rank = grid.rank();
            boolean left = rank % 2 == 0;
            assertThat(grid.neighborAllGather(rank))
                    .containsExactly(rank ^ 2, rank ^ 2, left ? null : rank - 1, left ? rank + 1 : null);
            assertThat(grid.neighborAllToAll(List.of("down", "up", "left", "right")))
                    .containsExactly("up", "down", left ? null : "right", left ? "left" : null);
        }
        assertFails(() -> World.join().neighborAllGather(1), MPI.ERR_TOPOLOGY, "topology");
    }

    @Test
    default void futuresOfCollectivesWaitForNobodyAndMixWithBlockingCalls() {
        List<CompletableFuture<?>> futures = new ArrayList<>();
        try (Communicator ranks = World.join().duplicate()) {
            int rank = ranks.rank();
            if (rank > 0) {
                ranks.receiveInt(rank - 1);
            }
            futures.add(ranks.allReduceAsync(rank, SUM));
            futures.add(ranks.broadcastAsync("from " + rank, 3));
            if (rank < 3) {
                assertThat(futures.getFirst()).isNotDone();
                ranks.send(0, rank + 1);
            }
            assertThat(ranks.allGather(rank)).containsExactly(0, 1, 2, 3);
            CompletableFuture<Void> first = ranks.barrierAsync();
            CompletableFuture<List<Integer>> second = ranks.allGatherAsync(-rank);
            futures.add(first.thenApply(_ -> second.join()));
            futures.add(ranks.allReduceAsync("" + rank, String::concat));
            futures.add(ranks.gatherAsync(rank, 0).thenApply(all -> all.size() == (rank == 0 ? 4 : 0)));
            futures.add(ranks.async(same -> same.scan(1, SUM) - rank));
        }
        assertThat(futures)
                .map(future -> (Object) future.join())
                .containsExactly(6, "from 3", List.of(0, -1, -2, -3), "0123", true, 1);
    }
}
