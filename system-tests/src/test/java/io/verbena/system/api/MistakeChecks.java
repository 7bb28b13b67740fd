package io.verbena.system.api;

import static io.verbena.system.api.World.assertFails;
import static io.verbena.system.api.World.fresh;
import static io.verbena.system.api.World.partner;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.IntBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import mpi.Comm;
import mpi.Datatype;
import mpi.Errhandler;
import mpi.Freeable;
import mpi.Group;
import mpi.Info;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import org.junit.jupiter.api.Test;

/** Bad arguments, and the error handlers that they go to. */
interface MistakeChecks {
    @Test
    default void badArgumentsFailWithTheirClassBeforeAnyByteMoves() throws MPIException {
        try (Comm comm = fresh();
                Datatype uncommitted = Datatype.createContiguous(2, MPI.INT)) {
            int self = comm.getRank();
            int[] two = new int[2];
            Arena closed = Arena.ofConfined();
            MemorySegment gone = closed.allocate(8);
            closed.close();
            assertFails(MPI.ERR_RANK, () -> comm.send(two, 1, MPI.INT, comm.getSize(), 0));
            assertFails(MPI.ERR_RANK, () -> comm.iSend(two, 1, MPI.INT, MPI.ANY_SOURCE, 0));
            assertFails(MPI.ERR_RANK, () -> comm.probe(-7, 0));
            assertFails(MPI.ERR_TAG, () -> comm.send(two, 1, MPI.INT, self, MPI.ANY_TAG));
            assertFails(MPI.ERR_TAG, () -> comm.recvInit(two, 1, MPI.INT, self, -2));
            assertFails(MPI.ERR_COUNT, () -> comm.recv(two, -1, MPI.INT, self, 0));
            assertFails(MPI.ERR_COUNT, () -> comm.send(two, Long.MAX_VALUE, MPI.INT, self, 0));
            assertFails(MPI.ERR_TYPE, () -> comm.send(two, 1, MPI.DATATYPE_NULL, self, 0));
            assertFails(MPI.ERR_TYPE, () -> comm.send(two, 1, uncommitted, self, 0));
            for (Object unfit : Arrays.asList(null, "text", new int[3][3], two, MPI.newIntBuffer(2), gone)) {
                assertFails(MPI.ERR_BUFFER, () -> comm.send(unfit, 3, MPI.INT, self, 0));
                assertFails(MPI.ERR_BUFFER, () -> comm.iRecv(unfit, 3, MPI.INT, self, 0));
                assertFails(MPI.ERR_BUFFER, () -> comm.sendRecv(two, 1, MPI.INT, self, 0, unfit, 3, MPI.INT, self, 0));
            }
            assertFails(MPI.ERR_BUFFER, () -> comm.recv(IntBuffer.wrap(two).asReadOnlyBuffer(), 1, MPI.INT, self, 0));
            assertFails(MPI.ERR_BUFFER, () -> comm.bSend(new int[5000], 5000, MPI.INT, self, 0));
            assertThat(comm.iProbe(MPI.ANY_SOURCE, MPI.ANY_TAG)).isNull();
        }
    }

    @Test
    default void theRootOfAShortBroadcastMaySendLessThanTheOthersExpect() throws MPIException {
        try (Comm comm = fresh()) {
            // Enough calls for the communicator to move to shared memory.
            for (int length = 1; length <= 200; length++) {
                byte[] text = World.bytes(length, 0);
                byte[] room = comm.getRank() == 0 ? text : new byte[256];
                comm.bcast(room, room.length, MPI.BYTE, 0);
                World.assertSame(Arrays.copyOf(text, room.length), room);
            }
        }
    }

    @Test
    default void theLargestTagWorks() throws MPIException {
        try (Comm comm = fresh()) {
            int tag = (Integer) comm.getAttr(MPI.TAG_UB);
            assertThat(comm.sendRecvReplace(null, 0, MPI.INT, partner(comm), tag, partner(comm), MPI.ANY_TAG)
                            .getTag())
                    .isEqualTo(tag)
                    .isGreaterThanOrEqualTo(32767);
        }
    }

    @Test
    default void freedHandlesAreRefused() throws MPIException {
        Intracomm comm = fresh();
        Group group = comm.getGroup();
        Info info = new Info();
        for (Freeable handle : List.of(comm, group, info)) {
            handle.free();
            handle.close();
        }
        assertFails(MPI.ERR_COMM, () -> comm.send(null, 0, MPI.INT, 0, 0));
        assertFails(MPI.ERR_COMM, comm::getRank);
        assertFails(MPI.ERR_COMM, comm::free);
        assertFails(MPI.ERR_COMM, MPI.COMM_WORLD::free);
        assertFails(MPI.ERR_GROUP, group::getSize);
        assertFails(MPI.ERR_INFO, info::size);
    }

    @Test
    default void aProgramsOwnHandlerSeesItsOwnCodesAndIsInherited() throws MPIException {
        int errorClass = MPI.addErrorClass();
        int code = MPI.addErrorCode(errorClass);
        MPI.addErrorString(code, "the solver diverged");
        List<Object> seen = new ArrayList<>();
        try (Comm parent = fresh()) {
            parent.setErrhandler(
                    new Errhandler((handle, error) -> seen.addAll(List.of(handle, error.getErrorClass()))));
            try (Comm child = parent.dup()) {
                child.callErrhandler(code);
                assertFails(MPI.ERR_TAG, () -> child.iProbe(0, -5));
                assertThat(seen).containsExactly(child, errorClass, child, MPI.ERR_TAG);
            }
        }
        assertThat(MPI.getErrorString(code)).isEqualTo("the solver diverged");
        assertThat(MPI.getErrorClass(code)).isEqualTo(errorClass).isGreaterThan(MPI.ERR_LASTCODE);
        assertThat(MPI.COMM_WORLD.getAttr(MPI.LASTUSEDCODE)).isEqualTo(code);
    }

    @Test
    default void aBufferTooLargeForNioIsRefusedRatherThanEmpty() {
        assertThatThrownBy(() -> MPI.newDoubleBuffer(1 << 29))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining("MemorySegment");
    }
}
