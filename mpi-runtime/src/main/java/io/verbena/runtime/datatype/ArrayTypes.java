package io.verbena.runtime.datatype;

import io.verbena.runtime.error.ErrorClass;
import io.verbena.runtime.error.MpiError;
import java.util.Arrays;

/** The datatypes of a part of a multi-dimensional array. They fail as those of {@link TypeMaps} do. */
public final class ArrayTypes {
    private static final int ORDER_C = 0;
    private static final int ORDER_FORTRAN = 1;
    private static final int DISTRIBUTE_BLOCK = 0;
    private static final int DISTRIBUTE_CYCLIC = 1;
    private static final int DISTRIBUTE_NONE = 2;
    private static final int DEFAULT_BLOCK = -1;

    private ArrayTypes() {}

    public static TypeMap subarray(long[] sizes, long[] subsizes, long[] starts, int order, TypeMap old) {
        checkShape(order, sizes);
        TypeMap type = old;
        for (int i = 0; i < sizes.length; i++) {
            int d = order == ORDER_C ? sizes.length - 1 - i : i;
            if (subsizes[d] < 0 || starts[d] < 0 || subsizes[d] > sizes[d] - starts[d]) {
                throw bad("dimension " + d + " has " + sizes[d] + " elements, so it has no " + subsizes[d]
                        + " from index " + starts[d]);
            }
            type = dimension(type, sizes[d], starts[d], subsizes[d], sizes[d]);
        }
        return type;
    }

    /** The share of one of {@code processes}, which form a grid in row-major order whatever the array's order. */
    public static TypeMap darray(
            int processes,
            int rank,
            long[] sizes,
            int[] distributions,
            int[] blocks,
            int[] grid,
            int order,
            TypeMap old) {
        checkShape(order, sizes);
        int[] coordinates = coordinates(processes, rank, grid);
        TypeMap type = old;
        for (int i = 0; i < sizes.length; i++) {
            int d = order == ORDER_C ? sizes.length - 1 - i : i;
            long block = blockLength(d, sizes[d], distributions[d], blocks[d], grid[d]);
            type = dimension(
                    type,
                    sizes[d],
                    Math.multiplyExact(block, coordinates[d]),
                    block,
                    Math.multiplyExact(block, grid[d]));
        }
        return type;
    }

    /** Of {@code size} elements, a block in every period from {@code first} on; the last block may be cut short. */
    private static TypeMap dimension(TypeMap element, long size, long first, long block, long period) {
        long extent = element.extent();
        long whole = block > size - first ? 0 : (size - first - block) / period + 1;
        long restStart = Math.min(size, Math.addExact(first, Math.multiplyExact(whole, period)));
        TypeMap blocks = TypeMaps.vector(whole, block, Math.multiplyExact(Math.min(period, size), extent), element);
        TypeMap rest = TypeMaps.contiguous(size - restStart, element);
        long wholeExtent = Math.multiplyExact(size, extent);
        long[] displacements = {Math.min(first, size) * extent, restStart * extent};
        return TypeMaps.resized(TypeMaps.joined(displacements, blocks, rest), 0, wholeExtent);
    }

    private static long blockLength(int dimension, long size, int distribution, int block, int processes) {
        if (distribution == DISTRIBUTE_NONE) {
            if (processes != 1) {
                throw bad("dimension " + dimension + " is not distributed, so it needs 1 process and not " + processes);
            }
            return size;
        }
        if (distribution != DISTRIBUTE_BLOCK && distribution != DISTRIBUTE_CYCLIC) {
            throw bad(
                    "distribution " + distribution + " is not DISTRIBUTE_BLOCK, DISTRIBUTE_CYCLIC or DISTRIBUTE_NONE");
        }
        long least = distribution == DISTRIBUTE_BLOCK ? Math.ceilDiv(size, processes) : 1;
        if (block != DEFAULT_BLOCK && block < least) {
            throw bad("the block length of dimension " + dimension + " is " + block
                    + ", but must be DISTRIBUTE_DFLT_DARG or at least " + least);
        }
        return Math.max(block, least);
    }

    private static int[] coordinates(int processes, int rank, int[] grid) {
        if (rank < 0 || rank >= processes) {
            throw bad("rank " + rank + " is not among " + processes + " processes");
        }
        int[] coordinates = new int[grid.length];
        int rest = rank;
        long cells = 1;
        for (int d = grid.length - 1; d >= 0; d--) {
            if (grid[d] < 1) {
                throw bad("dimension " + d + " of the process grid is " + grid[d] + ", but must be positive");
            }
            coordinates[d] = rest % grid[d];
            rest /= grid[d];
            cells = Math.multiplyExact(cells, grid[d]);
        }
        if (cells != processes) {
            throw bad("the process grid " + Arrays.toString(grid) + " does not have " + processes + " processes");
        }
        return coordinates;
    }

    private static void checkShape(int order, long[] sizes) {
        if (order != ORDER_C && order != ORDER_FORTRAN) {
            throw bad("order " + order + " is neither ORDER_C nor ORDER_FORTRAN");
        }
        if (sizes.length == 0) {
            throw bad("the array needs at least one dimension");
        }
        for (long size : sizes) {
            if (size < 1) {
                throw bad("the array's sizes are " + Arrays.toString(sizes) + ", but must be positive");
            }
        }
    }

    private static MpiError bad(String detail) {
        return new MpiError(ErrorClass.ARG, detail);
    }
}
