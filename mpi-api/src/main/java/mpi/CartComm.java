package mpi;

import io.verbena.runtime.comm.Groups;
import io.verbena.runtime.topo.CartTopology;
import io.verbena.runtime.topo.GridShape;
import java.util.Objects;

/** A communicator whose processes form a grid. Ranks run through it with the last coordinate changing fastest. */
public final class CartComm extends Intracomm {
    CartComm() {}

    @Override
    public CartComm clone() {
        return (CartComm) super.clone();
    }

    @Override
    public CartComm dup() throws MPIException {
        return (CartComm) super.dup();
    }

    @Override
    public CartComm dupWithInfo(Info info) throws MPIException {
        return (CartComm) super.dupWithInfo(info);
    }

    @Override
    public CartComm iDup() throws MPIException {
        return (CartComm) super.iDup();
    }

    @Override
    public CartComm iDupWithInfo(Info info) throws MPIException {
        return (CartComm) super.iDupWithInfo(info);
    }

    @Override
    CartComm blank() {
        return new CartComm();
    }

    /** Returns the grid's shape and this process's coordinates. */
    public CartParms getTopo() throws MPIException {
        return call(_ -> new CartParms(grid(), live().rank()));
    }

    /** Returns the rank at some coordinates, which wrap round on a periodic axis. */
    public int getRank(int[] coords) throws MPIException {
        return call(_ -> grid().rankAt(Arguments.given(coords, "the array of coordinates")));
    }

    /** Returns the coordinates of a rank. */
    public int[] getCoords(int rank) throws MPIException {
        return call(_ -> {
            Groups.checkRank(live().group(), rank);
            return grid().coordinatesOf(rank);
        });
    }

    /** Returns this process's partners when all data moves {@code disp} steps along an axis. */
    public ShiftParms shift(int direction, int disp) throws MPIException {
        return call(_ -> new ShiftParms(
                grid().shifted(live().rank(), direction, -(long) disp),
                grid().shifted(live().rank(), direction, disp)));
    }

    /** Cuts the grid into smaller ones that keep the axes marked, and returns the one that this process is in. */
    public CartComm sub(boolean[] remainDims) throws MPIException {
        return construct(new CartComm(), live -> live.sub(grid(), Arguments.given(remainDims, "the array of flags")));
    }

    /** Returns a rank for this process in such a grid, or {@code MPI.UNDEFINED}. It keeps the order of the ranks. */
    public int map(int[] dims, boolean[] periods) throws MPIException {
        return call(_ -> live().rank() < grid(dims, periods).size() ? live().rank() : MPI.UNDEFINED);
    }

    /** Replaces the zeros in {@code dims}, largest first and as evenly as can be, so that the product is {@code nnodes}. */
    public static void createDims(int nnodes, int[] dims) throws MPIException {
        Calls.run(_ -> GridShape.fill(nnodes, Arguments.given(dims, "the array of dimensions")));
    }

    private CartTopology grid() {
        return (CartTopology) Objects.requireNonNull(live().topology());
    }
}
