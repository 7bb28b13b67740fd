package mpi;

import io.verbena.runtime.topo.CartTopology;

/** The shape of a grid, and one process's place in it. */
public final class CartParms {
    private final CartTopology grid;
    private final int[] coordinates;

    CartParms(CartTopology grid, int rank) {
        this.grid = grid;
        coordinates = grid.coordinatesOf(rank);
    }

    /** Returns the number of axes. */
    public int getDimCount() {
        return coordinates.length;
    }

    /** Returns the number of processes along an axis. */
    public int getDim(int i) {
        return grid.extents()[i];
    }

    /** Tells whether an axis wraps round. */
    public boolean getPeriod(int i) {
        return grid.periodic()[i];
    }

    /** Returns the process's coordinate on an axis. */
    public int getCoord(int i) {
        return coordinates[i];
    }
}
