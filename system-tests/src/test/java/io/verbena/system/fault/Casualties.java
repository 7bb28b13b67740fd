package io.verbena.system.fault;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.IntBuffer;
import java.util.ArrayList;
import java.util.List;
import mpi.File;
import mpi.Group;
import mpi.Intercomm;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Request;
import mpi.Win;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/** Scenes in each of which the last rank is lost, and the others check what ULFM promises. The arguments name the scenes. */
public final class Casualties {
    private static Intracomm comm;
    private static int rank;
    private static int last;

    private Casualties() {}

    public static void main(String[] args) throws MPIException, InterruptedException {
        MPI.Init(args);
        comm = MPI.COMM_WORLD;
        comm.setErrhandler(MPI.ERRORS_RETURN);
        if (!Intercomm.getParent().isNull()) {
            comm = Intercomm.getParent().merge(true);
            comm.setErrhandler(MPI.ERRORS_RETURN);
            assertWhole();
        }
        for (String scene : args) {
            rank = comm.getRank();
            last = comm.getSize() - 1;
            switch (scene) {
                case "messages" -> messages();
                case "halfway" -> dieHalfwayThroughACollective();
                case "throw" -> throwInAnIntercommunicator();
                case "memory" -> runOutOfMemoryWithAWindowAndAFile();
                case "replace" -> replace();
                case "outside" -> awaitALossFromOutside();
                default -> throw new IllegalArgumentException(scene);
            }
            assertWhole();
        }
        System.out.println("survived");
        MPI.Finalize();
    }

    private static void messages() throws MPIException {
        int[] got = {-1};
        Request wildcard = rank == 0 ? comm.iRecv(got, 1, MPI.INT, MPI.ANY_SOURCE, 1) : null;
        assertThat(comm.agree(rank == 1 ? 6 : 3)).isEqualTo(2);
        if (rank == last) {
            Runtime.getRuntime().halt(9);
        }
        fails(MPI.ERR_PROC_FAILED, () -> comm.recv(new int[1], 1, MPI.INT, last, 0));
        fails(MPI.ERR_PROC_FAILED, () -> comm.sSend(new int[1], 1, MPI.INT, last, 0));
        fails(MPI.ERR_PROC_FAILED, () -> comm.probe(last, 0));
        fails(MPI.ERR_PROC_FAILED, () -> comm.recv(new int[1], 1, MPI.INT, MPI.ANY_SOURCE, 2));
        fails(MPI.ERR_PROC_FAILED, comm::barrier);
        assertThat(Group.translateRanks(comm.getFailed(), new int[] {0}, comm.getGroup()))
                .containsExactly(last);
        assertThat(comm.ackFailed(0)).isZero();
        if (wildcard != null) {
            fails(MPI.ERR_PROC_FAILED_PENDING, wildcard::waitFor);
        } else {
            assertThat(comm.ackFailed(5)).isOne();
        }

        // One rank's missing acknowledgement fails the agreement everywhere, and the flag is agreed all the same.
        int[] flag = {~(1 << rank)};
        fails(MPI.ERR_PROC_FAILED, () -> comm.iAgree(flag).waitFor());
        assertThat(flag).containsExactly(-1 << last);
        assertThat(comm.ackFailed(1)).isOne();
        assertThat(comm.agree(1)).isOne();
        if (wildcard != null) {
            assertThat(wildcard.waitStatus().getSource()).isOne();
            assertThat(got).containsExactly(42);
        } else if (rank == 1) {
            comm.send(new int[] {42}, 1, MPI.INT, 0, 1);
        }

        assertThat(comm.isRevoked()).isFalse();
        comm.agree(1);
        if (rank == 0) {
            comm.revoke();
        }
        fails(MPI.ERR_REVOKED, () -> comm.recv(new int[1], 1, MPI.INT, (rank + 1) % last, 3));
        fails(MPI.ERR_REVOKED, () -> comm.send(new int[1], 1, MPI.INT, 0, 3));
        assertThat(comm.isRevoked()).isTrue();
        assertThat(comm.agree(5)).isEqualTo(5);
        comm = comm.iShrink();
        comm.getRequest().waitFor();
        assertThat(List.of(comm.getRank(), comm.getSize())).containsExactly(rank, last);
    }

    private static void dieHalfwayThroughACollective() throws MPIException {
        comm.barrier();
        int each = 1 << 20;
        Request exchange =
                comm.iAllToAll(new int[each * (last + 1)], each, MPI.INT, new int[each * (last + 1)], each, MPI.INT);
        if (rank == last) {
            for (int turn = 0; turn < 200; turn++) {
                exchange.test();
            }
            Runtime.getRuntime().halt(9);
        }
        try {
            exchange.waitFor();
        } catch (MPIException e) {
            assertThat(e.getErrorClass()).isEqualTo(MPI.ERR_PROC_FAILED);
        }
        fails(MPI.ERR_PROC_FAILED, comm::barrier);
        comm = comm.shrink();
    }

    private static void throwInAnIntercommunicator() throws MPIException {
        Intercomm sides = comm.createIntercomm(comm.split(Math.min(rank, 1), 0), 0, rank == 0 ? 1 : 0, 0);
        assertThat(sides.agree(rank == 0 ? 1 : 2)).isEqualTo(rank == 0 ? 2 : 1);
        if (rank == last) {
            throw new IllegalStateException("a bug");
        }
        fails(MPI.ERR_PROC_FAILED, () -> sides.agree(1));
        Intercomm rest = sides.shrink();
        assertThat(rest.getSize() + rest.getRemoteSize()).isEqualTo(last);
        comm = rest.merge(rank > 0);
    }

    private static void runOutOfMemoryWithAWindowAndAFile() throws MPIException {
        IntBuffer exposed = MPI.newIntBuffer(4);
        Win window = new Win(exposed, 4, 1, MPI.INFO_NULL, comm);
        window.setErrhandler(MPI.ERRORS_RETURN);
        File file = new File(comm, "shared", MPI.MODE_CREATE | MPI.MODE_RDWR);
        if (rank == last) {
            window.lock(MPI.LOCK_EXCLUSIVE, 0, 0);
            window.flush(0);
        }
        comm.agree(1);
        for (List<long[]> hoard = new ArrayList<>(); rank == last; ) {
            hoard.add(new long[1 << 20]);
            assertThat(hoard).isNotEmpty();
        }
        for (int target : new int[] {0, last}) {
            fails(MPI.ERR_PROC_FAILED, () -> {
                window.lock(MPI.LOCK_EXCLUSIVE, target, 0);
                window.get(MPI.newIntBuffer(1), 1, MPI.INT, target, 0, 1, MPI.INT);
                window.unlock(target);
            });
        }
        fails(MPI.ERR_PROC_FAILED, () -> file.writeAtAll(4L * rank, new int[1], 1, MPI.INT));
        file.writeAt(4L * rank, new int[] {rank}, 1, MPI.INT);
        fails(MPI.ERR_PROC_FAILED, file::close);
        fails(MPI.ERR_PROC_FAILED, window::free);
        comm = comm.shrink();
    }

    private static void replace() throws MPIException {
        String[] command = {"-cp", System.getProperty("java.class.path"), Casualties.class.getName()};
        comm = comm.spawn("java", command, 1, MPI.INFO_NULL, 0, null).merge(false);
        assertThat(comm.getSize()).isEqualTo(last + 2);
    }

    private static void awaitALossFromOutside() throws MPIException, InterruptedException {
        System.out.println("ready");
        while (comm.getFailed().getSize() == 0) {
            try {
                comm.allReduce(new int[10_000], 10_000, MPI.INT, MPI.SUM);
                Thread.sleep(10);
            } catch (MPIException e) {
                assertThat(e.getErrorClass()).isEqualTo(MPI.ERR_PROC_FAILED);
            }
        }
        comm = comm.shrink();
    }

    private static void assertWhole() throws MPIException {
        int[] count = {1};
        comm.allReduce(count, 1, MPI.INT, MPI.SUM);
        assertThat(count).containsExactly(comm.getSize());
    }

    private static void fails(int errorClass, ThrowingCallable call) {
        assertThatThrownBy(call)
                .isInstanceOfSatisfying(
                        MPIException.class,
                        e -> assertThat(e.getErrorClass()).as("%s", e).isEqualTo(errorClass));
    }
}
