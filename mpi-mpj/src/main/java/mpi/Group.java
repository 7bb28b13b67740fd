package mpi;

import io.verbena.runtime.comm.Groups;
import io.verbena.runtime.comm.ProcessGroup;
import io.verbena.runtime.error.ErrorClass;
import io.verbena.runtime.error.MpiError;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** An ordered set of processes. */
public class Group implements Freeable {
    /** Null for {@code MPI.GROUP_NULL}. */
    private final @Nullable ProcessGroup members;

    Group(@Nullable ProcessGroup members) {
        this.members = members;
    }

    static ProcessGroup membersOf(@Nullable Group group) {
        if (group == null || group.members == null) {
            throw new MpiError(ErrorClass.GROUP, "the group is null");
        }
        return group.members;
    }

    /** Turns the runtime's result of a comparison into this API's. */
    static int likeness(int code) {
        return new int[] {MPI.IDENT, MPI.CONGRUENT, MPI.SIMILAR, MPI.UNEQUAL}[code];
    }

    /** How many members it has. */
    public int Size() throws MPIException {
        return Calls.compute(() -> membersOf(this).size());
    }

    /** This process's rank in it, or {@code MPI.UNDEFINED}. */
    public int Rank() throws MPIException {
        return Calls.call(runtime -> Calls.rankOf(runtime.job().rankIn(membersOf(this))));
    }

    /** The ranks in the second group of some members of the first; {@code MPI.UNDEFINED} for those that it lacks. */
    public static int[] Translate_ranks(Group group1, int[] ranks1, Group group2) throws MPIException {
        return Calls.compute(() -> Arrays.stream(Groups.translate(
                        membersOf(group1),
                        Arrays.stream(given(ranks1)).map(Calls::dest).toArray(),
                        membersOf(group2)))
                .map(Calls::rankOf)
                .toArray());
    }

    /** Returns {@code MPI.IDENT}, {@code MPI.SIMILAR} or {@code MPI.UNEQUAL}. */
    public static int Compare(Group group1, Group group2) throws MPIException {
        return Calls.compute(() ->
                likeness(Groups.compare(membersOf(group1), membersOf(group2)).code()));
    }

    /** The members of the first, and then those of the second that it lacks. */
    public static Group Union(Group group1, Group group2) throws MPIException {
        return Calls.compute(() -> new Group(Groups.union(membersOf(group1), membersOf(group2))));
    }

    /** The members of the first that are in the second. */
    public static Group Intersection(Group group1, Group group2) throws MPIException {
        return Calls.compute(() -> new Group(Groups.intersection(membersOf(group1), membersOf(group2))));
    }

    /** The members of the first that are not in the second. */
    public static Group Difference(Group group1, Group group2) throws MPIException {
        return Calls.compute(() -> new Group(Groups.difference(membersOf(group1), membersOf(group2))));
    }

    /** The members with these ranks, in this order. */
    public Group Incl(int[] ranks) throws MPIException {
        return Calls.compute(() -> new Group(Groups.include(membersOf(this), given(ranks))));
    }

    /** The members without these ranks. */
    public Group Excl(int[] ranks) throws MPIException {
        return Calls.compute(() -> new Group(Groups.exclude(membersOf(this), given(ranks))));
    }

    /** Like {@link #Incl}, with triples of first rank, last rank and stride. */
    public Group Range_incl(int[][] ranges) throws MPIException {
        return Incl(expand(ranges));
    }

    /** Like {@link #Excl}, with such triples. */
    public Group Range_excl(int[][] ranges) throws MPIException {
        return Excl(expand(ranges));
    }

    @Override
    public void free() {}

    /** Does nothing; programs for MPJ Express may call it. */
    @Override
    @SuppressWarnings({"removal", "Finalize"})
    public void finalize() throws MPIException {}

    private int[] expand(int[][] ranges) {
        return Calls.compute(() -> Groups.expand(membersOf(this), Calls.given(ranges, "the array of ranges")));
    }

    private static int[] given(int[] ranks) {
        return Calls.given(ranks, "the array of ranks");
    }
}
