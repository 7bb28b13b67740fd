package mpi;

import io.verbena.runtime.comm.Groups;
import io.verbena.runtime.comm.ProcessGroup;
import io.verbena.runtime.error.ErrorClass;
import io.verbena.runtime.error.MpiError;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** An ordered set of processes. No call on groups communicates. */
public final class Group implements Freeable {
    private final boolean predefined;
    private @Nullable ProcessGroup members;

    /** Null unless it comes from a session. */
    private @Nullable ErrorRoute errors;

    Group(ProcessGroup members) {
        this(members, false);
    }

    Group(ProcessGroup members, boolean predefined) {
        this.members = members;
        this.predefined = predefined;
    }

    /** A group whose errors, and those of the groups that are picked from it, go to a session. */
    Group(ProcessGroup members, @Nullable ErrorRoute errors) {
        this(members, false);
        this.errors = errors;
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
        return call(this, () -> membersOf(this).size());
    }

    /** Returns this process's rank, or {@code MPI.UNDEFINED} if it is no member. */
    public int getRank() throws MPIException {
        return call(this, () -> Calls.running().job().rankIn(membersOf(this)));
    }

    /** Returns the ranks in one group of some members of another; {@code MPI.UNDEFINED} for those that it lacks. */
    public static int[] translateRanks(Group from, int[] ranks, Group to) throws MPIException {
        return call(
                from,
                () -> Groups.translate(membersOf(from), Arguments.given(ranks, "the array of ranks"), membersOf(to)));
    }

    /** Returns {@code MPI.IDENT}, {@code MPI.SIMILAR} if only the order differs, or {@code MPI.UNEQUAL}. */
    public static int compare(Group first, Group second) throws MPIException {
        return call(
                first, () -> Groups.compare(membersOf(first), membersOf(second)).code());
    }

    /** Returns the members of the first group, followed by those that only the second has. */
    public static Group union(Group first, Group second) throws MPIException {
        return derive(first, () -> Groups.union(membersOf(first), membersOf(second)));
    }

    /** Returns the members of the first group that the second has too. */
    public static Group intersection(Group first, Group second) throws MPIException {
        return derive(first, () -> Groups.intersection(membersOf(first), membersOf(second)));
    }

    /** Returns the members of the first group that the second lacks. */
    public static Group difference(Group first, Group second) throws MPIException {
        return derive(first, () -> Groups.difference(membersOf(first), membersOf(second)));
    }

    /** Returns the members with these ranks, in this order. */
    public Group incl(int[] ranks) throws MPIException {
        return derive(this, () -> Groups.include(membersOf(this), Arguments.given(ranks, "the array of ranks")));
    }

    /** Returns all members but those with these ranks. */
    public Group excl(int[] ranks) throws MPIException {
        return derive(this, () -> Groups.exclude(membersOf(this), Arguments.given(ranks, "the array of ranks")));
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
        return call(this, () -> Groups.expand(membersOf(this), Arguments.given(ranges, "the array of ranges")));
    }

    private static Group derive(Group origin, Supplier<ProcessGroup> members) throws MPIException {
        return new Group(call(origin, members), origin.errors);
    }

    private static <T> T call(@Nullable Group subject, Supplier<T> body) throws MPIException {
        return Calls.call(_ -> {
            try {
                return body.get();
            } catch (MpiError e) {
                throw subject == null || subject.errors == null ? Calls.raise(e) : subject.errors.raise(e);
            }
        });
    }
}
