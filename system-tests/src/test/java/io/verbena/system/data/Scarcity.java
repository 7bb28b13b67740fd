package io.verbena.system.data;

import static io.verbena.system.data.World.assertFails;
import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import mpi.Datatype;
import mpi.File;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Win;

/** Two ranks, of which the second runs short of something. Takes what that is, and a folder. */
public final class Scarcity {
    static final Path MAPPING_LIMIT = Path.of("/proc/sys/vm/max_map_count");

    private Scarcity() {}

    public static void main(String[] args) throws Throwable {
        MPI.Init(args);
        MPI.COMM_WORLD.setErrhandler(MPI.ERRORS_RETURN);
        MPI.COMM_SELF.setErrhandler(MPI.ERRORS_RETURN);
        Path file = Path.of(args[1], "file");
        switch (args[0]) {
            case "mappings" -> mappings();
            case "descriptors" -> descriptors(file);
            case "contexts" -> contexts();
            default -> locks(file);
        }
        MPI.Finalize();
    }

    private static void mappings() throws Exception {
        if (World.rank() == 1) {
            long limit = Long.parseLong(Files.readAllLines(MAPPING_LIMIT).getFirst());
            try (FileChannel any = FileChannel.open(Path.of("/bin/sh"))) {
                for (long i = 0; i < limit - limit / 8 - 1000; i++) {
                    any.map(FileChannel.MapMode.READ_ONLY, 0, 1, Arena.global());
                }
            }
        }
        Callable<Win> shared = () -> new Win(8L, 1, MPI.INFO_NULL, MPI.COMM_WORLD, Win.FLAVOR_SHARED);
        List<Win> windows = exhaust(shared, MPI.ERR_NO_MEM, "and the JVM needs the rest; free some windows");
        assertAlike(windows.size());
        new Win(8L, 1, MPI.INFO_NULL, MPI.COMM_WORLD, Win.FLAVOR_PRIVATE).free();
        for (Win window : windows) {
            window.free();
        }
        shared.call().free();
        assertThat(assertFails(
                        MPI.ERR_NO_MEM, () -> new Win(1L << 45, 1, MPI.INFO_NULL, MPI.COMM_WORLD, Win.FLAVOR_PRIVATE)))
                .hasMessageContaining("on this host, which has");
    }

    private static void descriptors(Path path) throws Exception {
        List<String> ports = exhaust(Intracomm::openPort, MPI.ERR_PORT, "raise ulimit -n");
        for (String port : ports.subList(World.rank() * ports.size() / 2, ports.size())) {
            Intracomm.closePort(port);
        }
        List<File> files = exhaust(() -> World.create(path), MPI.ERR_IO, "raise ulimit -n");
        assertAlike(files.size());
        assertThat(Files.readAllBytes(path))
                .as("the application can still open files")
                .isEmpty();
        for (File file : files) {
            file.close();
        }
        World.create(path).close();
    }

    private static void contexts() throws Exception {
        List<Intracomm> own = World.rank() == 1 ? exhaust(MPI.COMM_SELF::dup, MPI.ERR_OTHER, "the limit") : List.of();
        assertFails(MPI.ERR_OTHER, MPI.COMM_WORLD::dup);
        assertFails(MPI.ERR_OTHER, () -> MPI.COMM_WORLD.split(0, 0));
        assertFails(MPI.ERR_OTHER, () -> MPI.COMM_WORLD.iDup().getRequest().waitFor());
        assertFails(MPI.ERR_OTHER, () -> new Win(MPI.INFO_NULL, MPI.COMM_WORLD));
        assertFails(MPI.ERR_OTHER, () -> MPI.COMM_WORLD.createIntercomm(MPI.COMM_SELF, 0, 1 - World.rank(), 0));
        if (!own.isEmpty()) {
            own.getFirst().free();
        }
        MPI.COMM_WORLD.dup().barrier();
    }

    private static void locks(Path path) throws Throwable {
        int n = 20_000;
        int rank = World.rank();
        int[] mine = IntStream.range(0, n).map(i -> 2 * i + rank).toArray();
        Datatype everyOther = World.committed(Datatype.createResized(MPI.INT, 0, 8));
        try (File file = World.create(path);
                File atomic = World.create(path);
                File rewriting = World.createRewritingGaps(path)) {
            atomic.setAtomicity(true);
            if (rank == 1) {
                refuseLocks();
            }
            file.setView(4L * rank, MPI.INT, everyOther, "native");
            for (int at = 0; at < n; at += 100) {
                file.writeAt(at, MPI.slice(World.direct(mine), at), 100, MPI.INT);
            }
            assertThat(World.stored(path)).isEqualTo(IntStream.range(0, 2 * n).toArray());
            for (File needsLocks : List.of(atomic, rewriting)) {
                assertThat(assertFails(MPI.ERR_IO, () -> needsLocks.writeAtAll(4L * rank, mine, 1, MPI.INT)))
                        .hasMessageContaining("cannot lock");
            }
            assertFails(MPI.ERR_UNSUPPORTED_OPERATION, () -> file.setAtomicity(true));
        }
    }

    /** Has the kernel answer this thread's {@code fcntl(F_OFD_SETLKW)} with {@code ENOLCK}, by a seccomp filter. */
    @SuppressWarnings("restricted")
    private static void refuseLocks() throws Throwable {
        long fcntl = System.getProperty("os.arch").equals("amd64") ? 72 : 25;
        long load = 0x20;
        long unlessEqualSkip = 0x15;
        long answer = 0x06;
        long[] filter = {
            load,
            unlessEqualSkip | 3L << 24 | fcntl << 32,
            load | 24L << 32,
            unlessEqualSkip | 1L << 24 | 38L << 32,
            answer | (0x50000L + 37) << 32,
            answer | 0x7fff0000L << 32
        };
        Linker linker = Linker.nativeLinker();
        MethodHandle prctl = linker.downcallHandle(
                linker.defaultLookup().findOrThrow("prctl"),
                FunctionDescriptor.of(JAVA_INT, JAVA_INT, JAVA_LONG, ADDRESS, JAVA_LONG, JAVA_LONG));
        MemorySegment program = Arena.global()
                .allocateFrom(
                        JAVA_LONG,
                        filter.length,
                        Arena.global().allocateFrom(JAVA_LONG, filter).address());
        int noNewPrivileges = 38;
        int setSeccomp = 22;
        assertThat((int) prctl.invokeExact(noNewPrivileges, 1L, MemorySegment.NULL, 0L, 0L))
                .isZero();
        assertThat((int) prctl.invokeExact(setSeccomp, 2L, program, 0L, 0L)).isZero();
    }

    private static <T> List<T> exhaust(Callable<T> maker, int errorClass, String text) {
        List<T> made = new ArrayList<>();
        assertThat(assertFails(errorClass, () -> {
                    while (true) {
                        made.add(maker.call());
                    }
                }))
                .hasMessageContaining(text);
        assertThat(made).isNotEmpty();
        return made;
    }

    private static void assertAlike(int count) throws MPIException {
        int[] counts = {count, count};
        MPI.COMM_WORLD.allGather(counts, 1, MPI.INT);
        assertThat(counts).containsOnly(count);
    }
}
