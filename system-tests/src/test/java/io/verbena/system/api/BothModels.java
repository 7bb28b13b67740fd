package io.verbena.system.api;

import static io.verbena.system.api.World.assertFails;
import static io.verbena.system.api.World.info;
import static io.verbena.system.api.World.members;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.List;
import mpi.Errhandler;
import mpi.Info;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Session;
import mpi.Win;

/** Four ranks of one host that use sessions before, beside and after Init, and meet MPI-4's rules on errors and hints. */
final class BothModels {
    private static final String KINDS = "mpi_memory_alloc_kinds";
    private static final String ASSERTED = "mpi_assert_memory_alloc_kinds";
    private static final String ALIGNMENT = "mpi_minimum_memory_alignment";

    private BothModels() {}

    static void main(String[] args) throws MPIException {
        Info early = Info.createEnv(new String[] {"a", "b"});
        assertThat(List.of(early.get("argv"), early.get("maxprocs"), early.get("mpi_initial_errhandler")))
                .containsExactly("a b", "4", "mpi_errors_are_fatal");
        assertFails(MPI.ERR_INFO_NOKEY, () -> early.delete("thread_level"));
        int errorClass = MPI.addErrorClass();
        // The other ranks join the job in Init.
        if (System.getenv("OMPI_COMM_WORLD_RANK").equals("0")) {
            new Session(MPI.INFO_NULL, MPI.ERRORS_RETURN).close();
        }

        MPI.Init(args);
        assertThat(MPI.getVersion()).hasToString("4.1");
        assertThat(MPI.INFO_ENV.get("host")).isEqualTo(early.get("host"));
        int rank = MPI.COMM_WORLD.getRank();
        Session beside = new Session(info(KINDS, "system,mpi:alloc_mem,level_zero"), MPI.ERRORS_RETURN);
        assertThat(beside.getInfo().get(KINDS)).isEqualTo("mpi,system,mpi:alloc_mem");
        Intracomm library = worldOf(beside);
        errorsWithoutAHandle();
        removingErrors(errorClass);
        windows(library);
        Intracomm socket = MPI.COMM_WORLD.splitType(
                MPI.COMM_TYPE_HW_GUIDED, -rank, info("mpi_hw_resource_type", "hwloc://Package"));
        System.out.println(rank + ": bound " + MPI.getHwResourceInfo().get("hwloc://Package") + ", socket "
                + members(socket, rank) + ", unguided " + World.unguided(MPI.COMM_WORLD));
        MPI.Finalize();

        assertThat(MPI.isFinalized() && MPI.COMM_WORLD.isNull()).isTrue();
        assertThatThrownBy(MPI::Finalize).hasMessageContaining("has been finalized");
        assertThatThrownBy(() -> MPI.Init(args)).hasMessageContaining("again after Finalize");
        assertThat(members(library, rank)).isEqualTo("[0, 1, 2, 3]");
        beside.close();
        try (Session after = new Session(MPI.INFO_NULL, MPI.ERRORS_RETURN)) {
            assertThat(members(worldOf(after), rank)).isEqualTo("[0, 1, 2, 3]");
        }
    }

    private static Intracomm worldOf(Session session) throws MPIException {
        String assertion = "mpi_assert_strict_persistent_collective_ordering";
        Intracomm comm =
                session.createComm(session.getGroup("mpi://WORLD"), "both", info(assertion, "true"), MPI.ERRORS_RETURN);
        assertThat(comm.getInfo().get(assertion)).isEqualTo("true");
        try (Intracomm copy = comm.iDupWithInfo(info("mpi_assert_no_any_tag", "true"))) {
            copy.getRequest().waitFor();
            assertThat(copy.getInfo().get("mpi_assert_no_any_tag")).isEqualTo("true");
            assertThat(copy.getInfo().get(assertion)).isNull();
        }
        return comm;
    }

    private static void errorsWithoutAHandle() throws MPIException {
        List<Object> heard = new ArrayList<>();
        Errhandler noting = new Errhandler((handle, _) -> heard.add(handle));
        MPI.COMM_WORLD.setErrhandler(noting);
        assertFails(MPI.ERR_ARG, () -> MPI.getErrorClass(-77));
        MPI.COMM_SELF.setErrhandler(noting);
        MPI.COMM_WORLD.setErrhandler(MPI.ERRORS_ARE_FATAL);
        assertFails(MPI.ERR_ARG, () -> MPI.getErrorClass(-77));
        assertThat(heard).containsExactly(MPI.COMM_WORLD, MPI.COMM_SELF);
    }

    private static void removingErrors(int errorClass) throws MPIException {
        int code = MPI.addErrorCode(errorClass);
        MPI.addErrorString(code, "out of cheese");
        assertThat(MPI.COMM_WORLD.getAttr(MPI.LASTUSEDCODE)).isEqualTo(code);
        assertFails(MPI.ERR_ARG, () -> MPI.removeErrorClass(errorClass));
        assertFails(MPI.ERR_ARG, () -> MPI.removeErrorCode(code));
        MPI.removeErrorString(code);
        assertThat(MPI.getErrorString(code)).isEmpty();
        assertFails(MPI.ERR_ARG, () -> MPI.removeErrorString(code));
        assertFails(MPI.ERR_ARG, () -> MPI.removeErrorClass(code));
        assertFails(MPI.ERR_ARG, () -> MPI.removeErrorCode(errorClass));
        assertFails(MPI.ERR_ARG, () -> MPI.removeErrorClass(MPI.ERR_RANK));
        MPI.removeErrorCode(code);
        assertFails(MPI.ERR_ARG, () -> MPI.getErrorClass(code));
        MPI.removeErrorClass(errorClass);
        assertThat(MPI.COMM_WORLD.getAttr(MPI.LASTUSEDCODE)).isEqualTo(MPI.ERR_LASTCODE);
    }

    private static void windows(Intracomm comm) throws MPIException {
        int other = comm.getRank() ^ 1;
        try (Win win =
                new Win(8L, 1, info(ASSERTED, "mpi:win_allocate", "no_locks", "true"), comm, Win.FLAVOR_PRIVATE)) {
            win.getBuffer().putInt(0, comm.getRank());
            win.fence(0);
            assertThat(win.getBuffer(other).getInt(0)).isEqualTo(other);
            win.setInfo(info("no_locks", "false", "same_size", "true"));
            Info hints = win.getInfo();
            assertThat(List.of(hints.get("no_locks"), hints.get("same_size"), hints.get("accumulate_ops")))
                    .containsExactly("true", "true", "same_op_no_op");
            assertThat(List.of(hints.get(KINDS), hints.get(ASSERTED)))
                    .containsExactly("mpi,system,mpi:win_allocate", "mpi:win_allocate");
            win.fence(MPI.MODE_NOSUCCEED);
        }
        try (Win win = new Win(new byte[8], 8, 1, info(ASSERTED, "rocm"), comm)) {
            assertThat(win.getBuffer(other).capacity()).isZero();
            assertThat(win.getInfo().get(ASSERTED)).isNull();
        }
        Info wide = info(ALIGNMENT, Integer.toString(1 << 20));
        try (Win win = new Win(8L, 1, comm.getRank() == 1 ? wide : MPI.INFO_NULL, comm, Win.FLAVOR_PRIVATE)) {
            assertThat(win.getSegment().address() % (comm.getRank() == 1 ? 1 << 20 : 8))
                    .isZero();
        }
        assertFails(MPI.ERR_INFO_VALUE, () -> new Win(8L, 1, wide, comm, Win.FLAVOR_SHARED));
    }
}
