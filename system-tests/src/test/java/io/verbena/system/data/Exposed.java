package io.verbena.system.data;

import java.nio.IntBuffer;
import mpi.MPI;
import mpi.MPIException;
import mpi.Win;

/**
 * A window of ints whose calls throw, of any kind.
 *
 * @param bases each rank's displacement of its first int
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
record Exposed(Win win, IntBuffer memory, long[] bases, int unit) implements AutoCloseable {
    enum Kind {
        DIRECT,
        ARRAY,
        ALLOCATED,
        DYNAMIC
    }

    static Exposed of(Kind kind, int count) throws MPIException {
        IntBuffer memory = kind == Kind.ARRAY ? IntBuffer.allocate(count) : MPI.newIntBuffer(count);
        Win win = switch (kind) {
            case DIRECT -> new Win(memory, count, 1, MPI.INFO_NULL, MPI.COMM_WORLD);
            case ARRAY -> new Win(memory.array(), count, 1, MPI.INFO_NULL, MPI.COMM_WORLD);
            case ALLOCATED -> new Win(count, 1, MPI.INFO_NULL, MPI.COMM_WORLD, memory, Win.FLAVOR_PRIVATE);
            case DYNAMIC -> new Win(MPI.INFO_NULL, MPI.COMM_WORLD);
        };
        win.setErrhandler(MPI.ERRORS_RETURN);
        long[] bases = new long[World.SIZE];
        if (kind == Kind.DYNAMIC) {
            win.attach(new byte[1 + 100 * World.rank()], 1);
            win.attach(memory, count);
            bases[World.rank()] = win.getAddress(memory);
            MPI.COMM_WORLD.allGather(bases, 1, MPI.LONG);
        }
        return new Exposed(
                win,
                kind == Kind.ALLOCATED ? win.getBuffer().asIntBuffer() : memory,
                bases,
                kind == Kind.DYNAMIC ? Integer.BYTES : 1);
    }

    /** The displacement of one of a rank's ints. */
    long at(int rank, int index) {
        return bases[rank] + (long) index * unit;
    }

    @Override
    public void close() throws MPIException {
        win.close();
    }
}
