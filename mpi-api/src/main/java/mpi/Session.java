package mpi;

import io.verbena.runtime.CommHandle;
import io.verbena.runtime.MpiRuntime;
import io.verbena.runtime.SessionHandle;
import io.verbena.runtime.comm.ProcessGroup;
import io.verbena.runtime.error.ErrorClass;
import io.verbena.runtime.error.MpiError;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A use of MPI that needs no {@link MPI#Init}, as a library wants one. A process may have any number, at once or in turn.
 *
 * <pre>{@code
 * try (Session session = new Session(MPI.INFO_NULL, MPI.ERRORS_RETURN);
 *         Group all = session.getGroup("mpi://WORLD");
 *         Intracomm comm = session.createComm(all, "org.example.solver", MPI.INFO_NULL, MPI.ERRORS_RETURN)) {
 *     comm.barrier();
 * }
 * }</pre>
 *
 * <p>A process joins its job with its first session or with Init, and waits there until all the others have done either.
 * Later sessions open at once, and closing one waits only for its buffered messages. The process leaves the job when it exits.
 */
public final class Session implements Freeable {
    private final ErrorRoute errors = new ErrorRoute(this, Errhandler.RETURN);

    /** Null once closed. */
    private volatile @Nullable SessionHandle session;

    /**
     * Opens a session.
     *
     * @param info may ask for a {@code thread_level}, such as {@code MPI_THREAD_FUNNELED}, and for {@code
     *     mpi_memory_alloc_kinds}
     * @param errhandler takes the errors of the session and of its groups, and those of this call
     */
    public Session(Info info, Errhandler errhandler) throws MPIException {
        try {
            errors.setHandler(errhandler);
            session = Environment.openSession(Info.hintsOf(info));
        } catch (MpiError e) {
            throw errors.raise(e);
        }
    }

    /** Returns the number of process sets. */
    public int getNumPsets() throws MPIException {
        return call(live -> live.processSets().names().size());
    }

    /** Returns the name of the process set at an index from 0 to {@code getNumPsets() - 1}. */
    public String getNthPset(int index) throws MPIException {
        return call(live -> {
            List<String> names = live.processSets().names();
            if (index < 0 || index >= names.size()) {
                throw new MpiError(ErrorClass.ARG, "there is no process set " + index + " among " + names.size());
            }
            return names.get(index);
        });
    }

    /** Returns what is known of a process set: its size, under the key {@code mpi_size}. */
    public Info getPsetInfo(String pset) throws MPIException {
        return call(live ->
                new Info(Map.of("mpi_size", Integer.toString(members(live, pset).size()))));
    }

    /** Returns the processes of a set, such as {@code mpi://WORLD} or {@code mpi://SELF}. */
    public Group getGroup(String pset) throws MPIException {
        return call(live -> new Group(members(live, pset), errors));
    }

    /**
     * Makes a communicator of a group. Only its members call, with the same group and tag. The handle is null for the empty
     * group.
     *
     * @param tag tells concurrent calls apart, and has fewer than {@code MPI.MAX_STRINGTAG_LEN} characters
     * @param errhandler takes the errors of the communicator, and those of this call
     */
    public Intracomm createComm(Group group, String tag, Info info, Errhandler errhandler) throws MPIException {
        return construct(
                new Intracomm(),
                info,
                errhandler,
                live -> live.create(Group.membersOf(group), checked(tag), Errhandler.FATAL.equals(errhandler)));
    }

    /**
     * Makes an intercommunicator of two disjoint groups, whose members all call with the same tag. The handle is null if
     * either group is empty.
     *
     * @param localLeader a rank in {@code local}
     * @param remote like {@code remoteLeader}, which is a rank in it, it counts only for the local leader
     */
    public Intercomm createIntercomm(
            Group local,
            int localLeader,
            @Nullable Group remote,
            int remoteLeader,
            String tag,
            Info info,
            Errhandler errhandler)
            throws MPIException {
        return construct(
                new Intercomm(),
                info,
                errhandler,
                live -> remote != null
                                && !remote.isNull()
                                && Group.membersOf(remote).size() == 0
                        ? null
                        : live.createIntercomm(
                                Group.membersOf(local),
                                localLeader,
                                () -> Group.membersOf(remote),
                                remoteLeader,
                                checked(tag),
                                Errhandler.FATAL.equals(errhandler)));
    }

    /** Returns the hints that it was opened with, and the thread level and kinds of memory that were granted. */
    public Info getInfo() throws MPIException {
        return call(live -> new Info(live.hints()));
    }

    /**
     * Like {@link MPI#attachBuffer}, for the communicators that come from this session and have no buffer of their own.
     *
     * @param buffer an array, or {@link MPI#BUFFER_AUTOMATIC}
     */
    public void attachBuffer(byte[] buffer) throws MPIException {
        run(live -> live.bufferedSends().attach(buffer));
    }

    /** Waits until every message in this session's buffer has left, and returns what was attached, or null. */
    public byte @Nullable [] detachBuffer() throws MPIException {
        return (byte[]) this.<@Nullable Object>call(live -> live.bufferedSends().detach());
    }

    /** Waits until the messages that are now in this session's buffer have left. The buffer stays attached. */
    public void flushBuffer() throws MPIException {
        iFlushBuffer().finishUninterruptibly();
    }

    /** Starts {@link #flushBuffer()}. Messages that are buffered later do not hold the request up. */
    public Request iFlushBuffer() throws MPIException {
        return call(live ->
                new Request(Calls.running().requests.adopt(live.bufferedSends().startFlush()), errors));
    }

    /** Returns the error handler in force. */
    public Errhandler getErrhandler() throws MPIException {
        return call(_ -> errors.handler());
    }

    /** Sets the error handler. */
    public void setErrhandler(Errhandler errhandler) throws MPIException {
        run(_ -> errors.setHandler(errhandler));
    }

    /** Runs the error handler with a code, as if a call had failed. If the handler returns, so does this call. */
    public void callErrhandler(int errorCode) throws MPIException {
        run(_ -> errors.call(errorCode));
    }

    /** Tells whether the session has been closed. */
    public boolean isNull() {
        return session == null;
    }

    /** Detaches the buffer and ends the session. It frees nothing that was made from it, so free its communicators first. */
    @Override
    public void free() throws MPIException {
        Calls.get()
                .closing(() -> run(live -> {
                    session = null;
                    live.close();
                }));
    }

    @Override
    public void close() throws MPIException {
        if (!isNull() && Calls.isRunning()) {
            free();
        }
    }

    /** Returns what error messages call it. */
    @Override
    public String toString() {
        return "a session";
    }

    private static ProcessGroup members(SessionHandle live, String pset) {
        return live.processSets().get(Arguments.given(pset, "the name of the process set"));
    }

    private static String checked(String tag) {
        if (Arguments.given(tag, "the tag").length() >= MPI.MAX_STRINGTAG_LEN) {
            throw new MpiError(
                    ErrorClass.ARG,
                    "the tag has " + tag.length() + " characters, and may have " + (MPI.MAX_STRINGTAG_LEN - 1));
        }
        return tag;
    }

    private <C extends Comm> C construct(
            C blank, Info info, Errhandler errhandler, Calls.Body<SessionHandle, @Nullable CommHandle> constructor)
            throws MPIException {
        return call(live -> {
            blank.errors.setHandler(errhandler);
            try {
                blank.hints = Info.hintsOf(info);
                CommHandle made = constructor.run(live);
                if (made != null) {
                    blank.bind(made);
                }
                return blank;
            } catch (MpiError e) {
                throw new ErrorRoute(this, errhandler).raise(e);
            }
        });
    }

    private <T extends @Nullable Object> T call(Calls.Body<SessionHandle, T> body) throws MPIException {
        MpiRuntime runtime = Calls.enter();
        try {
            SessionHandle live = session;
            if (live == null) {
                throw new MpiError(ErrorClass.SESSION, "the session has been closed");
            }
            return body.run(live);
        } catch (MpiError e) {
            throw errors.raise(e);
        } finally {
            runtime.exit();
        }
    }

    private void run(Calls.Action<SessionHandle> body) throws MPIException {
        call(live -> {
            body.run(live);
            return body;
        });
    }
}
