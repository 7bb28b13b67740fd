package io.verbena.system.api;

import static io.verbena.system.api.World.assertFails;
import static io.verbena.system.api.World.fresh;
import static io.verbena.system.api.World.partner;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import mpi.Comm;
import mpi.Group;
import mpi.Info;
import mpi.Intercomm;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Request;
import org.junit.jupiter.api.Test;

/** Groups, and making communicators. Needs four ranks. */
interface CommunicatorChecks {
    /** The world ranks of a group's members. */
    static int[] inWorld(Group group) throws MPIException {
        return Group.translateRanks(group, IntStream.range(0, group.getSize()).toArray(), MPI.COMM_WORLD.getGroup());
    }

    /** Checks the members by asking, and by hearing from each of them. */
    static void assertReaches(Comm comm, int... worldRanks) throws MPIException {
        assertThat(inWorld(comm instanceof Intercomm inter ? inter.getRemoteGroup() : comm.getGroup()))
                .containsExactly(worldRanks);
        int[] own = {MPI.COMM_WORLD.getRank()};
        Request[] sends = new Request[worldRanks.length];
        for (int rank = 0; rank < sends.length; rank++) {
            sends[rank] = comm.iSend(own, 1, MPI.INT, rank, 0);
        }
        int[] heard = new int[worldRanks.length];
        for (int rank = 0; rank < heard.length; rank++) {
            comm.recv(MPI.slice(heard, rank), 1, MPI.INT, rank, 0);
        }
        Request.waitAll(sends);
        assertThat(heard).containsExactly(worldRanks);
        comm.allGather(own, 1, MPI.INT, heard, 1, MPI.INT);
        assertThat(heard).containsExactly(worldRanks);
    }

    @Test
    default void groupsCombineInTheStandardsOrder() throws MPIException {
        MPI.COMM_WORLD.setErrhandler(MPI.ERRORS_RETURN);
        Group world = MPI.COMM_WORLD.getGroup();
        Group a = world.incl(new int[] {3, 0, 1});
        Group b = world.rangeIncl(new int[][] {{3, 1, -1}});
        assertThat(inWorld(Group.union(a, b))).containsExactly(3, 0, 1, 2);
        assertThat(inWorld(Group.intersection(a, b))).containsExactly(3, 1);
        assertThat(inWorld(Group.difference(a, b))).containsExactly(0);
        assertThat(inWorld(world.rangeExcl(new int[][] {{0, 3, 2}}))).containsExactly(1, 3);
        assertThat(Group.translateRanks(a, new int[] {1, 2, MPI.PROC_NULL}, b))
                .containsExactly(MPI.UNDEFINED, 2, MPI.PROC_NULL);
        assertThat(Group.compare(a, world.excl(new int[] {2}))).isEqualTo(MPI.SIMILAR);
        assertThat(Group.compare(Group.difference(a, a), MPI.GROUP_EMPTY)).isEqualTo(MPI.IDENT);
        assertFails(MPI.ERR_RANK, () -> world.incl(new int[] {1, 1}));
    }

    @Test
    default void splitOrdersByKeyAndLeavesOutTheUndefined() throws MPIException {
        int rank = MPI.COMM_WORLD.getRank();
        try (Intracomm world = fresh();
                Intracomm three = world.split(rank == 1 ? MPI.UNDEFINED : 7, rank == 3 ? Integer.MIN_VALUE : 0);
                Intracomm reversed = world.split(0, -rank)) {
            assertThat(three.isNull()).isEqualTo(rank == 1);
            if (rank != 1) {
                assertReaches(three, 3, 0, 2);
            }
            // The ranks have now used up different numbers of contexts.
            assertReaches(reversed, 3, 2, 1, 0);
            assertThat(List.of(
                            Comm.compare(world, world),
                            Comm.compare(world, MPI.COMM_WORLD),
                            Comm.compare(world, reversed),
                            Comm.compare(world, MPI.COMM_SELF)))
                    .containsExactly(MPI.IDENT, MPI.CONGRUENT, MPI.SIMILAR, MPI.UNEQUAL);
        }
    }

    @Test
    default void createServesDisjointGroupsAndCreateGroupNeedsOnlyItsMembers() throws MPIException {
        int rank = MPI.COMM_WORLD.getRank();
        int[] members = rank == 1 ? new int[] {1} : new int[] {2, 3, 0};
        try (Intracomm world = fresh();
                Intracomm own = world.create(world.getGroup().incl(members))) {
            assertReaches(own, members);
            if (rank != 1) {
                try (Intracomm again = world.createGroup(own.getGroup(), 5)) {
                    assertReaches(again, members);
                }
            }
        }
    }

    @Test
    default void splitTypeGathersTheRanksOfAHost() throws MPIException {
        try (Intracomm host = MPI.COMM_WORLD.splitType(Comm.TYPE_SHARED, 0, MPI.INFO_NULL)) {
            int[] members = inWorld(host.getGroup());
            assertThat(members).isSorted().contains(MPI.COMM_WORLD.getRank());
            assertReaches(host, members);
        }
    }

    @Test
    default void duplicatesInFlightDoNotBlockOrMix() throws MPIException {
        try (Intracomm world = fresh()) {
            int rank = world.getRank();
            if (rank == 1) {
                world.recv(null, 0, MPI.INT, 0, 0);
            }
            try (Intracomm first = world.iDup();
                    Intracomm second = world.iDup()) {
                if (rank == 0) {
                    assertFails(MPI.ERR_COMM, first::getSize);
                    world.send(null, 0, MPI.INT, 1, 0);
                }
                second.getRequest().waitFor();
                first.getRequest().waitFor();
                Request stray = first.iSend(new int[] {-1}, 1, MPI.INT, partner(first), 0);
                assertReaches(second, 0, 1, 2, 3);
                first.recv(new int[1], 1, MPI.INT, partner(first), 0);
                stray.waitFor();
            }
        }
    }

    @Test
    default void intercommunicatorsJoinDuplicateSplitAndMerge() throws MPIException {
        int rank = MPI.COMM_WORLD.getRank();
        boolean alone = rank == 2;
        int[] others = alone ? new int[] {0, 1, 3} : new int[] {2};
        try (Intracomm world = fresh();
                Intracomm side = world.split(alone ? 1 : 0, 0);
                Intercomm inter = world.createIntercomm(side, alone ? 0 : 1, alone ? 1 : 2, 9);
                Intercomm copy = inter.dup();
                Intercomm part = inter.split(rank == 1 ? 5 : 0, -rank);
                Intracomm aloneFirst = inter.merge(!alone);
                Intracomm aloneLast = inter.merge(alone)) {
            assertThat(inter.isInter()).isTrue();
            assertThat(inter.getSize() + inter.getRemoteSize()).isEqualTo(4);
            assertReaches(inter, others);
            assertReaches(copy, others);
            assertReaches(aloneFirst, 2, 0, 1, 3);
            assertReaches(aloneLast, 0, 1, 3, 2);
            assertThat(part.isNull()).isEqualTo(rank == 1);
            if (rank != 1) {
                assertReaches(part, alone ? new int[] {3, 0} : others);
            }
        }
    }

    @Test
    default void aLeadersMistakeInJoiningFailsItsWholeSide() throws MPIException {
        try (Intracomm world = fresh();
                Intracomm side = world.split(world.getRank() / 2, 0)) {
            int otherLeader = world.getRank() < 2 ? 2 : 0;
            assertFails(MPI.ERR_RANK, () -> world.createIntercomm(side, 0, 4, 9));
            assertFails(MPI.ERR_TAG, () -> world.createIntercomm(side, 0, otherLeader, -1));
        }
    }

    @Test
    default void attributesAreCopiedByValueOrByTheirCallbacks() throws MPIException {
        List<Object> deleted = new ArrayList<>();
        int plain = Comm.createKeyval();
        int counted = Comm.createKeyval((_, _, value) -> (Integer) value + 1, (_, _, value) -> deleted.add(value));
        int uncopied = Comm.createKeyval(null, null);
        try (Comm comm = fresh()) {
            int[] value = {1};
            comm.setAttr(plain, value);
            comm.setAttr(uncopied, value);
            value[0] = 2;
            comm.setAttr(counted, 5);
            comm.setAttr(counted, 10);
            Comm.freeKeyval(counted);
            try (Comm copy = comm.dup()) {
                assertThat((int[]) copy.getAttr(plain)).containsExactly(1);
                assertThat(copy.getAttr(uncopied)).isNull();
            }
            assertThat(comm.getAttr(uncopied)).isSameAs(value);
            comm.deleteAttr(plain);
            assertThat(comm.getAttr(plain)).isNull();
            assertFails(MPI.ERR_KEYVAL, () -> comm.setAttr(MPI.TAG_UB, 1));
        }
        assertThat(deleted).containsExactly(5, 11, 10);
    }

    @Test
    default void namesAndHintsAreKept() throws MPIException {
        try (Comm world = fresh();
                Info info = new Info()) {
            info.set("b", "1");
            info.set("a", "2");
            try (Comm comm = world.dupWithInfo(info)) {
                info.delete("b");
                assertThat(List.of(comm.getInfo().getKey(0), comm.getInfo().get("a"), comm.getName()))
                        .containsExactly("b", "2", "");
                comm.setName("n".repeat(100));
                assertThat(comm.getName()).hasSize(MPI.MAX_OBJECT_NAME - 1);
            }
            assertFails(MPI.ERR_INFO_NOKEY, () -> info.delete("b"));
            assertFails(MPI.ERR_INFO_KEY, () -> info.set("k".repeat(MPI.MAX_INFO_KEY), "v"));
        }
        assertThat(MPI.COMM_WORLD.getName()).isEqualTo("MPI_COMM_WORLD");
        assertThat(MPI.INFO_ENV.get("maxprocs")).isEqualTo("4");
    }
}
