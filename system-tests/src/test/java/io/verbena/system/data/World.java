package io.verbena.system.data;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.SplittableRandom;
import mpi.Datatype;
import mpi.File;
import mpi.Info;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.tool.Tool;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/** What the checks share. */
final class World {
    static final int SIZE = 4;

    private World() {}

    static int rank() throws MPIException {
        return MPI.COMM_WORLD.getRank();
    }

    /** A copy of the world whose calls throw. */
    static Intracomm throwing() throws MPIException {
        Intracomm comm = MPI.COMM_WORLD.dup();
        comm.setErrhandler(MPI.ERRORS_RETURN);
        return comm;
    }

    /** The rank so many places further round the ring. */
    static int neighbour(int steps) throws MPIException {
        return Math.floorMod(rank() + steps, SIZE);
    }

    static int[] ints(int count, long seed) {
        return new SplittableRandom(seed).ints(count).toArray();
    }

    static IntBuffer direct(int... values) {
        return MPI.newIntBuffer(values.length).put(0, values);
    }

    static int[] contents(IntBuffer buffer) {
        int[] values = new int[buffer.capacity()];
        buffer.get(0, values);
        return values;
    }

    /** A name in rank 0's folder. */
    static Path shared(Path folder, String name) throws MPIException {
        char[] text = Arrays.copyOf(folder.toString().toCharArray(), 1024);
        MPI.COMM_WORLD.bcast(text, text.length, MPI.CHAR, 0);
        return Path.of(new String(text).trim(), name);
    }

    /** A file's ints, read without MPI. No rank goes on before all have read. */
    static int[] stored(Path file, ByteOrder order) throws IOException, MPIException {
        MPI.COMM_WORLD.barrier();
        IntBuffer ints = ByteBuffer.wrap(Files.readAllBytes(file)).order(order).asIntBuffer();
        MPI.COMM_WORLD.barrier();
        return contents(ints);
    }

    static int[] stored(Path file) throws IOException, MPIException {
        return stored(file, ByteOrder.nativeOrder());
    }

    static File create(Path file) throws MPIException {
        return new File(MPI.COMM_WORLD, file.toString(), MPI.MODE_CREATE | MPI.MODE_RDWR);
    }

    static File createRewritingGaps(Path file) throws MPIException {
        Info hints = new Info();
        hints.set("romio_ds_write", "enable");
        return new File(MPI.COMM_WORLD, file.toString(), MPI.MODE_CREATE | MPI.MODE_RDWR, hints);
    }

    static long counter(String name) throws MPIException {
        return Tool.performanceVariable(name).read();
    }

    static Datatype committed(Datatype type) throws MPIException {
        type.commit();
        return type;
    }

    static MPIException assertFails(int errorClass, ThrowingCallable call) {
        MPIException error = catchThrowableOfType(MPIException.class, call);
        assertThat(error).as("an error of class %d", errorClass).isNotNull();
        assertThat(error.getErrorClass()).as(error.getMessage()).isEqualTo(errorClass);
        return error;
    }
}
