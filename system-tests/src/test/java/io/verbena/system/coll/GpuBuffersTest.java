package io.verbena.system.coll;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;

import io.verbena.system.harness.Command;
import io.verbena.system.harness.Result;
import io.verbena.system.harness.StandIn;
import io.verbena.system.harness.UcxBed;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Random;
import java.util.stream.IntStream;
import mpi.Comm;
import mpi.Datatype;
import mpi.File;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Prequest;
import mpi.Request;
import mpi.Win;
import mpi.ext.GpuSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Device buffers, on a fake CUDA driver. */
class GpuBuffersTest {
    private static final int LONG = 25_000;

    @TempDir
    private Path folder;

    @Test
    void reducesDeviceBuffers() throws IOException {
        String driver = StandIn.build("fake-cuda.c", folder.resolve("libcuda.so.1"));

        Result result = Command.mpirun("-np", "2", "--mca", "mpi_cuda_support", "1", "-x", "LD_LIBRARY_PATH=" + folder)
                .java(Program.class, driver, folder.resolve("data").toString())
                .run();

        assertThat(result.assertHealthy().outLines())
                .containsExactlyInAnyOrder(
                        "0 sum [3, 30, 300] mixed [2, 20, 200] sparse [3, 10, 300] local [4, 40, 400]",
                        "0 overrun refused",
                        "0 repeated [23, 2] [12, 1]",
                        "1 repeated [23, 2] [11, 1]",
                        "0 interleaved [1, 2, 1, 2] [1, 2, 1, 2]",
                        "1 sum [3, 30, 300] mixed [2, 20, 200] sparse [3, 20, 300] local [5, 50, 500]",
                        "1 overrun refused",
                        "0 everywhere [2, 20, 200] [2, 0, 20] [3, 30, 300] [1, 10, 100]",
                        "1 everywhere [1, 10, 100] [1, 0, 10] [3, 30, 300] [2, 20, 200]",
                        "1 interleaved [1, 2, 1, 2] [1, 2, 1, 2]");
    }

    /** Rank 0's UCX seems built for CUDA. Rank 1's finds no device, so its buffers are staged. */
    @Test
    void passesLongRunsToAUcxThatTakesThem() throws IOException {
        String driver = StandIn.build("fake-cuda.c", folder.resolve("fake-cuda.so"));
        StandIn.beforeUcx("cuda-aware-ucx.c", folder, driver);

        Result result = Command.mpirun(
                        "--mca", "pml", "ucx", "--mca", "mpi_cuda_support", "1", "--mca", "coll_cuda_library", driver)
                .env("UCX_TLS", "sm,self")
                .with("-np", "1", "-x", "OMPI_MCA_pml_ucx_library_dir=" + folder)
                .java(Program.class, driver)
                .with(":", "-np", "1", "-x", "OMPI_MCA_pml_ucx_library_dir=" + UcxBed.CURRENT)
                .java(Program.class, driver)
                .run();

        assertThat(result.assertHealthy().outLines())
                .containsExactlyInAnyOrder(
                        "UCX sends 100000 bytes of CUDA memory",
                        "UCX receives 100000 bytes of CUDA memory",
                        "0 long true short true gaps true overrun true",
                        "1 long true short true gaps true overrun true");
    }

    @Test
    void loadsTheDriverOnlyOnRequest() {
        Command.mpirun("-np", "1", "--mca", "coll_cuda_library", "/nonexistent/libcuda.so")
                .java(Program.class)
                .run()
                .assertHealthy();
        Command.mpirun(
                        "-np",
                        "1",
                        "--mca",
                        "coll_cuda_library",
                        "/nonexistent/libcuda.so",
                        "--mca",
                        "coll",
                        "cuda,tuned")
                .java(Program.class)
                .run()
                .assertFailed(1, "/nonexistent/libcuda.so cannot be used", "mpi_cuda_support");
    }

    public static final class Program {
        private final MethodHandle allocate;
        private final MethodHandle backing;

        private Program(String driver) {
            SymbolLookup symbols = SymbolLookup.libraryLookup(driver, Arena.global());
            FunctionDescriptor type = FunctionDescriptor.of(JAVA_LONG, JAVA_LONG);
            allocate = Linker.nativeLinker().downcallHandle(symbols.findOrThrow("fake_allocate"), type);
            backing = Linker.nativeLinker().downcallHandle(symbols.findOrThrow("fake_backing"), type);
        }

        public static void main(String[] args) throws Throwable {
            MPI.Init(args);
            if (GpuSupport.inCollectives() != (args.length > 0) || GpuSupport.inAllCalls() != (args.length > 0)) {
                System.err.println("GpuSupport.inCollectives() is " + GpuSupport.inCollectives());
            }
            MPI.COMM_WORLD.allReduce(MPI.newIntBuffer(1), 1, MPI.INT, MPI.SUM);
            if (args.length == 1) {
                new Program(args[0]).exchange(MPI.COMM_WORLD, MPI.COMM_WORLD.getRank());
            } else if (args.length > 1) {
                new Program(args[0]).run(MPI.COMM_WORLD, MPI.COMM_WORLD.getRank(), args[1]);
            }
            MPI.Finalize();
        }

        private void run(Intracomm comm, int rank, String file) throws Throwable {
            int[] values = {rank + 1, 10 * (rank + 1), 100 * (rank + 1)};
            MemorySegment sum = onDevice(new int[3]);
            comm.allReduce(onDevice(values), sum, 3, MPI.INT, MPI.SUM);
            String line = rank + " sum " + contents(sum);

            MemorySegment mixed = onDevice(new int[3]);
            comm.iAllReduce(rank == 0 ? values : onDevice(values), mixed, 3, MPI.INT, MPI.MAX)
                    .waitFor();

            Datatype ends = Datatype.createVector(2, 1, 2, MPI.INT);
            ends.commit();
            MemorySegment sparse = onDevice(values);
            comm.allReduce(sparse, 1, ends, MPI.SUM);

            Comm.reduceLocal(values, sum, 3, MPI.INT, MPI.SUM);
            System.out.println(
                    line + " mixed " + contents(mixed) + " sparse " + contents(sparse) + " local " + contents(sum));

            interleave(comm, rank, ends);
            repeat(comm, rank);
            useEverywhere(comm, values, ends, file);

            comm.setErrhandler(MPI.ERRORS_RETURN);
            try {
                comm.allReduce(sparse.reinterpret(4000), 1000, MPI.INT, MPI.SUM);
            } catch (MPIException e) {
                System.out.println(rank + (e.getErrorClass() == MPI.ERR_BUFFER ? " overrun refused" : " " + e));
            }
        }

        /** Each start must read the device anew. */
        private void repeat(Intracomm comm, int rank) throws Throwable {
            MemorySegment own = onDevice(new int[] {0, 1});
            MemorySegment sum = onDevice(new int[2]);
            MemorySegment theirs = onDevice(new int[2]);
            Prequest[] requests = {
                comm.psendInit(own, 2, 1, MPI.INT, 1 - rank, 0, MPI.INFO_NULL),
                comm.precvInit(theirs, 1, 2, MPI.INT, 1 - rank, 0, MPI.INFO_NULL),
                comm.allReduceInit(own, sum, 2, MPI.INT, MPI.SUM, MPI.INFO_NULL)
            };
            for (int round = 0; round < 12; round++) {
                behind(own).set(JAVA_INT, 0, round + rank);
                Prequest.startAll(requests);
                requests[0].preadyRange(0, 1);
                Request.waitAll(requests);
            }
            System.out.println(rank + " repeated " + contents(sum) + " " + contents(theirs));
        }

        private void exchange(Intracomm comm, int rank) throws Throwable {
            int peer = 1 - rank;
            int[] theirs = new Random(peer).ints(LONG).toArray();
            MemorySegment out = onDevice(new Random(rank).ints(LONG).toArray());
            MemorySegment in = onDevice(new int[LONG]);
            comm.sendRecv(out, LONG, MPI.INT, peer, 0, in, LONG, MPI.INT, peer, 0);
            String line = rank + " long " + Arrays.equals(behind(in).toArray(JAVA_INT), theirs);

            comm.sendRecv(out.asSlice(4), 1, MPI.INT, peer, 0, in, 1, MPI.INT, peer, 0);
            line += " short " + (behind(in).get(JAVA_INT, 0) == theirs[1]);

            Datatype even = Datatype.createVector(LONG / 2, 1, 2, MPI.INT);
            even.commit();
            comm.sendRecv(out.asSlice(4), 1, even, peer, 0, in, 1, even, peer, 0);
            int[] seen = behind(in).toArray(JAVA_INT);
            line += " gaps " + IntStream.range(0, LONG).allMatch(i -> seen[i] == theirs[i | 1]);

            comm.setErrhandler(MPI.ERRORS_RETURN);
            try {
                comm.send(in.reinterpret(8L * LONG), 2 * LONG, MPI.INT, peer, 0);
            } catch (MPIException e) {
                System.out.println(line + " overrun " + (e.getErrorClass() == MPI.ERR_BUFFER));
            }
        }

        /** Two calls in flight fill each other's gaps: those of a datatype, and those between blocks. */
        private void interleave(Intracomm comm, int rank, Datatype ends) throws Throwable {
            MemorySegment strided = onDevice(new int[4]);
            MemorySegment listed = onDevice(new int[4]);
            Request[] requests = new Request[4];
            for (int i = 0; i < 2; i++) {
                int[] own = {i + 1, 0, i + 1};
                requests[i] = comm.iAllReduce(own, strided.asSlice(4L * i), 1, ends, MPI.MAX);
                requests[2 + i] =
                        comm.iAllGatherv(own, 1, MPI.INT, listed, new int[] {1, 1}, new int[] {i, i + 2}, MPI.INT);
            }
            Request.waitAll(requests);
            System.out.println(rank + " interleaved " + contents(strided) + " " + contents(listed));
        }

        private void useEverywhere(Intracomm comm, int[] values, Datatype ends, String name) throws Throwable {
            int rank = comm.getRank();
            MemorySegment received = onDevice(new int[3]);
            comm.sendRecv(onDevice(values), 3, MPI.INT, 1 - rank, 0, received, 3, MPI.INT, 1 - rank, 0);
            MemorySegment strided = onDevice(new int[3]);
            Request request = comm.iRecv(strided, 1, ends, 1 - rank, 1);
            comm.send(onDevice(values), 2, MPI.INT, 1 - rank, 1);
            request.waitFor();

            MemorySegment exposed = onDevice(values);
            try (Win win = new Win(exposed, exposed.byteSize(), 1, MPI.INFO_NULL, comm)) {
                win.fence(0);
                win.accumulate(onDevice(values), 3, MPI.INT, 1 - rank, 0, 3, MPI.INT, MPI.SUM);
                win.fence(0);
            }
            MemorySegment read = onDevice(new int[3]);
            try (File file = new File(comm, name, MPI.MODE_CREATE | MPI.MODE_RDWR)) {
                file.writeAtAll(12L * rank, onDevice(values), 3, MPI.INT);
                file.readAt(12L * rank, read, 3, MPI.INT);
            }
            System.out.println(rank + " everywhere " + contents(received) + " " + contents(strided) + " "
                    + contents(exposed) + " " + contents(read));
        }

        private MemorySegment onDevice(int[] values) throws Throwable {
            long bytes = (long) values.length * Integer.BYTES;
            MemorySegment device =
                    MemorySegment.ofAddress((long) allocate.invokeExact(bytes)).reinterpret(bytes);
            behind(device).copyFrom(MemorySegment.ofArray(values));
            return device;
        }

        private String contents(MemorySegment device) throws Throwable {
            return Arrays.toString(behind(device).toArray(JAVA_INT));
        }

        private MemorySegment behind(MemorySegment device) throws Throwable {
            return MemorySegment.ofAddress((long) backing.invokeExact(device.address()))
                    .reinterpret(device.byteSize());
        }
    }
}
