package io.verbena.runtime.comm;

import io.verbena.runtime.error.ErrorClass;
import io.verbena.runtime.error.MpiError;
import io.verbena.spi.progress.Operation;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Makes communicators from the members of another. Each member reserves a block of contexts and tells the others in one
 * {@link RollCall}, so threads that derive from different parents never contend. All of it is collective, and blocks
 * unless it says otherwise.
 */
public final class CommConstructor {
    private static final int CONTEXT = 0;
    private static final int COLOR = 1;
    private static final int KEY = 2;

    private final Communicators communicators;
    private final Communicator parent;
    private final int localSeats;
    private final int remoteSeats;

    public CommConstructor(Communicators communicators, Communicator parent) {
        this.communicators = communicators;
        this.parent = parent;
        boolean leads = !parent.isInter() || parent.isFirstSide();
        localSeats = leads ? 0 : parent.remote().group().size();
        remoteSeats = leads ? parent.size() : 0;
    }

    /** A duplicate that is being made. */
    public final class Duplicate {
        private final RollCall call = start(communicators.reserve());

        private Duplicate() {}

        public Operation operation() {
            return call;
        }

        /** Call once, when the operation is done. */
        public Communicator result() {
            return communicators.assemble(
                    roster(call, parent.local().group(), localSeats),
                    parent.isInter() ? roster(call, parent.remote().group(), remoteSeats) : null);
        }
    }

    /** Does not block. */
    public Duplicate startDuplicate() {
        return new Duplicate();
    }

    public Communicator duplicate() {
        Duplicate duplicate = startDuplicate();
        await(duplicate.call);
        return duplicate.result();
    }

    /** Returns null for the colour {@code UNDEFINED}, and for one that the other side of an intercommunicator lacks. */
    public @Nullable Communicator split(int color, int key) {
        boolean member = color != ProcessGroup.UNDEFINED;
        if (member && color < 0) {
            throw new MpiError(ErrorClass.ARG, "the colour is " + color + "; it must be UNDEFINED or not negative");
        }
        int context = member ? communicators.reserve() : 0;
        RollCall call = await(start(context, color, key));
        if (!member) {
            return null;
        }
        CommGroup local = Objects.requireNonNull(chosen(call, parent.local().group(), localSeats, color));
        if (!parent.isInter()) {
            return communicators.assemble(local, null);
        }
        CommGroup remote = chosen(call, parent.remote().group(), remoteSeats, color);
        if (remote == null) {
            communicators.release(context);
            return null;
        }
        return communicators.assemble(local, remote);
    }

    /** Puts together the processes that share a host. */
    public Communicator splitByHost(int key) {
        int firstLocal = 0;
        while (!parent.peer(firstLocal).isLocal()) {
            firstLocal++;
        }
        return Objects.requireNonNull(split(firstLocal, key));
    }

    /** Returns null to those outside their group. Members of an intracommunicator may name disjoint groups. */
    public @Nullable Communicator create(ProcessGroup group) {
        int[] ranks = ranksInParent(group);
        int rank = rankIn(group);
        if (rank == ProcessGroup.UNDEFINED) {
            return split(ProcessGroup.UNDEFINED, 0);
        }
        return split(parent.isInter() ? 0 : ranks[0], rank);
    }

    /** Collective over the group only. Returns null to a process outside it. */
    public @Nullable Communicator createAmong(ProcessGroup group, int tag) {
        int[] ranks = ranksInParent(group);
        int rank = rankIn(group);
        if (rank == ProcessGroup.UNDEFINED) {
            return null;
        }
        RollCall call = await(new RollCall(new Row(parent, ranks, rank), tag, communicators.reserve()));
        return communicators.assemble(roster(call, group, 0), null);
    }

    /** Joins the sides of an intercommunicator; a side that alone is {@code high} comes last. */
    public Communicator merge(boolean high) {
        RollCall call = await(start(communicators.reserve(), high ? 1 : 0));
        int order = call.answer(localSeats, COLOR) - call.answer(remoteSeats, COLOR);
        boolean localFirst = order == 0 ? localSeats == 0 : order < 0;
        ProcessGroup first = (localFirst ? parent.local() : parent.remote()).group();
        ProcessGroup all = Groups.union(first, (localFirst ? parent.remote() : parent.local()).group());
        int[] contexts = new int[all.size()];
        for (int rank = 0; rank < contexts.length; rank++) {
            contexts[rank] = call.answer(((localFirst ? localSeats : remoteSeats) + rank) % contexts.length, CONTEXT);
        }
        return communicators.assemble(new CommGroup(all, contexts), null);
    }

    /** This side of an intercommunicator that is to be made: the parent's members, each with a new block of contexts. */
    public CommGroup reserveSide() {
        return roster(await(start(communicators.reserve())), parent.local().group(), localSeats);
    }

    private RollCall start(int... answer) {
        RollCall call = new RollCall(new Row(parent), parent.nextConstructionTag(), answer);
        parent.announce(call);
        parent.agree("a constructor of communicators", false);
        return call;
    }

    private RollCall await(RollCall call) {
        parent.instance().engine().await(call);
        return call;
    }

    private int rankIn(ProcessGroup group) {
        return group.rankOf(parent.local().group().peerId(parent.rank()));
    }

    private int[] ranksInParent(ProcessGroup group) {
        int[] ranks = new int[group.size()];
        for (int rank = 0; rank < ranks.length; rank++) {
            ranks[rank] = parent.local().group().rankOf(group.peerId(rank));
            if (ranks[rank] == ProcessGroup.UNDEFINED) {
                throw new MpiError(ErrorClass.GROUP, "rank " + rank + " of the group is not in the communicator");
            }
        }
        return ranks;
    }

    private static CommGroup roster(RollCall call, ProcessGroup side, int firstSeat) {
        int[] contexts = new int[side.size()];
        for (int rank = 0; rank < contexts.length; rank++) {
            contexts[rank] = call.answer(firstSeat + rank, CONTEXT);
        }
        return new CommGroup(side, contexts);
    }

    /** The members of one side that gave a colour, by key and then by rank. */
    private static @Nullable CommGroup chosen(RollCall call, ProcessGroup side, int firstSeat, int color) {
        long[] order = new long[side.size()];
        int count = 0;
        for (int rank = 0; rank < side.size(); rank++) {
            if (call.answer(firstSeat + rank, COLOR) == color) {
                order[count++] = (long) call.answer(firstSeat + rank, KEY) << Integer.SIZE | rank;
            }
        }
        Arrays.sort(order, 0, count);
        int[] ranks = new int[count];
        int[] contexts = new int[count];
        for (int i = 0; i < count; i++) {
            ranks[i] = (int) order[i];
            contexts[i] = call.answer(firstSeat + ranks[i], CONTEXT);
        }
        return count == 0 ? null : new CommGroup(side.select(ranks), contexts);
    }
}
