package io.verbena.system.data;

import static io.verbena.system.data.World.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.nio.IntBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import mpi.Comm;
import mpi.Datatype;
import mpi.MPI;
import mpi.MPIException;
import mpi.Win;
import org.junit.jupiter.api.Test;

/** Datatypes that differ at the two ends of an access, and attributes as they are deleted. */
interface SignatureChecks {
    @Test
    default void twoIntsFitAStructOfTwoInts() throws MPIException {
        IntBuffer memory = MPI.newIntBuffer(2);
        Datatype pair = struct(MPI.INT, MPI.INT);
        int next = World.neighbour(1);
        try (Win win = new Win(memory, 2, 1, MPI.INFO_NULL, MPI.COMM_WORLD)) {
            int[] old = new int[2];
            int[] got = new int[2];
            win.fence(0);
            win.put(World.direct(1, 2), 2, MPI.INT, next, 0, 1, pair);
            win.fence(0);
            win.accumulate(World.direct(10, 20), 2, MPI.INT, next, 0, 1, pair, MPI.SUM);
            win.getAccumulate(World.direct(100, 200), 1, pair, old, 2, MPI.INT, next, 0, 1, pair, MPI.SUM);
            win.fence(0);
            win.get(got, 1, MPI.INT2, next, 0, 2, MPI.INT);
            win.fence(0);
            assertThat(old).containsExactly(11, 22);
            assertThat(got).containsExactly(111, 222).isEqualTo(World.contents(memory));
        }
    }

    @Test
    default void sequencesOfPrimitivesMustAgreeAsFarAsDataMoves() throws MPIException {
        ByteBuffer data = MPI.newByteBuffer(256);
        Datatype mixed = struct(MPI.DOUBLE, MPI.INT);
        Datatype twice = struct(MPI.DOUBLE, MPI.INT, MPI.DOUBLE, MPI.INT);
        Datatype endsInFloat = struct(MPI.DOUBLE, MPI.INT, MPI.DOUBLE, MPI.FLOAT);
        try (Win win = new Win(256L, 1, MPI.INFO_NULL, MPI.COMM_SELF, Win.FLAVOR_PRIVATE)) {
            win.setErrhandler(MPI.ERRORS_RETURN);
            win.fence(0);
            win.put(data, 6, MPI.DOUBLE_INT, 0, 0, 3, twice);
            win.put(data, 1, mixed, 0, 0, 1, endsInFloat);
            win.put(data, 12, MPI.BYTE, 0, 0, 1, mixed);
            win.put(data, 8, MPI.PACKED, 0, 0, 2, MPI.INT);
            win.put(data, 2, MPI.FLOAT, 0, 0, 1, MPI.FLOAT_COMPLEX);
            assertThat(assertFails(MPI.ERR_TYPE, () -> win.put(data, 2, mixed, 0, 0, 1, endsInFloat)))
                    .hasMessageContaining("byte 20 of the data is MPI.INT at the origin, but MPI.FLOAT");
            assertFails(MPI.ERR_TYPE, () -> win.get(data, 1, struct(MPI.INT, MPI.DOUBLE), 0, 0, 1, mixed));
            assertFails(MPI.ERR_TYPE, () -> win.put(data, 2, MPI.INT, 0, 0, 2, MPI.FLOAT));
            assertFails(MPI.ERR_TYPE, () -> win.accumulate(data, 2, MPI.INT, 0, 0, 2, MPI.FLOAT, MPI.SUM));
            win.fence(0);
        }
    }

    @Test
    default void aDeleteCallbackStillSeesItsAttribute() throws MPIException {
        List<Object> seen = new ArrayList<>();
        int commKey = Comm.createKeyval(null, (comm, key, _) -> seen.add(comm.getAttr(key)));
        int typeKey = Datatype.createKeyval(null, (type, key, _) -> seen.add(type.getAttr(key)));
        int winKey = Win.createKeyval((win, key, _) -> {
            seen.add(win.getAttr(key));
            win.deleteAttr(key);
        });
        try (Comm comm = MPI.COMM_SELF.dup();
                Datatype type = MPI.INT.dup();
                Win win = new Win(MPI.INFO_NULL, comm)) {
            comm.setAttr(commKey, "replaced");
            comm.setAttr(commKey, "deleted");
            comm.deleteAttr(commKey);
            assertThat(comm.getAttr(commKey)).isNull();
            comm.setAttr(commKey, "comm");
            type.setAttr(typeKey, "type");
            win.setAttr(winKey, "win");
        }
        assertThat(seen).containsExactly("replaced", "deleted", "win", "type", "comm");
    }

    /** With no gaps. */
    private static Datatype struct(Datatype... members) throws MPIException {
        int[] ones = new int[members.length];
        long[] places = new long[members.length];
        Arrays.fill(ones, 1);
        for (int i = 1; i < members.length; i++) {
            places[i] = places[i - 1] + members[i - 1].getSizeInBytes();
        }
        return World.committed(Datatype.createStruct(ones, places, members));
    }
}
