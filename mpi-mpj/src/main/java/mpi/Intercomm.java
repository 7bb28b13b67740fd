package mpi;

import java.util.Objects;

/** A communicator between two groups. The ranks in its sends and receives are those of the other side. */
public class Intercomm extends Comm {
    Intercomm() {}

    @Override
    Comm blank() {
        return new Intercomm();
    }

    /** How many processes the other side has. */
    public int Remote_size() throws MPIException {
        return live().remoteGroup().size();
    }

    /** The processes of the other side. */
    public Group Remote_group() throws MPIException {
        return new Group(live().remoteGroup());
    }

    /** Collective. Joins both sides in one group, in which the side that passes true comes last. */
    public Intracomm Merge(boolean high) throws MPIException {
        return Objects.requireNonNull(construct(new Intracomm(), live -> live.merge(high)));
    }
}
