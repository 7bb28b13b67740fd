package mpi;

import io.verbena.runtime.comm.Groups;
import io.verbena.runtime.comm.ProcessGroup;
import io.verbena.runtime.error.ErrorClass;
import io.verbena.runtime.error.MpiError;
import org.jspecify.annotations.Nullable;

/** An ordered set of processes. No call on groups communicates. */
public final class Group implements Freeable {
    private final boolean predefined;
    private @Nullable ProcessGroup members;

    Group(ProcessGroup members) {
        this(members, false);
    }

    Group(ProcessGroup members, boolean predefined) {
        this.members = members;
        this.predefined = predefined;
    }

    /** The members of an argument. */
    static ProcessGroup membersOf(@Nullable Group group) {
        ProcessGroup members = Arguments.given(group, ErrorClass.GROUP, "the group").members;
        if (members == null) {
            throw new MpiError(ErrorClass.GROUP, "the group has been freed");
        }
        return members;
    }

    /** Returns the number of members. */
    public int getSize() throws MPIException {
        return Calls.call(_ -> membersOf(this).size());
    }

    /** Returns this process's rank, or {@code MPI.UNDEFINED} if it is no member. */
    public int getRank() throws MPIException {
        return Calls.call(runtime -> runtime.job().rankIn(membersOf(this)));
    }

    /** Returns the ranks in one group of some members of another; {@code MPI.UNDEFINED} for those that it lacks. */
    public static int[] translateRanks(Group from, int[] ranks, Group to) throws MPIException {
        return Calls.call(
                _ -> Groups.translate(membersOf(from), Arguments.given(ranks, "the array of ranks"), membersOf(to)));
    }

    /** Returns {@code MPI.IDENT}, {@code MPI.SIMILAR} if only the order differs, or {@code MPI.UNEQUAL}. */
    public static int compare(Group first, Group second) throws MPIException {
        return Calls.call(
                _ -> Groups.compare(membersOf(first), membersOf(second)).code());
    }

    /** Returns the members of the first group, followed by those that only the second has. */
    public static Group union(Group first, Group second) throws MPIException {
        return Calls.call(_ -> new Group(Groups.union(membersOf(first), membersOf(second))));
    }

    /** Returns the members of the first group that the second has too. */
    public static Group intersection(Group first, Group second) throws MPIException {
        return Calls.call(_ -> new Group(Groups.intersection(membersOf(first), membersOf(second))));
    }

    /** Returns the members of the first group that the second lacks. */
    public static Group difference(Group first, Group second) throws MPIException {
        return Calls.call(_ -> new Group(Groups.difference(membersOf(first), membersOf(second))));
    }

    /** Returns the members with these ranks, in this order. */
    public Group incl(int[] ranks) throws MPIException {
        return Calls.call(
                _ -> new Group(Groups.include(membersOf(this), Arguments.given(ranks, "the array of ranks"))));
    }

    /** Returns all members but those with these ranks. */
    public Group excl(int[] ranks) throws MPIException {
        return Calls.call(
                _ -> new Group(Groups.exclude(membersOf(this), Arguments.given(ranks, "the array of ranks"))));
    }

    /** Like {@link #incl}, with the ranks as triples of first, last and stride. */
    public Group rangeIncl(int[][] ranges) throws MPIException {
        return incl(expand(ranges));
    }

    /** Like {@link #excl}, with the ranks as triples of first, last and stride. */
    public Group rangeExcl(int[][] ranges) throws MPIException {
        return excl(expand(ranges));
    }

    /** Frees the handle. Communicators made from it are not affected, and neither is {@code MPI.GROUP_EMPTY}. */
    @Override
    public void free() throws MPIException {
        getSize();
        if (!predefined) {
            members = null;
        }
    }

    @Override
    public void close() throws MPIException {
        if (!isNull() && Calls.isRunning()) {
            free();
        }
    }

    /** Tells whether the handle has been freed. */
    public boolean isNull() {
        return members == null;
    }

    private int[] expand(int[][] ranges) throws MPIException {
        return Calls.call(_ -> Groups.expand(membersOf(this), Arguments.given(ranges, "the array of ranges")));
    }
}
