package io.verbena.system.dynamic;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.stream.Stream;
import mpi.Comm;
import mpi.Info;
import mpi.Intercomm;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;

/** What the tests spawn. Its first argument says what it does; it sends the rest, and its surroundings, to parent 0. */
public final class Child {
    private static final int LONG_MESSAGE = 300_000;

    private Child() {}

    public static void main(String[] args) throws MPIException {
        MPI.Init(args);
        Intercomm parent = Intercomm.getParent();
        switch (args[0]) {
            case "talk" -> {
                send(
                        parent,
                        0,
                        MPI.COMM_WORLD.getAttr(MPI.APPNUM) + " " + System.getProperty("user.dir") + " "
                                + System.getenv("GREETING") + " " + Arrays.asList(args));
                talkToAll(parent, true);
            }
            case "host" -> send(parent, 0, MPI.getProcessorName());
            case "introduce" -> {
                // Stays on the parents' side while they meet another job.
                try (Intracomm family = parent.merge(true)) {
                    Intercomm cousins = MPI.COMM_WORLD.createIntercomm(family, 0, 0, 7);
                    talkToAll(cousins, false);
                    cousins.disconnect();
                }
            }
            case "meet" -> {
                Intercomm cousins = parent.createIntercomm(MPI.COMM_WORLD, 0, 0, 7);
                talkToAll(cousins, true);
                cousins.disconnect();
            }
            case "regroup" -> regroup(parent, false);
            case "look-up" -> send(parent, 0, Intracomm.lookupName(args[1]));
            default -> throw new IllegalArgumentException(args[0]);
        }
        parent.disconnect();
        assertThat(Intercomm.getParent().isNull()).isTrue();
        MPI.Finalize();
    }

    /** Has every process of both sides exchange a long message with every other, and take part in a reduction. */
    static void talkToAll(Intercomm inter, boolean high) throws MPIException {
        try (Intracomm all = inter.merge(high)) {
            int rank = all.getRank();
            int size = all.getSize();
            assertThat(rank).isEqualTo(inter.getRank() + (high ? inter.getRemoteSize() : 0));
            byte[] out = new byte[LONG_MESSAGE];
            byte[] in = new byte[LONG_MESSAGE];
            Arrays.fill(out, (byte) rank);
            for (int step = 1; step < size; step++) {
                int from = (rank + size - step) % size;
                all.sendRecv(out, out.length, MPI.BYTE, (rank + step) % size, 0, in, in.length, MPI.BYTE, from, 0);
                assertThat(new byte[] {in[0], in[in.length - 1]}).containsOnly(from);
            }
            int[] sum = {rank};
            all.allReduce(sum, 1, MPI.INT, MPI.SUM);
            assertThat(sum[0]).isEqualTo(size * (size - 1) / 2);
        }
    }

    /** Has a child and the first of two parents, who leads them, accept the second parent. */
    static void regroup(Intercomm inter, boolean isParent) throws MPIException {
        try (Intracomm family = inter.merge(isParent);
                Intracomm side = family.split(family.getRank() / 2, 0)) {
            int rank = family.getRank();
            String port = rank == 1 ? Intracomm.openPort() : null;
            if (port != null) {
                send(family, 2, port);
            }
            Intercomm regrouped = rank == 2 ? side.connect(receive(family, 1), 0) : side.accept(port, 1);
            talkToAll(regrouped, rank == 2);
            regrouped.disconnect();
        }
    }

    static void send(Comm comm, int rank, String text) throws MPIException {
        comm.send(text.toCharArray(), text.length(), MPI.CHAR, rank, 1);
    }

    static String receive(Comm comm, int rank) throws MPIException {
        char[] text = new char[comm.probe(rank, 1).getCount(MPI.CHAR)];
        comm.recv(text, text.length, MPI.CHAR, rank, 1);
        return new String(text);
    }

    static Intercomm spawn(Intracomm parents, int count, Info info, String... arguments) throws MPIException {
        return parents.spawn("java", command(arguments), count, info, 0, null);
    }

    static String[] command(String... arguments) {
        return Stream.concat(Stream.of(Child.class.getName()), Stream.of(arguments))
                .toArray(String[]::new);
    }

    static Info info(String... keysAndValues) throws MPIException {
        Info info = new Info();
        for (int i = 0; i < keysAndValues.length; i += 2) {
            info.set(keysAndValues[i], keysAndValues[i + 1]);
        }
        return info;
    }
}
