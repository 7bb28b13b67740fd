package io.verbena.system.api;

import static io.verbena.system.api.World.assertFails;
import static io.verbena.system.api.World.info;
import static io.verbena.system.api.World.members;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import mpi.Errhandler;
import mpi.Group;
import mpi.Intercomm;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Request;
import mpi.Session;

/** Four ranks that never call Init, of which the first is a program by itself. The argument is a folder that all see. */
final class SessionsOnly {
    private final Session session;
    private final Group world;
    private final int rank;

    private SessionsOnly(Session session) throws MPIException {
        this.session = session;
        world = session.getGroup("mpi://WORLD");
        rank = world.getRank();
    }

    static void main(String[] args) throws Exception {
        Session first = new Session(info("thread_level", "MPI_THREAD_SERIALIZED"), MPI.ERRORS_RETURN);
        assertThat(first.getInfo().get("thread_level")).isEqualTo("MPI_THREAD_SERIALIZED");
        assertThat(first.getInfo().get("mpi_memory_alloc_kinds")).isEqualTo("mpi,system");
        first.free();
        assertThat(first.isNull()).isTrue();
        assertFails(MPI.ERR_SESSION, first::getNumPsets);
        assertFails(MPI.ERR_SESSION, first::free);
        assertThat(MPI.isInitialized() || MPI.isFinalized()).isFalse();
        assertThatThrownBy(MPI::Finalize).hasMessageContaining("not initialized");

        int rank;
        try (Session session = open()) {
            SessionsOnly checks = new SessionsOnly(session);
            rank = checks.rank;
            checks.processSets();
            checks.mistakes();
            checks.groupsInAnyOrder();
            checks.tagsTellThreadsApart();
            checks.intercommunicators();
            checks.buffers();
            checks.splits();
        }
        leaveOneByOne(rank, Path.of(args[0]));
    }

    private static Session open() throws MPIException {
        return new Session(MPI.INFO_NULL, MPI.ERRORS_RETURN);
    }

    private Intracomm create(Group group, String tag) throws MPIException {
        return session.createComm(group, tag, MPI.INFO_NULL, MPI.ERRORS_RETURN);
    }

    private void processSets() throws MPIException {
        List<String> names = new ArrayList<>();
        for (int i = 0; i < session.getNumPsets(); i++) {
            String name = session.getNthPset(i);
            assertThat(session.getPsetInfo(name).get("mpi_size"))
                    .isEqualTo(Integer.toString(session.getGroup(name).getSize()));
            names.add(name);
        }
        assertThat(names).containsExactly("mpi://WORLD", "mpi://SELF", "mpix://SHARED", "mpix://APP/0", "mpix://APP/1");
        assertThat(members(create(session.getGroup("mpi://SELF"), ""), rank)).isEqualTo("[" + rank + "]");
        assertThat(members(create(session.getGroup("mpix://APP/" + Math.min(rank, 1)), "app"), rank))
                .isEqualTo(rank == 0 ? "[0]" : "[1, 2, 3]");
    }

    private void mistakes() throws MPIException {
        assertFails(MPI.ERR_INFO_VALUE, () -> new Session(info("thread_level", "many"), MPI.ERRORS_RETURN));
        assertFails(MPI.ERR_ERRHANDLER, () -> new Session(MPI.INFO_NULL, null));
        assertFails(MPI.ERR_ARG, () -> session.getNthPset(session.getNumPsets()));
        assertFails(MPI.ERR_ARG, () -> session.getPsetInfo("mpi://world"));
        assertFails(MPI.ERR_ARG, () -> create(world, "t".repeat(MPI.MAX_STRINGTAG_LEN)));
        assertFails(MPI.ERR_GROUP, () -> create(world.excl(new int[] {rank}), "others"));
        assertThat(create(MPI.GROUP_EMPTY, "nobody").isNull()).isTrue();

        List<Object> heard = new ArrayList<>();
        session.setErrhandler(new Errhandler((handle, error) -> heard.addAll(List.of(handle, error.getErrorClass()))));
        session.callErrhandler(MPI.ERR_OTHER);
        assertFails(MPI.ERR_RANK, () -> world.incl(new int[] {0, 1}).incl(new int[] {2}));
        assertFails(MPI.ERR_GROUP, () -> create(null, "goes to the call's own handler"));
        assertThat(heard).containsExactly(session, MPI.ERR_OTHER, session, MPI.ERR_RANK);
        session.setErrhandler(MPI.ERRORS_RETURN);
    }

    /** One tag serves groups that overlap, and those outside a group run ahead to the next. */
    private void groupsInAnyOrder() throws MPIException {
        String tag = "t".repeat(MPI.MAX_STRINGTAG_LEN - 1);
        for (int round = 0; round < 5; round++) {
            for (int[] ranks : new int[][] {{1, 0}, {2, 0}, {3, 1, 2}, {3, 0}, {2, 0, 3, 1}, {0, 1, 2, 3}}) {
                Group group = world.incl(ranks);
                if (group.getRank() != MPI.UNDEFINED) {
                    assertThat(members(create(group, tag), rank)).isEqualTo(Arrays.toString(ranks));
                }
            }
        }
    }

    /** The tags have one hash code, and the threads start in another order in each rank. */
    private void tagsTellThreadsApart() throws Exception {
        List<String> tags = List.of("AaAa", "AaBB", "BBAa", "BBBB");
        List<Future<String>> results = new ArrayList<>();
        try (ExecutorService threads = Executors.newCachedThreadPool()) {
            for (int i = 0; i < tags.size(); i++) {
                int which = (i + rank) % tags.size();
                results.add(threads.submit(() -> members(create(world, tags.get(which)), which)));
            }
        }
        for (int i = 0; i < tags.size(); i++) {
            int which = (i + rank) % tags.size();
            assertThat(results.get(i).get())
                    .isEqualTo(List.of(which, which, which, which).toString());
        }
    }

    private void intercommunicators() throws MPIException {
        Group one = world.incl(new int[] {2});
        Group rest = world.incl(new int[] {3, 0, 1});
        try (Intercomm inter =
                rank == 2 ? join(one, 0, rest, 1) : join(rest, 1, rank == 0 ? one : null, rank == 0 ? 0 : -5)) {
            assertThat(Group.compare(inter.getRemoteGroup(), rank == 2 ? rest : one))
                    .isEqualTo(MPI.IDENT);
            assertThat(members(inter.merge(rank == 2), rank)).isEqualTo("[3, 0, 1, 2]");
        }
        assertThat(join(world, 0, MPI.GROUP_EMPTY, 0).isNull()).isTrue();
        assertFails(MPI.ERR_GROUP, () -> join(world, 0, one, 0));
        assertFails(MPI.ERR_RANK, () -> join(world, 4, one, 0));
    }

    private Intercomm join(Group local, int leader, Group remote, int remoteLeader) throws MPIException {
        return session.createIntercomm(local, leader, remote, remoteLeader, "inter", MPI.INFO_NULL, MPI.ERRORS_RETURN);
    }

    private void buffers() throws MPIException {
        byte[] data = World.bytes(1 << 20, 0);
        byte[] buffer = new byte[data.length + MPI.BSEND_OVERHEAD];
        try (Intracomm comm = create(world, "buffers");
                Intracomm derived = comm.split(0, 0);
                Session other = open();
                Intracomm apart = other.createComm(world, "buffers", MPI.INFO_NULL, MPI.ERRORS_RETURN)) {
            session.attachBuffer(buffer);
            assertFails(MPI.ERR_BUFFER, () -> apart.bSend(data, data.length, MPI.BYTE, rank ^ 1, 0));
            derived.bSend(data, data.length, MPI.BYTE, rank ^ 1, 0);
            assertFails(MPI.ERR_BUFFER, () -> comm.bSend(data, data.length, MPI.BYTE, rank ^ 1, 0));
            Request flush = session.iFlushBuffer();
            assertThat(flush.test()).isFalse();
            comm.barrier();
            byte[] received = new byte[data.length];
            derived.recv(received, received.length, MPI.BYTE, rank ^ 1, 0);
            World.assertSame(data, received);
            flush.waitFor();
            session.flushBuffer();
            assertThat(session.detachBuffer()).isSameAs(buffer);
        }
    }

    private void splits() throws MPIException {
        try (Intracomm comm = create(world, "splits")) {
            String host = split(comm, MPI.COMM_TYPE_HW_GUIDED, "mpi_hw_resource_type", "mpi_shared_memory");
            assertThat(split(comm, MPI.COMM_TYPE_RESOURCE_GUIDED, "mpi_hw_resource_type", "hwloc://Machine"))
                    .isEqualTo(host);
            assertThat(split(comm, MPI.COMM_TYPE_RESOURCE_GUIDED, "mpi_pset_name", "mpix://SHARED"))
                    .isEqualTo(host);
            assertThat(split(comm, MPI.COMM_TYPE_RESOURCE_GUIDED, "mpi_pset_name", "mpix://APP/1"))
                    .isEqualTo(rank == 0 ? "none" : "[1, 2, 3]");
            assertThat(split(comm, MPI.COMM_TYPE_HW_GUIDED, "mpi_hw_resource_type", "abacus"))
                    .isEqualTo("none");
            assertThat(split(comm, MPI.COMM_TYPE_HW_GUIDED)).isEqualTo("none");
            assertThat(split(comm, rank == 1 ? MPI.UNDEFINED : MPI.COMM_TYPE_HW_GUIDED, "mpi_hw_resource_type", "host"))
                    .isEqualTo(rank == 1 ? "none" : host.replace(", 1", ""));
            System.out.println(rank + ": host " + host + ", unguided " + World.unguided(comm));
            assertFails(
                    MPI.ERR_INFO,
                    () -> split(
                            comm, MPI.COMM_TYPE_RESOURCE_GUIDED, "mpi_pset_name", "x", "mpi_hw_resource_type", "y"));
            assertFails(MPI.ERR_ARG, () -> split(comm, 99));
        }
    }

    private String split(Intracomm comm, int type, String... hints) throws MPIException {
        return members(comm.splitType(type, 0, info(hints)), rank);
    }

    /**
     * Rank 0 opens and closes sessions while the others stay away from MPI with one open. Then it exits, and must wait for
     * them beyond {@code mpi_exit_grace_ms}.
     */
    private static void leaveOneByOne(int rank, Path folder) throws MPIException, IOException, InterruptedException {
        Path closed = folder.resolve("closed");
        if (rank == 0) {
            for (int i = 0; i < 100; i++) {
                open().close();
            }
            Files.createFile(closed);
            System.exit(0);
        }
        try (Session session = open()) {
            while (!Files.exists(closed)) {
                Thread.sleep(5);
            }
            Thread.sleep(400);
            assertThat(members(new SessionsOnly(session).create(session.getGroup("mpix://APP/1"), "last"), rank))
                    .isEqualTo("[1, 2, 3]");
        }
    }
}
