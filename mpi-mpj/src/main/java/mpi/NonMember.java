package mpi;

/** What {@link Intracomm#Create} gives a process outside the group, as MPJ Express does. It tells only rank, size and group. */
final class NonMember extends Intracomm {
    NonMember(Group members) {
        group = members;
    }

    @Override
    public int Rank() {
        return Calls.UNDEFINED;
    }

    @Override
    public int Size() {
        return group.Size();
    }

    @Override
    public Group Group() {
        return group;
    }
}
