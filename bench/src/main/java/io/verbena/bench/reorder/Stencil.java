package io.verbena.bench.reorder;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/** A 3-D grid with six neighbours to a cell, whose cells are numbered at random, and the block that a host should get. */
final class Stencil {
    private final int[] dims;
    private final int[] block;
    private final int[] nodeOfCell;
    private final int[] cellOfNode;

    /** Both read like {@code 4x4x2}. */
    Stencil(String grid, String hostBlock) {
        dims = parse(grid);
        block = parse(hostBlock);
        List<Integer> nodes = new ArrayList<>(IntStream.range(0, size()).boxed().toList());
        Collections.shuffle(nodes, new Random(1));
        nodeOfCell = nodes.stream().mapToInt(node -> node).toArray();
        cellOfNode = new int[size()];
        for (int cell = 0; cell < size(); cell++) {
            cellOfNode[nodeOfCell[cell]] = cell;
        }
    }

    private static int[] parse(String shape) {
        return Arrays.stream(shape.split("x", -1)).mapToInt(Integer::parseInt).toArray();
    }

    int size() {
        return dims[0] * dims[1] * dims[2];
    }

    int ranksPerHost() {
        return block[0] * block[1] * block[2];
    }

    int[] neighbours(int node) {
        IntStream.Builder found = IntStream.builder();
        int cell = cellOfNode[node];
        int stride = 1;
        for (int dim : dims) {
            if (cell / stride % dim > 0) {
                found.add(nodeOfCell[cell - stride]);
            }
            if (cell / stride % dim < dim - 1) {
                found.add(nodeOfCell[cell + stride]);
            }
            stride *= dim;
        }
        return found.build().toArray();
    }

    /** The messages between hosts when every node sends one to each neighbour, if hosts have the ideal blocks. */
    long idealMessages() {
        long faces = 0;
        for (int axis = 0; axis < dims.length; axis++) {
            faces += (long) (dims[axis] / block[axis] - 1) * (size() / dims[axis]);
        }
        return 2 * faces;
    }
}
