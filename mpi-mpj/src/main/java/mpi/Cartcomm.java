package mpi;

import io.verbena.runtime.comm.Groups;
import io.verbena.runtime.topo.CartTopology;
import io.verbena.runtime.topo.GridShape;
import java.util.Objects;

/** A communicator whose ranks form a grid, in row-major order. */
public class Cartcomm extends Intracomm {
    Cartcomm() {}

    @Override
    Comm blank() {
        return new Cartcomm();
    }

    /** The grid, and this process's place in it. */
    public CartParms Get() throws MPIException {
        return new CartParms(grid().extents().clone(), grid().periodic().clone(), Coords(Rank()));
    }

    /** The rank at some coordinates, which wrap round in a periodic dimension. */
    public int Rank(int[] coords) throws MPIException {
        return Calls.compute(() -> grid().rankAt(Calls.given(coords, "the array of coordinates")));
    }

    /** The coordinates of a rank. */
    public int[] Coords(int rank) throws MPIException {
        return Calls.compute(() -> {
            Groups.checkRank(live().group(), rank);
            return grid().coordinatesOf(rank);
        });
    }

    /** The ranks so many steps behind and ahead in a dimension. Beyond an edge there is {@code MPI.PROC_NULL}. */
    public ShiftParms Shift(int direction, int disp) throws MPIException {
        return Calls.compute(() -> new ShiftParms(
                Calls.rankOf(grid().shifted(Rank(), direction, -(long) disp)),
                Calls.rankOf(grid().shifted(Rank(), direction, disp))));
    }

    /** Collective. The part of the grid that holds this process, and spans the dimensions that remain. */
    public Cartcomm Sub(boolean[] remain_dims) throws MPIException {
        return Objects.requireNonNull(
                construct(new Cartcomm(), live -> live.sub(grid(), Calls.given(remain_dims, "the array of flags"))));
    }

    /** The rank that this process would have in such a grid, or {@code MPI.UNDEFINED}. */
    public int Map(int[] dims, boolean[] periods) throws MPIException {
        return Calls.compute(() -> Rank() < grid(dims, periods).size() ? Rank() : Calls.UNDEFINED);
    }

    /** Fills in the dimensions that are 0, as evenly as possible, so that the grid has so many nodes. */
    public static void Dims_create(int nnodes, int[] dims) throws MPIException {
        Calls.compute(() -> {
            GridShape.fill(nnodes, Calls.given(dims, "the array of dimensions"));
            return dims;
        });
    }

    private CartTopology grid() {
        return (CartTopology) Objects.requireNonNull(live().topology());
    }
}
