package io.verbena.system.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import mpi.Comm;
import mpi.Info;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/** What the tests of one job share. */
final class World {
    private World() {}

    /** A private copy of the world whose calls throw, so that no test sees another's messages. */
    static Intracomm fresh() throws MPIException {
        MPI.COMM_WORLD.setErrhandler(MPI.ERRORS_RETURN);
        return MPI.COMM_WORLD.dup();
    }

    /** Of keys and values in turn. */
    static Info info(String... words) throws MPIException {
        Info info = new Info();
        for (int i = 0; i < words.length; i += 2) {
            info.set(words[i], words[i + 1]);
        }
        return info;
    }

    /** The numbers that the members give, in their order; or "none" for a null handle. Frees the communicator. */
    static String members(Intracomm comm, int own) throws MPIException {
        try (comm) {
            if (comm.isNull()) {
                return "none";
            }
            int[] all = new int[comm.getSize()];
            comm.allGather(new int[] {own}, 1, MPI.INT, all, 1, MPI.INT);
            return Arrays.toString(all);
        }
    }

    /** The kind of hardware that an unguided split chooses, and the ranks that it puts with this one. */
    static String unguided(Intracomm comm) throws MPIException {
        Intracomm part = comm.splitType(MPI.COMM_TYPE_HW_UNGUIDED, 0, MPI.INFO_NULL);
        String kind = part.isNull() ? "" : part.getInfo().get("mpi_hw_resource_type") + " ";
        return kind + members(part, comm.getRank());
    }

    /** The other rank of this one's pair. */
    static int partner(Comm comm) throws MPIException {
        return comm.getRank() ^ 1;
    }

    static boolean isSender(Comm comm) throws MPIException {
        return comm.getRank() % 2 == 0;
    }

    /** Message sizes in bytes, around each power of two at which a transport may switch protocol, less its header. */
    static int[] sizes() {
        IntStream.Builder sizes = IntStream.builder().add(0).add(1);
        for (int edge = 8; edge <= 1 << 18; edge *= 2) {
            sizes.add(Math.max(edge - 65, 2)).add(edge - 1).add(edge).add(edge + 1);
        }
        return sizes.add(12 * 1024 - 65)
                .add(12 * 1024 + 1)
                .add((1 << 20) + 13)
                .build()
                .distinct()
                .toArray();
    }

    static byte[] bytes(int size, int seed) {
        byte[] bytes = new byte[size];
        new SplittableRandom(31L * size + seed).nextBytes(bytes);
        return bytes;
    }

    static int[] ints(int count, int seed) {
        return new SplittableRandom(seed).ints(count).toArray();
    }

    /** AssertJ compares arrays slowly. */
    static void assertSame(byte[] expected, byte[] actual) {
        assertThat(Arrays.mismatch(expected, actual))
                .as("first wrong byte of %d", expected.length)
                .isEqualTo(-1);
    }

    static MPIException assertFails(int errorClass, ThrowingCallable call) {
        MPIException error = catchThrowableOfType(MPIException.class, call);
        assertThat(error).as("an error of class %d", errorClass).isNotNull();
        assertThat(error.getErrorClass()).as(error.getMessage()).isEqualTo(errorClass);
        return error;
    }
}
