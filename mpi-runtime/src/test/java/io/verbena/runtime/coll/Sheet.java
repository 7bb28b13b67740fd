package io.verbena.runtime.coll;

import io.verbena.runtime.buffer.Access;
import io.verbena.runtime.datatype.TypeMap;
import io.verbena.runtime.datatype.TypeMaps;
import java.util.Arrays;
import java.util.function.IntToLongFunction;

/** A buffer of blocks of elements, with marked gaps that no call may touch. An element is three longs. */
final class Sheet {
    static final int WIDTH = 3;

    private static final long GAP = 0x5a5a5a5a5a5a5a5aL;
    private static final TypeMap DENSE = TypeMaps.contiguous(WIDTH, TypeMap.LONG);
    private static final TypeMap SPARSE =
            TypeMaps.resized(TypeMaps.vector(WIDTH, 1, 2 * Long.BYTES, TypeMap.LONG), 0, 2 * WIDTH * Long.BYTES);

    final TypeMap type;
    final long[] cells;
    private final int stride;
    private final int[] counts;
    private final int[] starts;
    private final boolean scattered;

    /** If {@code scattered}, the blocks lie backwards and apart. */
    Sheet(int[] counts, boolean sparse, boolean scattered) {
        this.counts = counts;
        this.scattered = scattered;
        type = sparse ? SPARSE : DENSE;
        stride = sparse ? 2 : 1;
        starts = new int[counts.length];
        int end = 0;
        for (int i = 0; i < counts.length; i++) {
            int block = scattered ? counts.length - 1 - i : i;
            starts[block] = end;
            end += counts[block] + (scattered ? 1 : 0);
        }
        cells = new long[(end * WIDTH + 1) * stride];
        Arrays.fill(cells, GAP);
    }

    Sheet copy() {
        Sheet copy = new Sheet(counts, stride == 2, scattered);
        System.arraycopy(cells, 0, copy.cells, 0, cells.length);
        return copy;
    }

    void fill(int block, IntToLongFunction values) {
        for (int i = 0; i < counts[block] * WIDTH; i++) {
            cells[(starts[block] * WIDTH + i) * stride] = values.applyAsLong(i);
        }
    }

    /** Fills the first elements, whatever blocks they belong to. */
    void fillFromStart(int elements, IntToLongFunction values) {
        for (int i = 0; i < elements * WIDTH; i++) {
            cells[i * stride] = values.applyAsLong(i);
        }
    }

    void describe(Operand operand, Access access) {
        if (scattered) {
            operand.listed(cells, access);
            for (int i = 0; i < counts.length; i++) {
                operand.addBlock(starts[i] * type.extent(), counts[i], type);
            }
        } else if (Arrays.stream(counts).allMatch(count -> count == counts[0])) {
            operand.even(cells, access, counts.length, counts[0], type);
        } else {
            operand.consecutive(cells, access, counts.length, counts, type);
        }
    }
}
