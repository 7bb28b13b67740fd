package io.verbena.system.dynamic;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import mpi.Info;
import mpi.Intercomm;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Request;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/** A job of its own in a meeting between jobs. Its first argument is its role. */
public final class Party {
    private static final String SERVICE = "party";
    private static final Duration TIME_TO_ENTER_FINALIZE = Duration.ofMillis(300);

    private Party() {}

    public static void main(String[] args) throws MPIException, InterruptedException {
        MPI.Init(args);
        switch (args[0]) {
            case "serve" -> serve(Integer.parseInt(args[1]));
            case "outlive" -> outliveAClient();
            case "call" -> call(args[1]);
            case "spawn" -> spawn(Integer.parseInt(args[1]), Child.info(Arrays.copyOfRange(args, 2, args.length)));
            case "regroup" -> regroupWithChild();
            case "publish" -> publishToChild();
            default -> throw new IllegalArgumentException(args[0]);
        }
        MPI.Finalize();
    }

    private static void serve(int clients) throws MPIException {
        boolean root = MPI.COMM_WORLD.getRank() == 0;
        String port = root ? Intracomm.openPort() : null;
        if (port != null) {
            Intracomm.publishName(SERVICE, Child.info("ompi_global_scope", "true"), port);
            System.out.println("open");
        }
        for (int i = 0; i < clients; i++) {
            Intercomm client = MPI.COMM_WORLD.accept(port, 0);
            Child.talkToAll(client, false);
            client.disconnect();
            System.out.println("served");
        }
    }

    /** Has operations of every kind open when a client dies, and then serves the next. */
    private static void outliveAClient() throws MPIException {
        String port = Intracomm.openPort();
        Intracomm.publishName(SERVICE, Child.info("ompi_global_scope", "true"), port);
        System.out.println("open");
        Intercomm client = MPI.COMM_WORLD.accept(port, 0);
        client.setErrhandler(MPI.ERRORS_RETURN);
        int[] first = new int[1];
        client.recv(first, 1, MPI.INT, 0, 0);
        assertThat(first).containsExactly(42);
        Request send = client.iSend(MPI.newByteBuffer(1 << 20), 1 << 20, MPI.BYTE, 0, 1);
        Request receive = client.iRecv(MPI.newIntBuffer(1), 1, MPI.INT, MPI.ANY_SOURCE, 1);
        Request barrier = client.iBarrier();
        client.send(first, 1, MPI.INT, 0, 0);
        for (ThrowingCallable call : List.<ThrowingCallable>of(
                () -> client.probe(0, 2),
                send::waitFor,
                receive::waitFor,
                barrier::waitFor,
                () -> client.send(first, 1, MPI.INT, 0, 0),
                client::barrier)) {
            assertThatExceptionOfType(MPIException.class)
                    .isThrownBy(call)
                    .extracting(MPIException::getErrorClass)
                    .isEqualTo(MPI.ERR_PROC_FAILED);
        }
        client.free();
        System.out.println("outlived");
        Intercomm next = MPI.COMM_WORLD.accept(port, 0);
        Child.talkToAll(next, false);
        next.disconnect();
    }

    private static void call(String manner) throws MPIException, InterruptedException {
        Intercomm server = MPI.COMM_WORLD.connect(Intracomm.lookupName(SERVICE), 0);
        if (manner.equals("and-die-on-cue")) {
            server.send(new int[] {42}, 1, MPI.INT, 0, 0);
            server.recv(new int[1], 1, MPI.INT, 0, 0);
            Runtime.getRuntime().halt(3);
        }
        if (manner.equals("and-die")) {
            Runtime.getRuntime().halt(3);
        }
        if (manner.equals("and-die-behind-the-root")) {
            if (MPI.COMM_WORLD.getRank() == 0) {
                return;
            }
            Thread.sleep(TIME_TO_ENTER_FINALIZE);
            Runtime.getRuntime().halt(3);
        }
        Child.talkToAll(server, true);
        server.disconnect();
        if (manner.equals("and-linger")) {
            Thread.sleep(Duration.ofMinutes(5));
        }
    }

    /** The second round needs the slots of the first. */
    private static void spawn(int count, Info info) throws MPIException {
        for (int round = 0; round < 2; round++) {
            Intercomm children = Child.spawn(MPI.COMM_WORLD, count, info, "host");
            List<String> hosts = new ArrayList<>();
            for (int child = 0; child < count; child++) {
                hosts.add(Child.receive(children, child));
            }
            System.out.println("children on " + hosts);
            children.disconnect();
        }
    }

    private static void regroupWithChild() throws MPIException {
        Intercomm child = Child.spawn(MPI.COMM_WORLD, 1, MPI.INFO_NULL, "regroup");
        Child.regroup(child, true);
        child.disconnect();
    }

    private static void publishToChild() throws MPIException {
        Intracomm.publishName(SERVICE, "inherited");
        Intercomm child = Child.spawn(MPI.COMM_WORLD, 1, MPI.INFO_NULL, "look-up", SERVICE);
        System.out.println(Child.receive(child, 0));
        child.disconnect();
    }
}
