package mpi;

import java.net.Socket;

/** A communicator between two disjoint groups. The ranks of sends and receives are those of the other side. */
public final class Intercomm extends Comm {
    private static volatile Intercomm parent = new Intercomm();

    Intercomm() {}

    /** Part of joining a job that was spawned. */
    static void meetParent(Intracomm world, String port) throws MPIException {
        parent = world.connect(port, 0);
        parent.rename("MPI_COMM_PARENT");
    }

    /**
     * Returns the intercommunicator to the processes that spawned this job. It {@linkplain #isNull() is null} if the job
     * was not spawned, and once it has been freed or disconnected.
     */
    public static Intercomm getParent() throws MPIException {
        Calls.get();
        return parent;
    }

    /**
     * Makes an intercommunicator of this process and the one at the other end of a connected socket, which makes the same
     * call. The socket stays open, with nothing of this call left in it.
     */
    public static Intercomm join(Socket socket) throws MPIException {
        return Calls.call(runtime -> {
            Intercomm joined = new Intercomm();
            joined.errors.setHandler(
                    MPI.COMM_WORLD.isNull() ? Environment.initialHandler() : MPI.COMM_WORLD.errors.handler());
            joined.bind(runtime.join(Arguments.given(socket, "the socket")));
            return joined;
        });
    }

    @Override
    public Intercomm clone() {
        return (Intercomm) super.clone();
    }

    @Override
    public Intercomm dup() throws MPIException {
        return (Intercomm) super.dup();
    }

    @Override
    public Intercomm dupWithInfo(Info info) throws MPIException {
        return (Intercomm) super.dupWithInfo(info);
    }

    @Override
    public Intercomm shrink() throws MPIException {
        return (Intercomm) super.shrink();
    }

    @Override
    public Intercomm iShrink() throws MPIException {
        return (Intercomm) super.iShrink();
    }

    @Override
    public Intercomm iDup() throws MPIException {
        return (Intercomm) super.iDup();
    }

    @Override
    public Intercomm iDupWithInfo(Info info) throws MPIException {
        return (Intercomm) super.iDupWithInfo(info);
    }

    @Override
    Intercomm blank() {
        return new Intercomm();
    }

    /** Returns the number of processes on the other side. */
    public int getRemoteSize() throws MPIException {
        return checked().remoteGroup().size();
    }

    /** Returns the processes on the other side. */
    public Group getRemoteGroup() throws MPIException {
        return new Group(checked().remoteGroup());
    }

    /** Makes one communicator of both sides. If only one side says {@code high}, its ranks come last. */
    public Intracomm merge(boolean high) throws MPIException {
        return construct(new Intracomm(), live -> live.merge(high));
    }

    /** Makes an intercommunicator for each colour that both sides have. The handle is null for any other colour. */
    public Intercomm split(int colour, int key) throws MPIException {
        return construct(new Intercomm(), live -> live.split(colour, key));
    }

    /** Makes an intercommunicator of the groups that the two sides name. The handle is null for other processes. */
    public Intercomm create(Group group) throws MPIException {
        return construct(new Intercomm(), live -> live.create(Group.membersOf(group)));
    }
}
