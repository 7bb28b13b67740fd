package io.verbena.runtime.topo;

import io.verbena.runtime.comm.CommCore;
import io.verbena.runtime.error.ErrorClass;
import io.verbena.runtime.error.MpiError;
import java.util.Arrays;

/** A Cartesian topology. Ranks run through it in row-major order. */
public final class CartTopology implements VirtualTopology {
    private final int[] extents;
    private final boolean[] periodic;
    private final int size;

    /** Checks the dimensions, and that the grid has at most {@code processes} points. */
    public CartTopology(int[] extents, boolean[] periodic, int processes) {
        if (periodic.length < extents.length) {
            throw new MpiError(
                    ErrorClass.ARG, "there are " + extents.length + " dimensions but " + periodic.length + " periods");
        }
        this.extents = extents.clone();
        this.periodic = Arrays.copyOf(periodic, extents.length);
        long points = 1;
        for (int extent : this.extents) {
            if (extent <= 0) {
                throw new MpiError(ErrorClass.DIMS, "the dimensions " + Arrays.toString(extents) + " must be positive");
            }
            points = Math.min(points * extent, processes + 1L);
        }
        if (points > processes) {
            throw new MpiError(
                    ErrorClass.ARG,
                    "a grid of " + Arrays.toString(extents) + " needs more than the " + processes + " ranks there are");
        }
        size = (int) points;
    }

    public int size() {
        return size;
    }

    public int[] extents() {
        return extents;
    }

    public boolean[] periodic() {
        return periodic;
    }

    public int[] coordinatesOf(int rank) {
        int[] coordinates = new int[extents.length];
        int rest = rank;
        for (int axis = extents.length - 1; axis >= 0; axis--) {
            coordinates[axis] = rest % extents[axis];
            rest /= extents[axis];
        }
        return coordinates;
    }

    /** Coordinates wrap round on a periodic axis. */
    public int rankAt(int[] coordinates) {
        checkLength(coordinates.length, "coordinates");
        int rank = 0;
        for (int axis = 0; axis < extents.length; axis++) {
            int wrapped = Math.floorMod(coordinates[axis], extents[axis]);
            if (wrapped != coordinates[axis] && !periodic[axis]) {
                throw new MpiError(
                        ErrorClass.ARG,
                        Arrays.toString(coordinates) + " is outside the grid of " + Arrays.toString(extents));
            }
            rank = rank * extents[axis] + wrapped;
        }
        return rank;
    }

    /** The rank some steps along an axis, or {@code PROC_NULL} if that is over the edge. */
    public int shifted(int rank, int axis, long steps) {
        if (axis < 0 || axis >= extents.length) {
            throw new MpiError(ErrorClass.DIMS, "there is no dimension " + axis + " among " + extents.length);
        }
        int[] coordinates = coordinatesOf(rank);
        long moved = coordinates[axis] + steps;
        coordinates[axis] = Math.floorMod(moved, extents[axis]);
        return periodic[axis] || coordinates[axis] == moved ? rankAt(coordinates) : CommCore.PROC_NULL;
    }

    /** The grid that remains of the axes kept. */
    public CartTopology slice(boolean[] kept) {
        checkLength(kept.length, "flags");
        int[] keptExtents = new int[extents.length];
        boolean[] keptPeriodic = new boolean[extents.length];
        int axes = 0;
        for (int axis = 0; axis < extents.length; axis++) {
            if (kept[axis]) {
                keptExtents[axes] = extents[axis];
                keptPeriodic[axes++] = periodic[axis];
            }
        }
        return new CartTopology(Arrays.copyOf(keptExtents, axes), keptPeriodic, size);
    }

    /** The lowest rank of the {@link #slice} that a rank lies in. */
    public int sliceOrigin(int rank, boolean[] kept) {
        int[] coordinates = coordinatesOf(rank);
        for (int axis = 0; axis < extents.length; axis++) {
            coordinates[axis] = kept[axis] ? 0 : coordinates[axis];
        }
        return rankAt(coordinates);
    }

    /** For each axis, the neighbour below and then the one above; {@code PROC_NULL} at an edge. */
    @Override
    public int[] sources(int ownRank) {
        int[] neighbours = new int[2 * extents.length];
        for (int axis = 0; axis < extents.length; axis++) {
            neighbours[2 * axis] = shifted(ownRank, axis, -1);
            neighbours[2 * axis + 1] = shifted(ownRank, axis, 1);
        }
        return neighbours;
    }

    @Override
    public int[] destinations(int ownRank) {
        return sources(ownRank);
    }

    private void checkLength(int length, String what) {
        if (length < extents.length) {
            throw new MpiError(
                    ErrorClass.ARG, "there are " + extents.length + " dimensions but " + length + " " + what);
        }
    }
}
