package io.verbena.system.network;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.function.IntFunction;
import mpi.MPI;
import mpi.MPIException;

/** A job in which every pair of ranks exchanges checked messages of many sizes. Each rank then prints a line. */
public final class Traffic {
    private static final int[] SIZES = {0, 8, 5000, 70_000, 4 << 20};

    private Traffic() {}

    public static void main(String[] args) throws MPIException, IOException {
        MPI.Init(args);
        int rank = MPI.COMM_WORLD.getRank();
        int size = MPI.COMM_WORLD.getSize();
        for (int step = 1; step < size; step++) {
            for (int bytes : SIZES) {
                exchange((rank + step) % size, (rank + size - step) % size, bytes, ByteBuffer::allocate);
                exchange((rank + step) % size, (rank + size - step) % size, bytes, ByteBuffer::allocateDirect);
            }
        }
        survivesFaults();
        String ucx = Files.readAllLines(Path.of("/proc/self/maps")).stream()
                .filter(line -> line.contains("/libucp."))
                .map(line -> line.substring(line.indexOf('/')))
                .findFirst()
                .orElse("none");
        MPI.Finalize();
        System.out.println("passed with UCX " + ucx);
    }

    private static void exchange(int to, int from, int bytes, IntFunction<ByteBuffer> allocate) throws MPIException {
        ByteBuffer in = allocate.apply(bytes);
        ByteBuffer out = allocate.apply(bytes).put(0, pattern(MPI.COMM_WORLD.getRank(), bytes));
        MPI.COMM_WORLD.sendRecv(out, bytes, MPI.BYTE, to, 0, in, bytes, MPI.BYTE, from, 0);
        if (!in.equals(ByteBuffer.wrap(pattern(from, bytes)))) {
            throw new AssertionError(bytes + " bytes from rank " + from + " are wrong");
        }
    }

    private static byte[] pattern(int seed, int length) {
        byte[] bytes = new byte[length];
        new SplittableRandom(seed).nextBytes(bytes);
        return bytes;
    }

    /** The JVM finds both of these by SIGSEGV, which a native library may have taken over. */
    private static void survivesFaults() {
        int caught = 0;
        for (int[] array : Arrays.asList(new int[1], null)) {
            try {
                caught += depth(array);
            } catch (NullPointerException | StackOverflowError expected) {
                caught++;
            }
        }
        if (caught != 2) {
            throw new AssertionError(caught + " faults were caught");
        }
    }

    private static int depth(int[] array) {
        return array.length == 0 ? 0 : 1 + depth(array);
    }
}
