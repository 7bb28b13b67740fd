package io.verbena.runtime.topo.reorder;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.IntUnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReorderingTest {
    private record Edge(int from, int to, int weight) {}

    @ParameterizedTest
    @CsvSource({
        // grid, periodic, and the ideal block of a host
        "4, 2, 2, false, 2, 2, 1",
        "4, 4, 4, false, 2, 2, 2",
        "4, 4, 4, true, 4, 4, 1",
        "6, 6, 6, false, 2, 2, 2",
        "6, 6, 6, true, 3, 3, 3",
        "8, 8, 8, true, 4, 2, 2",
        "12, 12, 12, false, 4, 4, 4",
        "12, 12, 12, true, 4, 3, 2",
        "16, 16, 16, false, 4, 4, 2",
        "16, 16, 16, true, 4, 4, 4",
        "16, 16, 16, false, 16, 8, 8",
        "32, 16, 8, false, 4, 2, 2"
    })
    void aShuffledStencilComesNearTheIdealBlocks(int x, int y, int z, boolean periodic, int bx, int by, int bz) {
        int size = x * y * z;
        List<Edge> grid = stencil(new int[] {x, y, z}, periodic);
        int[] blocks = numbers(size, node -> (node / (y * z) / bx * y + node / z % y / by) * z + node % z / bz);
        int[] hosts = numbers(size, rank -> rank / (bx * by * bz));
        for (int seed = 0; seed < 2; seed++) {
            List<Integer> names = IntStream.range(0, size).boxed().collect(Collectors.toList());
            Collections.shuffle(names, new Random(seed));
            List<Edge> shuffled = grid.stream()
                    .map(edge -> new Edge(names.get(edge.from()), names.get(edge.to()), 1))
                    .toList();

            int[] newRanks = Reordering.ofGraph(traffic(size, shuffled), new Machine(hosts, new int[size]));

            assertThat(cut(shuffled, byNode(hosts, newRanks))).isLessThanOrEqualTo(cut(grid, blocks) * 12 / 10);
        }
    }

    @Test
    void anyGraphOnAnyMachineGetsARepeatablePermutationThatIsNeverWorse() {
        Random random = new Random(1);
        int improved = 0;
        for (int round = 0; round < 400; round++) {
            int size = 1 + random.nextInt(60);
            int hostCount = 1 + random.nextInt(6);
            boolean even = random.nextBoolean();
            int[] hosts = numbers(size, rank -> even ? rank % hostCount : random.nextInt(hostCount));
            int[] sockets = numbers(size, rank -> even ? rank / hostCount % 2 : random.nextInt(3) - 1);
            int[] allSockets = numbers(size, rank -> hosts[rank] * 4 + sockets[rank]);
            int heaviest = random.nextBoolean() ? 3 : Integer.MAX_VALUE;
            List<Edge> edges = Stream.generate(
                            () -> new Edge(random.nextInt(size), random.nextInt(size), random.nextInt(heaviest)))
                    .limit(random.nextInt(4 * size))
                    .toList();

            int[] newRanks = Reordering.ofGraph(traffic(size, edges), new Machine(hosts, sockets));

            assertThat(newRanks).containsExactlyInAnyOrder(numbers(size, rank -> rank));
            assertThat(Reordering.ofGraph(traffic(size, edges), new Machine(hosts, sockets)))
                    .isEqualTo(newRanks);
            long offHost = cut(edges, byNode(hosts, newRanks));
            assertThat(offHost).isLessThanOrEqualTo(cut(edges, hosts));
            assertThat(offHost + cut(edges, byNode(allSockets, newRanks)))
                    .isLessThanOrEqualTo(cut(edges, hosts) + cut(edges, allSockets));
            improved += offHost < cut(edges, hosts) ? 1 : 0;
        }
        assertThat(improved).isGreaterThan(250);
    }

    @Test
    void theHeaviestEdgesShareASocketAndTheNextAHost() {
        List<Edge> edges = new ArrayList<>();
        for (int node = 0; node < 8; node++) {
            edges.add(new Edge(node, node ^ 4, 1000));
            edges.add(new Edge(node, node ^ 2, 100));
            edges.add(new Edge(node, node ^ 1, 1));
        }
        int[] hosts = numbers(8, rank -> rank / 4);
        int[] sockets = numbers(8, rank -> rank / 2);

        int[] newRanks = Reordering.ofGraph(traffic(8, edges), new Machine(hosts, sockets));

        assertThat(cut(edges, byNode(hosts, newRanks))).isEqualTo(8);
        assertThat(cut(edges, byNode(sockets, newRanks))).isEqualTo(808);
    }

    @Test
    void anOrderThatCannotBeBetteredIsKept() {
        int[] ranks = numbers(12, rank -> rank);
        Machine machine = new Machine(numbers(12, rank -> rank / 4), new int[12]);
        assertThat(Reordering.ofGraph(traffic(12, stencil(new int[] {12}, true)), machine))
                .isEqualTo(ranks);
        assertThat(Reordering.ofGraph(traffic(12, List.of()), machine)).isEqualTo(ranks);
        assertThat(Reordering.ofGrid(new int[] {6, 2}, new boolean[2], machine)).isEqualTo(ranks);
        assertThat(Reordering.ofGrid(new int[0], new boolean[0], new Machine(new int[1], new int[1])))
                .containsExactly(0);
    }

    @Test
    void hostsTakeBlocksOfAGridAndSocketsBlocksOfThose() {
        int[] dims = {8, 8, 8};
        int[] hosts = numbers(512, rank -> rank % 8);
        int[] sockets = numbers(512, rank -> rank % 64);

        int[] newRanks = Reordering.ofGrid(dims, new boolean[3], new Machine(hosts, sockets));

        assertThat(cut(stencil(dims, false), byNode(hosts, newRanks))).isEqualTo(3 * 64);
        assertThat(cut(stencil(dims, false), byNode(sockets, newRanks))).isEqualTo(9 * 64);
    }

    @Test
    void unequalHostsTakeConnectedPiecesOfAGrid() {
        int[] dims = {4, 6};
        int[] hosts = numbers(24, rank -> rank % 3 == 0 ? 1 : 0);

        int[] newRanks = Reordering.ofGrid(dims, new boolean[2], new Machine(hosts, new int[24]));

        assertThat(cut(stencil(dims, false), byNode(hosts, newRanks))).isEqualTo(4);
    }

    private static List<Edge> stencil(int[] dims, boolean periodic) {
        int size = Arrays.stream(dims).reduce(1, (a, b) -> a * b);
        List<Edge> edges = new ArrayList<>();
        int stride = size;
        for (int dim : dims) {
            stride /= dim;
            for (int node = 0; node < size; node++) {
                int at = node / stride % dim;
                if (periodic || at + 1 < dim) {
                    edges.add(new Edge(node, node + ((at + 1) % dim - at) * stride, 1));
                }
            }
        }
        return edges;
    }

    private static Traffic traffic(int size, List<Edge> edges) {
        Traffic.Builder builder = new Traffic.Builder(size);
        edges.forEach(edge -> builder.add(edge.from(), edge.to(), edge.weight()));
        return builder.build();
    }

    private static int[] byNode(int[] byOldRank, int[] newRanks) {
        int[] values = new int[newRanks.length];
        for (int rank = 0; rank < newRanks.length; rank++) {
            values[newRanks[rank]] = byOldRank[rank];
        }
        return values;
    }

    private static long cut(List<Edge> edges, int[] places) {
        return edges.stream()
                .filter(edge -> places[edge.from()] != places[edge.to()])
                .mapToLong(Edge::weight)
                .sum();
    }

    private static int[] numbers(int size, IntUnaryOperator function) {
        return IntStream.range(0, size).map(function).toArray();
    }
}
