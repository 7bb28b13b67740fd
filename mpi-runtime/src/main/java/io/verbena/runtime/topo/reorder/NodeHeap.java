package io.verbena.runtime.topo.reorder;

/** Nodes by descending key. Of equal keys the latest set comes first, which keeps a search in one neighbourhood. */
final class NodeHeap {
    private final int[] heap;
    private final int[] position;
    private final long[] keys;
    private final long[] stamps;
    private int size;
    private long clock;

    NodeHeap(int nodes) {
        heap = new int[nodes];
        position = new int[nodes];
        keys = new long[nodes];
        stamps = new long[nodes];
    }

    boolean isEmpty() {
        return size == 0;
    }

    boolean contains(int node) {
        return position[node] < size && heap[position[node]] == node;
    }

    long topKey() {
        return keys[heap[0]];
    }

    /** Adds to a node's key. A node that is absent comes in with the amount as its key. */
    void add(int node, long amount) {
        boolean present = contains(node);
        keys[node] = present ? keys[node] + amount : amount;
        stamps[node] = ++clock;
        settle(node, present ? position[node] : size++);
    }

    int pop() {
        int top = heap[0];
        if (--size > 0) {
            settle(heap[size], 0);
        }
        return top;
    }

    void clear() {
        size = 0;
    }

    private void settle(int node, int from) {
        int at = from;
        while (at > 0 && precedes(node, heap[(at - 1) / 2])) {
            put(heap[(at - 1) / 2], at);
            at = (at - 1) / 2;
        }
        for (int child = 2 * at + 1; child < size; child = 2 * at + 1) {
            child += child + 1 < size && precedes(heap[child + 1], heap[child]) ? 1 : 0;
            if (!precedes(heap[child], node)) {
                break;
            }
            put(heap[child], at);
            at = child;
        }
        put(node, at);
    }

    private void put(int node, int at) {
        heap[at] = node;
        position[node] = at;
    }

    private boolean precedes(int a, int b) {
        return keys[a] != keys[b] ? keys[a] > keys[b] : stamps[a] > stamps[b];
    }
}
