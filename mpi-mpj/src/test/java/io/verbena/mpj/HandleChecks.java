package io.verbena.mpj;

import static io.verbena.mpj.Checks.rank;
import static io.verbena.mpj.Checks.refused;
import static io.verbena.mpj.Checks.size;
import static io.verbena.mpj.Checks.world;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import mpi.Cartcomm;
import mpi.Comm;
import mpi.Graphcomm;
import mpi.Group;
import mpi.Intercomm;
import mpi.MPI;
import mpi.ShiftParms;

/** Groups, communicators, topologies and attributes. */
final class HandleChecks {
    private HandleChecks() {}

    public static void groups() {
        Group all = world.Group();
        Group odd = all.Range_incl(new int[][] {{3, 1, -2}});
        assertThat(odd.Rank()).isEqualTo(new int[] {MPI.UNDEFINED, 1, MPI.UNDEFINED, 0}[rank]);
        assertThat(Group.Translate_ranks(all, new int[] {0, 3}, odd)).containsExactly(MPI.UNDEFINED, 0);
        assertThat(Group.Compare(Group.Union(odd, all), all)).isEqualTo(MPI.SIMILAR);
        assertThat(Group.Compare(Group.Difference(odd, all), MPI.GROUP_EMPTY)).isEqualTo(MPI.IDENT);
        assertThat(Comm.Compare(world, MPI.COMM_WORLD)).isEqualTo(MPI.CONGRUENT);
        assertThat(Comm.Compare(world, MPI.COMM_SELF)).isEqualTo(MPI.UNEQUAL);
        assertThat(world.Create(odd).Rank()).isEqualTo(odd.Rank());
        if (rank < 2) {
            assertThat(world.Create(all.Incl(new int[] {1, 0})).Rank()).isEqualTo(1 - rank);
        }
        assertThat(world.Split(rank == 0 ? MPI.UNDEFINED : 1, 0) == null).isEqualTo(rank == 0);
    }

    public static void intercommunicators() {
        Intercomm both = world.Create_intercomm(world.Split(rank % 2, rank), 0, 1 - rank % 2, 5);
        Object[] name = {"r" + rank};
        both.Sendrecv_replace(name, 0, 1, MPI.OBJECT, rank / 2, 0, rank / 2, 0);
        assertThat(name).containsExactly("r" + (rank ^ 1));
        assertThat(both.Remote_size()).isEqualTo(2);
        assertThat(both.Merge(rank % 2 == 0).Rank()).isEqualTo(new int[] {2, 0, 3, 1}[rank]);
    }

    public static void grids() {
        int[] dims = new int[2];
        Cartcomm.Dims_create(size, dims);
        Cartcomm grid = (Cartcomm)
                world.Create_cart(dims, new boolean[] {false, true}, false).clone();
        assertThat(grid.Topo_test()).isEqualTo(MPI.CART);
        assertThat(grid.Get().coords).containsExactly(rank / 2, rank % 2);
        ShiftParms down = grid.Shift(0, 1);
        assertThat(List.of(down.rank_source, down.rank_dest))
                .isEqualTo(rank < 2 ? List.of(MPI.PROC_NULL, rank + 2) : List.of(rank - 2, MPI.PROC_NULL));
        int[] value = {rank};
        assertThat(grid.Sendrecv_replace(value, 0, 1, MPI.INT, down.rank_dest, 0, down.rank_source, 0).source)
                .isEqualTo(down.rank_source);
        assertThat(value).containsExactly(rank % 2);
        assertThat(grid.Sub(new boolean[] {true, false}).Rank()).isEqualTo(rank / 2);
    }

    public static void graphs() {
        Graphcomm graph = world.Create_graph(new int[] {2, 3, 4}, new int[] {1, 2, 0, 0}, false);
        assertThat(graph == null).isEqualTo(rank == 3);
        if (graph != null) {
            assertThat(graph.Neighbours(0)).containsExactly(1, 2);
            assertThat(graph.Topo_test()).isEqualTo(MPI.GRAPH);
        }
    }

    public static void attributes() {
        assertThat((Integer) MPI.COMM_WORLD.Attr_get(MPI.TAG_UB)).isGreaterThanOrEqualTo(32_767);
        MPI.COMM_WORLD.Attr_delete(MPI.HOST);
        refused(() -> MPI.COMM_WORLD.Attr_get(MPI.HOST), "no attribute");
    }
}
