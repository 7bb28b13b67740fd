package io.verbena.bench.kernel;

import mpi.MPI;

/** What a kernel keeps its data in. */
enum Storage {
    DIRECT,
    ARRAYS;

    Object longs(int bytes) {
        return this == DIRECT
                ? MPI.newLongBuffer(Math.ceilDiv(bytes, Long.BYTES))
                : new long[Math.ceilDiv(bytes, Long.BYTES)];
    }

    Object doubles(int count) {
        return this == DIRECT ? MPI.newDoubleBuffer(count) : new double[count];
    }
}
