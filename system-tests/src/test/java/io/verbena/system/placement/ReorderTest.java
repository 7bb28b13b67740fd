package io.verbena.system.placement;

import static org.assertj.core.api.Assertions.assertThat;

import io.verbena.junit.MpiTest;
import io.verbena.system.harness.EveryTransport;
import io.verbena.system.harness.Transports;
import java.util.Arrays;
import java.util.List;
import mpi.CartComm;
import mpi.Comm;
import mpi.DistGraphNeighbors;
import mpi.GraphComm;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Ranks 0 and 1 share a host, as do 2 and 3. Each topology here would have its heavy edges between the hosts. */
@MpiTest(ranks = 4, launches = EveryTransport.class)
@Transports("mixed")
class ReorderTest {
    private final Intracomm world = MPI.COMM_WORLD;

    @Test
    void theNewRankPlaysTheNodeOfThatNumber() throws MPIException {
        int rank = world.getRank();
        int[] ends = {rank ^ 1, rank ^ 2};
        int[] weights = {1 + rank / 2, 1000};
        try (GraphComm graph = world.createDistGraphAdjacent(ends, weights, ends, weights, MPI.INFO_NULL, true)) {
            int node = graph.getRank();
            DistGraphNeighbors neighbours = graph.getDistGraphNeighbors();
            assertThat(new int[] {neighbours.getSource(0), neighbours.getDestination(1), neighbours.getSourceWeight(0)})
                    .containsExactly(node ^ 1, node ^ 2, 1 + node / 2);
            int[] heard = new int[2];
            graph.neighborAllGather(new int[] {node}, 1, MPI.INT, heard, 1, MPI.INT);
            assertThat(heard).containsExactly(node ^ 1, node ^ 2);
            assertThat(hostsByNode(graph)).isIn(List.of(0, 1, 0, 1), List.of(1, 0, 1, 0));
        }
    }

    @Test
    void edgesThatOneRankStatesCountToo() throws MPIException {
        boolean knows = world.getRank() == 3;
        int[] none = {};
        try (GraphComm graph = world.createDistGraph(
                knows ? new int[] {0, 1} : none,
                knows ? new int[] {1, 1} : none,
                knows ? new int[] {3, 2} : none,
                MPI.INFO_NULL,
                true)) {
            assertThat(graph.getDistGraphNeighbors().getOutDegree()).isEqualTo(graph.getRank() < 2 ? 1 : 0);
            assertThat(hostsByNode(graph)).isIn(List.of(0, 1, 1, 0), List.of(1, 0, 0, 1));
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aGraphIsReorderedOnlyOnRequest(boolean reorder) throws MPIException {
        try (GraphComm graph = world.createGraph(new int[] {1, 2, 3, 4}, new int[] {2, 3, 0, 1}, reorder)) {
            List<Integer> hosts = hostsByNode(graph);
            assertThat(hosts.get(0).equals(hosts.get(2))).isEqualTo(reorder);
            assertThat(graph.getNeighbors(graph.getRank())).containsExactly(graph.getRank() ^ 2);
        }
    }

    @Test
    void hostsTakeBlocksOfAGrid() throws MPIException {
        try (Intracomm byNode = world.split(0, world.getRank() % 2);
                CartComm line = byNode.createCart(new int[] {4}, new boolean[1], true)) {
            assertThat(hostsByNode(byNode)).containsExactly(0, 1, 0, 1);
            assertThat(hostsByNode(line)).isIn(List.of(0, 0, 1, 1), List.of(1, 1, 0, 0));
        }
    }

    private List<Integer> hostsByNode(Comm comm) throws MPIException {
        int[] hosts = new int[4];
        comm.allGather(new int[] {world.getRank() / 2}, 1, MPI.INT, hosts, 1, MPI.INT);
        return Arrays.stream(hosts).boxed().toList();
    }
}
