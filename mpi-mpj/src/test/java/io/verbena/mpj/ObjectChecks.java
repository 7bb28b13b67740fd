package io.verbena.mpj;

import static io.verbena.mpj.Checks.left;
import static io.verbena.mpj.Checks.rank;
import static io.verbena.mpj.Checks.refused;
import static io.verbena.mpj.Checks.right;
import static io.verbena.mpj.Checks.size;
import static io.verbena.mpj.Checks.world;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.Serializable;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.List;
import mpi.Datatype;
import mpi.MPI;
import mpi.Op;
import mpi.Request;
import mpi.Status;
import mpi.User_function;

/** {@code MPI.OBJECT} and {@code MPI.PACKED}. */
final class ObjectChecks {
    private static final Op JOIN = new Op(
            new User_function() {
                @Override
                public void Call(Object in, int inOffset, Object inOut, int inOutOffset, int count, Datatype type) {
                    for (int i = 0; i < count; i++) {
                        ((String[]) inOut)[inOutOffset + i] =
                                ((String[]) in)[inOffset + i] + ((String[]) inOut)[inOutOffset + i];
                    }
                }
            },
            false);

    private record Holder(Object held) implements Serializable {}

    private ObjectChecks() {}

    public static void aProbeCountsThem() {
        int[][] rows = {{}, {rank}, new int[500_000], null};
        Request send = world.Isend(rows, 1, 3, MPI.OBJECT, right, 7);
        Status probed = world.Probe(MPI.ANY_SOURCE, MPI.ANY_TAG);
        assertThat(List.of(probed.source, probed.tag, probed.Get_count(MPI.OBJECT)))
                .containsExactly(left, 7, 3);
        int[][] in = {null, null, {1}, {2}};
        assertThat(world.Recv(in, 0, 4, MPI.OBJECT, left, 7).Get_count(MPI.OBJECT))
                .isEqualTo(3);
        send.Wait();
        assertThat(in).isEqualTo(new int[][] {{left}, new int[500_000], null, {2}});
    }

    public static void theyKeepTheirOrderAmongOtherMessages() {
        Object[] in = new Object[2];
        int[] number = new int[1];
        Request[] receives = {
            world.Irecv(in, 0, 1, MPI.OBJECT, left, 0),
            world.Irecv(number, 0, 1, MPI.INT, left, 0),
            world.Irecv(in, 1, 1, MPI.OBJECT, left, 0)
        };
        world.Barrier();
        world.Send(new String[] {"x".repeat(1 << 20)}, 0, 1, MPI.OBJECT, right, 0);
        world.Send(new int[] {5}, 0, 1, MPI.INT, right, 0);
        world.Ssend(new String[] {"last"}, 0, 1, MPI.OBJECT, right, 0);
        Request.Waitall(receives);
        assertThat(List.of(((String) in[0]).length(), number[0], in[1])).isEqualTo(List.of(1 << 20, 5, "last"));
        Request unmatched = world.Irecv(in, 0, 1, MPI.OBJECT, left, 1);
        unmatched.Cancel();
        assertThat(unmatched.Wait().Test_cancelled()).isTrue();
    }

    public static void derivedTypesSelectThem() {
        String[] letters = {"a", "b" + rank, "c", "d" + rank};
        Datatype odd = Datatype.Vector(2, 1, 2, MPI.OBJECT);
        Status status = world.Sendrecv_replace(letters, 1, 1, odd, right, 0, left, 0);
        assertThat(letters).containsExactly("a", "b" + left, "c", "d" + left);
        assertThat(List.of(status.Get_count(odd), status.Get_elements(odd))).containsExactly(1, 2);
    }

    public static void collectivesMoveThem() {
        String[] own = {null, "r" + rank};
        String[] all = new String[size];
        world.Allgather(own, 1, 1, MPI.OBJECT, all, 0, 1, MPI.OBJECT);
        assertThat(all).containsExactly("r0", "r1", "r2", "r3");
        world.Scatter(rank == 1 ? all : null, 0, 1, MPI.OBJECT, own, 0, 1, MPI.OBJECT, 1);
        assertThat(own).containsOnly("r" + rank);
        world.Alltoall(all.clone(), 0, 1, MPI.OBJECT, all, 0, 1, MPI.OBJECT);
        assertThat(all).containsOnly("r" + rank);
        world.Gatherv(
                own, 0, rank % 2, MPI.OBJECT, all, 1, new int[] {0, 1, 0, 1}, new int[] {0, 2, 0, 0}, MPI.OBJECT, 2);
        world.Bcast(all, 0, size, MPI.OBJECT, 2);
        assertThat(all).containsExactly("r2", "r3", "r2", "r1");
    }

    public static void functionsReduceThem() {
        String[] own = {"" + rank, "a", "b", "c"};
        String[] result = new String[2];
        world.Allreduce(own, 0, result, 0, 2, MPI.OBJECT, JOIN);
        assertThat(result).containsExactly("0123", "aaaa");
        world.Scan(own, 0, result, 1, 1, MPI.OBJECT, JOIN);
        assertThat(result[1]).isEqualTo("0123".substring(0, rank + 1));
        world.Reduce(own, 2, rank == 3 ? result : null, 0, 1, MPI.OBJECT, JOIN, 3);
        assertThat(result[0]).isEqualTo(rank == 3 ? "bbbb" : "0123");
        world.Reduce_scatter(own, 0, result, 0, new int[] {1, 1, 1, 1}, MPI.OBJECT, JOIN);
        assertThat(result[0]).isEqualTo(List.of("0123", "aaaa", "bbbb", "cccc").get(rank));
        refused(() -> world.Allreduce(own, 0, result, 0, 1, MPI.OBJECT, MPI.SUM), "User_function");
    }

    public static void oneThatCannotBeSerialisedFailsAtBothEnds() {
        Object[] bad = {new Holder(Thread.currentThread())};
        refused(() -> world.Send(bad, 0, 1, MPI.OBJECT, right, 0), "Holder", "java.lang.Thread");
        refused(() -> world.Recv(new Object[1], 0, 1, MPI.OBJECT, left, 0), "rank " + left, "java.lang.Thread");
        Object[] own = rank == 1 ? bad : new Object[] {"good"};
        refused(() -> world.Bcast(own, 0, 1, MPI.OBJECT, 1), "java.lang.Thread");
        refused(() -> world.Allgather(own, 0, 1, MPI.OBJECT, new Object[size], 0, 1, MPI.OBJECT), "java.lang.Thread");
        refused(
                () -> world.Allreduce(rank == 1 ? bad : new String[1], 0, new String[1], 0, 1, MPI.OBJECT, JOIN),
                "java.lang.Thread");
    }

    public static void messagesThatDoNotFitAreErrors() {
        // UCX stores no part of a truncated header, so there the body of a long message is never asked for.
        int length = "ucx".equals(System.getenv("OMPI_MCA_pml")) ? 100_000 : 1 << 20;
        Request big = world.Isend(new Object[] {new byte[length], 2}, 0, 2, MPI.OBJECT, right, 0);
        refused(() -> world.Recv(new Object[1], 0, 1, MPI.OBJECT, left, 0), "MPI_ERR_TRUNCATE");
        big.Wait();
        world.Send(new Object[] {1}, 0, 1, MPI.OBJECT, right, 0);
        refused(() -> world.Recv(new String[1], 0, 1, MPI.OBJECT, left, 0), "java.lang.Integer");
        world.Send(new byte[13], 0, 13, MPI.BYTE, right, 0);
        refused(() -> world.Recv(new Object[1], 0, 1, MPI.OBJECT, left, 0), "not sent as MPI.OBJECT");
        refused(() -> world.Send("text", 0, 1, MPI.OBJECT, right, 0), "array of objects");
    }

    public static void classesComeFromTheApplicationsLoader() throws Exception {
        URL[] place = {Holder.class.getProtectionDomain().getCodeSource().getLocation()};
        ClassLoader before = Thread.currentThread().getContextClassLoader();
        try (URLClassLoader own = new URLClassLoader(place, null)) {
            Thread.currentThread().setContextClassLoader(own);
            Object[] objects = {new Holder(1)};
            world.Sendrecv_replace(objects, 0, 1, MPI.OBJECT, right, 0, left, 0);
            assertThat(objects[0].getClass().getClassLoader()).isSameAs(own);
        } finally {
            Thread.currentThread().setContextClassLoader(before);
        }
    }

    public static void packedSectionsTravel() {
        mpjbuf.Buffer buffer = new mpjbuf.Buffer(mpjbuf.BufferFactory.create(100), MPI.SEND_OVERHEAD, 100);
        Datatype odd = Datatype.Vector(3, 1, 2, MPI.SHORT);
        int end = world.Pack(new short[] {0, 1, 2, 3, 4, (short) rank}, 1, 1, odd, buffer, 0);
        end = world.Pack(new String[] {"x".repeat(1000)}, 0, 1, MPI.OBJECT, buffer, end);
        end = world.Pack(new boolean[] {false, true}, 1, 1, MPI.BOOLEAN, buffer, end);
        int room = world.Pack_size(1, odd) + world.Pack_size(1, MPI.OBJECT) + world.Pack_size(1, MPI.BOOLEAN);
        mpjbuf.Buffer in = new mpjbuf.Buffer(room);
        assertThat(world.Sendrecv(buffer, 0, end, MPI.PACKED, right, 0, in, 0, room, MPI.PACKED, left, 0)
                        .Get_count(MPI.PACKED))
                .isEqualTo(end);
        short[] shorts = new short[3];
        String[] text = new String[2];
        boolean[] flag = new boolean[1];
        refused(() -> world.Unpack(in, 0, new int[3], 0, 3, MPI.INT), "holds SHORT");
        int at = world.Unpack(in, world.Unpack(in, 0, shorts, 0, 3, MPI.SHORT), text, 1, 1, MPI.OBJECT);
        assertThat(world.Unpack(in, at, flag, 0, 1, MPI.BOOLEAN)).isEqualTo(end);
        assertThat(new Object[] {shorts, text, flag}).isEqualTo(new Object[] {
            new short[] {1, 3, (short) left}, new String[] {null, "x".repeat(1000)}, new boolean[] {true}
        });
    }
}
