package io.verbena.system.dynamic;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import io.verbena.junit.MpiTest;
import io.verbena.system.harness.EveryTransport;
import io.verbena.system.harness.Transports;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import mpi.Info;
import mpi.Intercomm;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

@MpiTest(ranks = 2, launches = EveryTransport.class)
@Transports({"sm", "tcp", "ucx-sm"})
class DynamicProcessesTest {
    private final Intracomm world = MPI.COMM_WORLD;
    private int rank;

    @BeforeEach
    void returnErrors() throws MPIException {
        MPI.COMM_WORLD.setErrhandler(MPI.ERRORS_RETURN);
        MPI.COMM_SELF.setErrhandler(MPI.ERRORS_RETURN);
        rank = world.getRank();
    }

    @Test
    void spawnedProgramsGetExactlyWhatTheRootGave() throws MPIException {
        assertThat(Intercomm.getParent().isNull()).isTrue();
        int[] codes = {-1, -1};
        Intercomm children = world.spawnMultiple(
                rank == 1 ? new String[] {"java", "java"} : new String[0],
                new String[][] {Child.command("talk", ":", "", "é $(x)"), Child.command("talk")},
                new int[] {1, 1},
                new Info[] {MPI.INFO_NULL, Child.info("wdir", "/", "env", "GREETING=a b")},
                1,
                codes);

        assertThat(codes).containsOnly(MPI.SUCCESS);
        if (rank == 0) {
            assertThat(Child.receive(children, 0))
                    .isEqualTo("0 " + System.getProperty("user.dir") + " null [talk, :, , é $(x)]");
            assertThat(Child.receive(children, 1)).isEqualTo("1 / a b [talk]");
        }
        Child.talkToAll(children, false);
        children.disconnect();
    }

    @Test
    void aProgramThatIsNotMpisIsStartedAndNotWaitedFor() throws MPIException, IOException, InterruptedException {
        Path gate =
                rank == 1 ? Files.createTempFile(Path.of("target"), "gate", "").toAbsolutePath() : Path.of("");
        int[] codes = {-1};
        String[] script = {"-c", "until [ -s \"$0\" ]; do sleep 0.05; done; rm \"$0\"", gate.toString()};
        assertThat(world.spawn(
                                "sh",
                                script,
                                1,
                                rank == 1 ? Child.info("ompi_non_mpi", "true") : MPI.INFO_NULL,
                                1,
                                codes)
                        .isNull())
                .isTrue();
        assertThat(codes).containsOnly(MPI.SUCCESS);
        if (rank == 1) {
            Files.writeString(gate, "go");
            while (Files.exists(gate)) {
                Thread.sleep(10);
            }
        }
    }

    @Test
    void twoSpawnedJobsMeetThroughTheirParents() throws MPIException {
        Intercomm first = Child.spawn(world, 1, MPI.INFO_NULL, "introduce");
        Intercomm second = Child.spawn(world, 1, MPI.INFO_NULL, "meet");
        try (Intracomm family = first.merge(false)) {
            Intercomm cousins = second.createIntercomm(family, 0, 0, 7);
            assertThat(cousins.getSize()).isEqualTo(3);
            Child.talkToAll(cousins, false);
            cousins.disconnect();
        }
        first.disconnect();
        second.disconnect();
    }

    @Test
    void aSpawnThatFailsIsAnErrorOnEveryRank() {
        int[] codes = new int[1];
        assertFails(
                MPI.ERR_SPAWN,
                "no-such-program",
                () -> world.spawn("no-such-program", null, 1, MPI.INFO_NULL, 0, codes));
        assertThat(codes).containsOnly(MPI.ERR_SPAWN);
        assertFails(
                MPI.ERR_SPAWN, "without calling MPI.Init", () -> world.spawn("true", null, 1, MPI.INFO_NULL, 0, null));
        assertFails(MPI.ERR_SPAWN, "not a host name", () -> Child.spawn(world, 1, Child.info("host", "-oX"), "host"));
        assertFails(MPI.ERR_ARG, "maxprocs", () -> Child.spawn(world, 0, MPI.INFO_NULL, "host"));
    }

    @Test
    void aPortIsFoundByNameAndOutlastsCallersWhoGiveUp() throws MPIException {
        String service = "a service = é";
        String port = rank == 0 ? Intracomm.openPort() : "";
        if (rank == 0) {
            Intracomm.publishName(service, port);
        }
        world.barrier();
        String found = Intracomm.lookupName(service);
        assertThat(found.length()).isLessThan(MPI.MAX_PORT_NAME);
        assertFails(MPI.ERR_SERVICE, "published already", () -> Intracomm.publishName(service, "other"));
        if (rank == 1) {
            String wrongKey = found.replaceFirst("/[0-9a-f]+/", "/" + "0".repeat(32) + "/");
            assertFails(MPI.ERR_PORT, "hung up", () -> MPI.COMM_SELF.connect(wrongKey, 0));
            assertFails(
                    MPI.ERR_PORT, "did not accept", () -> MPI.COMM_SELF.connect(found, Child.info("timeout", "1"), 0));
            assertFails(MPI.ERR_PORT, "another process", () -> MPI.COMM_SELF.accept(found, 0));
        }
        world.barrier();

        Intercomm inter = rank == 0 ? MPI.COMM_SELF.accept(port, 0) : MPI.COMM_SELF.connect(found, 0);
        Child.talkToAll(inter, rank == 1);
        inter.disconnect();

        if (rank == 0) {
            Intracomm.unpublishName(service, port);
            Intracomm.closePort(port);
        }
        world.barrier();
        assertFails(MPI.ERR_NAME, "not published", () -> Intracomm.lookupName(service));
        assertFails(MPI.ERR_SERVICE, "not published", () -> Intracomm.unpublishName(service, found));
        assertFails(MPI.ERR_PORT, "not a port name", () -> world.connect("nonsense", 1));
    }

    @Test
    void joinLeavesItsSocketUsable() throws MPIException, IOException {
        InetAddress loopback = InetAddress.getLoopbackAddress();
        try (ServerSocket listener = new ServerSocket(0, 1, loopback)) {
            int[] port = {listener.getLocalPort()};
            world.bcast(port, 1, MPI.INT, 0);
            try (Socket socket = rank == 0 ? listener.accept() : new Socket(loopback, port[0])) {
                Intercomm inter = Intercomm.join(socket);
                Child.talkToAll(inter, rank == 1);
                inter.disconnect();
                socket.getOutputStream().write(rank);
                assertThat(socket.getInputStream().read()).isEqualTo(1 - rank);
            }
        }
    }

    private static void assertFails(int errorClass, String text, ThrowingCallable call) {
        assertThatExceptionOfType(MPIException.class)
                .isThrownBy(call)
                .withMessageContaining(text)
                .extracting(MPIException::getErrorClass)
                .isEqualTo(errorClass);
    }
}
