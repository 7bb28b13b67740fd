package io.verbena.runtime.topo.reorder;

import java.util.Arrays;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;

/** A Cartesian grid, whose nodes are numbered row by row, and its tiling with equal blocks. */
final class GridPartition {
    private final int[] dims;
    private final boolean[] periods;
    private final int nodes;

    GridPartition(int[] dims, boolean[] periods) {
        this.dims = dims;
        this.periods = periods;
        nodes = Arrays.stream(dims).reduce(1, Math::multiplyExact);
    }

    Traffic traffic() {
        Traffic.Builder builder = new Traffic.Builder(nodes);
        int stride = nodes;
        for (int axis = 0; axis < dims.length; axis++) {
            stride /= dims[axis];
            for (int node = 0; node < nodes; node++) {
                if (node / stride % dims[axis] < dims[axis] - 1) {
                    builder.add(node, node + stride, 1);
                } else if (periods[axis]) {
                    builder.add(node, node - (dims[axis] - 1) * stride, 1);
                }
            }
        }
        return builder.build();
    }

    /** Returns each node's seat when hosts take blocks of the grid, and sockets take blocks of those. */
    int[] virtualSize(int seatsPerSocket, int seatsPerHost) {
        int[] host = bestBlock(dims, seatsPerHost);
        int[] socket = bestBlock(host, seatsPerSocket);
        int[] seats = new int[nodes];
        for (int node = 0; node < nodes; node++) {
            int hostNumber = 0;
            int socketNumber = 0;
            int seatInSocket = 0;
            int stride = nodes;
            for (int axis = 0; axis < dims.length; axis++) {
                stride /= dims[axis];
                int at = node / stride % dims[axis];
                hostNumber = hostNumber * (dims[axis] / host[axis]) + at / host[axis];
                socketNumber = socketNumber * (host[axis] / socket[axis]) + at % host[axis] / socket[axis];
                seatInSocket = seatInSocket * socket[axis] + at % socket[axis];
            }
            seats[node] = hostNumber * seatsPerHost + socketNumber * seatsPerSocket + seatInSocket;
        }
        return seats;
    }

    /** Of the blocks of this volume that tile {@code outer}, the one that cuts the fewest edges. */
    private int[] bestBlock(int[] outer, int volume) {
        // The best first sides for each volume that is left for the remaining axes.
        Map<Integer, int[]> partial = Map.of(volume, new int[0]);
        for (int axis = 0; axis < dims.length; axis++) {
            Map<Integer, int[]> longer = new TreeMap<>();
            for (Map.Entry<Integer, int[]> entry : partial.entrySet()) {
                for (int side = 1; side <= Math.min(outer[axis], entry.getKey()); side++) {
                    if (outer[axis] % side == 0 && entry.getKey() % side == 0) {
                        int[] block = Arrays.copyOf(entry.getValue(), axis + 1);
                        block[axis] = side;
                        longer.merge(entry.getKey() / side, block, (a, b) -> cut(a) <= cut(b) ? a : b);
                    }
                }
            }
            partial = longer;
        }
        return Objects.requireNonNull(partial.get(1));
    }

    private long cut(int[] block) {
        long edges = 0;
        for (int axis = 0; axis < block.length; axis++) {
            int blocks = dims[axis] / block[axis];
            edges += (long) (nodes / dims[axis]) * (periods[axis] && blocks > 1 ? blocks : blocks - 1);
        }
        return edges;
    }
}
