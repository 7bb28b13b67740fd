package io.verbena.system.api;

import static io.verbena.system.api.World.assertFails;
import static io.verbena.system.api.World.fresh;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import mpi.CartComm;
import mpi.DistGraphNeighbors;
import mpi.GraphComm;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.ShiftParms;
import org.junit.jupiter.api.Test;

/** Grids and graphs. Needs four ranks. */
interface TopologyChecks {
    @Test
    default void aGridShiftsWrapsAndSlices() throws MPIException {
        try (Intracomm world = fresh();
                CartComm original = world.createCart(new int[] {2, 2}, new boolean[] {true, false}, false);
                CartComm grid = original.dup();
                CartComm column = grid.sub(new boolean[] {true, false});
                CartComm point = grid.sub(new boolean[2])) {
            int rank = grid.getRank();
            assertThat(grid.getTopology()).isEqualTo(MPI.CART);
            assertThat(grid.getCoords(2)).containsExactly(1, 0);
            assertThat(grid.getRank(new int[] {-1, 1})).isEqualTo(3);
            assertFails(MPI.ERR_ARG, () -> grid.getRank(new int[] {0, 2}));
            assertThat(grid.shift(0, 3).getRankDest()).isEqualTo(rank ^ 2);
            ShiftParms across = grid.shift(1, 1);
            assertThat(List.of(across.getRankSource(), across.getRankDest()))
                    .isEqualTo(rank % 2 == 0 ? List.of(MPI.PROC_NULL, rank + 1) : List.of(rank - 1, MPI.PROC_NULL));
            CommunicatorChecks.assertReaches(column, rank % 2, rank % 2 + 2);
            assertThat(column.getTopo().getPeriod(0)).isTrue();
            assertThat(List.of(point.getSize(), point.getTopo().getDimCount())).containsExactly(1, 0);
            assertFails(MPI.ERR_ARG, () -> world.createCart(new int[] {1 << 16, 1 << 16}, new boolean[2], false));
        }
    }

    @Test
    default void aGraphLeavesOutTheRanksThatItHasNoNodeFor() throws MPIException {
        try (Intracomm world = fresh();
                GraphComm star = world.createGraph(new int[] {2, 3, 4}, new int[] {1, 2, 0, 0}, true)) {
            assertThat(star.isNull()).isEqualTo(world.getRank() == 3);
            if (!star.isNull()) {
                assertThat(star.getNeighbors(0)).containsExactly(1, 2);
                assertThat(star.getDims().getEdgeCount()).isEqualTo(4);
                assertFails(MPI.ERR_TOPOLOGY, star::getDistGraphNeighbors);
            }
        }
    }

    @Test
    default void edgesThatOneRankDescribesReachBothEnds() throws MPIException {
        boolean describes = MPI.COMM_WORLD.getRank() == 2;
        int[] sources = describes ? new int[] {0, 1, 2, 3} : new int[0];
        try (GraphComm ring = MPI.COMM_WORLD.createDistGraph(
                sources,
                new int[] {1, 1, 1, 1},
                new int[] {1, 2, 3, 0},
                new int[] {10, 11, 12, 13},
                MPI.INFO_NULL,
                true)) {
            assertIsWeightedRing(ring);
        }
    }

    @Test
    default void anAdjacentGraphKeepsEachNodesEdgesWithItsNumber() throws MPIException {
        int rank = MPI.COMM_WORLD.getRank();
        int left = (rank + 3) % 4;
        try (GraphComm ring = MPI.COMM_WORLD.createDistGraphAdjacent(
                new int[] {left},
                new int[] {10 + left},
                new int[] {(rank + 1) % 4},
                new int[] {10 + rank},
                MPI.INFO_NULL,
                true)) {
            assertIsWeightedRing(ring);
        }
    }

    private static void assertIsWeightedRing(GraphComm ring) throws MPIException {
        int rank = ring.getRank();
        int left = (rank + 3) % 4;
        DistGraphNeighbors edges = ring.getDistGraphNeighbors();
        assertThat(ring.getTopology()).isEqualTo(MPI.DIST_GRAPH);
        assertThat(List.of(edges.getInDegree(), edges.getSource(0), edges.getSourceWeight(0)))
                .containsExactly(1, left, 10 + left);
        assertThat(List.of(edges.getOutDegree(), edges.getDestination(0), edges.getDestinationWeight(0)))
                .containsExactly(1, (rank + 1) % 4, 10 + rank);
        int[] heard = new int[1];
        ring.neighborAllGather(new int[] {rank}, 1, MPI.INT, heard, 1, MPI.INT);
        assertThat(heard).containsExactly(left);
    }
}
