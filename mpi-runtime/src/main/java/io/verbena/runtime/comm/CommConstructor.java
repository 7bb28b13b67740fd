package io.verbena.runtime.comm;

import io.verbena.runtime.coll.Call;
import io.verbena.runtime.coll.Collectives;
import io.verbena.runtime.coll.InternalAllgather;
import io.verbena.runtime.error.ErrorClass;
import io.verbena.runtime.error.MpiError;
import io.verbena.spi.progress.Operation;
import java.util.Arrays;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * Makes communicators from the members of another. Each member reserves a block of contexts and tells the others in one
 * allgather, so threads that derive from different parents never contend. All of it is collective, and blocks unless it
 * says otherwise.
 */
public final class CommConstructor {
    private static final int CONTEXT = 0;
    private static final int COLOR = 1;
    private static final int KEY = 2;
    private static final int BYTES = 1;

    private final Communicators communicators;
    private final CommCore parent;

    public CommConstructor(CommCore parent) {
        this.communicators = parent.communicators();
        this.parent = parent;
    }

    /** Starts a duplicate, which the operation's epilogue passes on. */
    public Operation startDuplicate(Consumer<CommCore> whenMade) {
        InternalAllgather all = among(communicators.reserve());
        Call call = parent.collectives().start(parent.collectives().newCall(all));
        call.setEpilogue(done -> {
            call.run(done);
            whenMade.accept(duplicateFrom(all));
        });
        return call;
    }

    public CommCore duplicate() {
        return duplicateFrom(gather(communicators.reserve()));
    }

    /** Makes the duplicate that carries one persistent collective, of so many bytes on this rank. */
    public CommCore duplicateFor(long bytes) {
        InternalAllgather all = gather(communicators.reserve(), (int) Math.min(bytes, Integer.MAX_VALUE));
        int most = 0;
        for (int rank = 0; rank < parent.size(); rank++) {
            most = Math.max(most, all.get(false, rank, BYTES));
        }
        CommCore made = duplicateFrom(all);
        made.follow(parent, most);
        return made;
    }

    private CommCore duplicateFrom(InternalAllgather all) {
        return communicators.assemble(
                withContexts(all, false, parent.local().group()),
                parent.isInter() ? withContexts(all, true, parent.remote().group()) : null);
    }

    /** Returns null for the colour {@code UNDEFINED}, and for one that the other side of an intercommunicator lacks. */
    public @Nullable CommCore split(int color, int key) {
        boolean member = color != ProcessGroup.UNDEFINED;
        if (member && color < 0) {
            throw new MpiError(ErrorClass.ARG, "the colour is " + color + "; it must be UNDEFINED or not negative");
        }
        int context = member ? communicators.reserve() : 0;
        InternalAllgather all = gather(context, color, key);
        if (!member) {
            return null;
        }
        CommGroup local = Objects.requireNonNull(chosen(all, false, rank -> all.get(false, rank, COLOR) == color));
        CommGroup remote = parent.isInter() ? chosen(all, true, rank -> all.get(true, rank, COLOR) == color) : null;
        if (parent.isInter() && remote == null) {
            communicators.release(context);
            return null;
        }
        return communicators.assemble(local, remote);
    }

    /**
     * Splits an intracommunicator whose members give marks in place of colours. Returns null to one that picks nobody.
     *
     * @param pick given all marks, says which ranks are with this one
     */
    @Nullable
    CommCore splitWith(int mark, int key, Function<int[], IntPredicate> pick) {
        int context = communicators.reserve();
        InternalAllgather all = gather(context, mark, key);
        int[] marks = new int[parent.size()];
        Arrays.setAll(marks, rank -> all.get(false, rank, COLOR));
        CommGroup local = chosen(all, false, pick.apply(marks));
        if (local == null) {
            communicators.release(context);
            return null;
        }
        return communicators.assemble(local, null);
    }

    /** Puts together the processes that share a host. */
    public CommCore splitByHost(int key) {
        return Objects.requireNonNull(split(parent.firstRankOnThisHost(), key));
    }

    /** Returns null to those outside their group. Members of an intracommunicator may name disjoint groups. */
    public @Nullable CommCore create(ProcessGroup group) {
        int[] ranks = ranksInParent(group);
        int rank = rankIn(group);
        return rank == ProcessGroup.UNDEFINED
                ? split(ProcessGroup.UNDEFINED, 0)
                : split(parent.isInter() ? 0 : ranks[0], rank);
    }

    /** Collective over the group only. Returns null to a process outside it. */
    public @Nullable CommCore createGroup(ProcessGroup group, int tag) {
        int[] ranks = ranksInParent(group);
        int rank = rankIn(group);
        if (rank == ProcessGroup.UNDEFINED) {
            return null;
        }
        InternalAllgather all = new InternalAllgather(ranks, rank, tag, communicators.reserve());
        Collectives apart = communicators.collectives.attach(new CommCollGroup(parent, CommCore.SET_UP));
        try {
            apart.run(apart.newCall(all));
        } finally {
            apart.close();
        }
        return communicators.assemble(withContexts(all, false, group), null);
    }

    /** Joins the sides of an intercommunicator; a side that alone is {@code high} comes last. */
    public CommCore merge(boolean high) {
        InternalAllgather all = gather(communicators.reserve(), high ? 1 : 0);
        int order = all.get(false, 0, COLOR) - all.get(true, 0, COLOR);
        boolean remoteFirst = order == 0 ? !parent.isFirstSide() : order > 0;
        ProcessGroup first = side(remoteFirst);
        ProcessGroup both = Groups.union(first, side(!remoteFirst));
        int[] contexts = new int[both.size()];
        for (int rank = 0; rank < contexts.length; rank++) {
            contexts[rank] = rank < first.size()
                    ? all.get(remoteFirst, rank, CONTEXT)
                    : all.get(!remoteFirst, rank - first.size(), CONTEXT);
        }
        return communicators.assemble(new CommGroup(both, contexts), null);
    }

    /** This side of an intercommunicator that is to be made: the parent's members, each with a new block of contexts. */
    CommGroup reserveSide() {
        return withContexts(gather(communicators.reserve()), false, side(false));
    }

    private InternalAllgather among(int... contribution) {
        return new InternalAllgather(new CommCollGroup(parent, CommCore.COLLECTIVE), contribution);
    }

    private InternalAllgather gather(int... contribution) {
        InternalAllgather all = among(contribution);
        parent.collectives().run(parent.collectives().newCall(all));
        return all;
    }

    private ProcessGroup side(boolean remote) {
        return (remote ? parent.remote() : parent.local()).group();
    }

    private int rankIn(ProcessGroup group) {
        return group.rankOf(side(false).peerId(parent.rank()));
    }

    private int[] ranksInParent(ProcessGroup group) {
        return Groups.ranksIn(side(false), group, "communicator");
    }

    private static CommGroup withContexts(InternalAllgather all, boolean remote, ProcessGroup side) {
        int[] contexts = new int[side.size()];
        for (int rank = 0; rank < contexts.length; rank++) {
            contexts[rank] = all.get(remote, rank, CONTEXT);
        }
        return new CommGroup(side, contexts);
    }

    /** Some members of one side, by key and then by rank. */
    private @Nullable CommGroup chosen(InternalAllgather all, boolean remote, IntPredicate wanted) {
        long[] order = new long[side(remote).size()];
        int count = 0;
        for (int rank = 0; rank < order.length; rank++) {
            if (wanted.test(rank)) {
                order[count++] = (long) all.get(remote, rank, KEY) << Integer.SIZE | rank;
            }
        }
        Arrays.sort(order, 0, count);
        int[] ranks = new int[count];
        int[] contexts = new int[count];
        for (int i = 0; i < count; i++) {
            ranks[i] = (int) order[i];
            contexts[i] = all.get(remote, ranks[i], CONTEXT);
        }
        return count == 0 ? null : new CommGroup(side(remote).select(ranks), contexts);
    }
}
